// An assignment, which docs/assignments.md describes.

/** What a teacher has chosen, which is what a link holds. */
interface Chosen {
  /** In hexadecimal. It tells apart two assignments of one title. */
  salt: string;
  title: string;
  note: string;
  exercises: string[];
}
interface Assignment extends Chosen {
  id: string;
  /** What follows `?a=` in its link. */
  code: string;
}

/** An exercise or a claim, as `site/assignments.py` lists it. */
interface Assignable {
  id: string;
  kind: "number" | "choice" | "claim" | "code";
  fresh: boolean;
  minutes: number;
  chapter: number;
  /** The address of the section that treats it, and that section's title. */
  address: string;
  heading: string;
  /** A claim has none of these three. */
  number?: string;
  title?: string;
  level?: string;
  /** A claim's, in HTML, on the teacher's page. */
  claim?: string;
  /** The rest are a code exercise's. */
  signature?: string;
  imports?: string[];
  /** The lines that bind the book's version of each earlier exercise that it may call. */
  given?: Table<string[]>;
}

/** An exercise as one student has it. */
interface Task {
  id: string;
  kind: string;
  seed: number;
  /** Its place in the assignment, counting from 1. */
  position: number;
}

/** The data of a question's box. */
type SetQuestion = Posed &
  Task & { student: string; address: string; heading: string; chapter: number; given: string[] };

/** The `f` of the student's page. */
type Doing = Live<object, { listed: Assignable[]; opening: string[] }>;
