// The review, the parts' tests and the home page's, which docs/practice.md describes.

/** An exercise or a claim, as `site/practice.py` lists it. */
interface Indexed {
  id: string;
  kind: "number" | "choice" | "claim" | "code";
  fresh: boolean;
  chapter: number;
  page: string;
  section: string;
  heading: string;
  /** How long it is expected to take. */
  seconds: number;
  level?: string;
}

interface Memory {
  stability: number;
  difficulty: number;
}
/** What is used of ts-fsrs's `FSRSAlgorithm`. */
interface Fsrs {
  next_state(memory: Memory | null, days: number, rating: number): Memory;
  next_interval(stability: number, days: number): number;
  forgetting_curve(days: number, stability: number): number;
}

/** Where a reader stands with one question. Days are those of `days.js`. */
interface Card {
  question: Indexed;
  /** Null if none of its attempts has a date. */
  memory: Memory | null;
  due: number;
  /** The chance that it would be answered rightly today. */
  recall: number;
  /** Its last answer was wrong. */
  open: boolean;
  /** It was missed on the last day that it was met, or else on an earlier one. */
  missed: "lately" | "once" | false;
  /** Today's answers in the review. */
  asked: Attempt[];
}

/** A question of a test, with what has been typed or chosen. */
interface Posing {
  id: string;
  seed: number;
  answer: string;
  /** The reader said "I don't know". */
  unknown?: boolean;
}
/** A test that is under way, or has been handed in. */
interface Paper {
  /** When it last changed. */
  at: string;
  /** When it was begun, which also decides the order of its options. */
  begun: string;
  /** The index of the question on screen. */
  place: number;
  questions: Posing[];
}

/** A chapter's two questions in the home page's test. */
interface Rung {
  chapter: number;
  questions: (Posed & { id: string })[];
}
