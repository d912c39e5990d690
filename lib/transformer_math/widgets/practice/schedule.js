// When each question is due. Nothing of it is stored: FSRS goes through the record's attempts.
import { attemptsAt } from "../exercise/record.js";
import { dayOf, timeOf } from "./days.js";
import { wouldSpoil } from "./questions.js";

/** A question comes back when the chance of getting it right has fallen to `request_retention`. */
export const SETTINGS = { request_retention: 0.85, maximum_interval: 365, enable_fuzz: false };
/** FSRS's ratings. It has a fourth, for a reader who says that a question was easy. */
const [AGAIN, HARD, GOOD] = [1, 2, 3];

/** @type {(attempt: Attempt) => number} */
const rating = ({ verdict, hinted }) => (verdict !== "right" ? AGAIN : hinted ? HARD : GOOD);

/**
 * Code that fails with no named mistake is a draft, and says little of what the reader remembers.
 * @type {(attempt: Attempt) => boolean}
 */
const isTelling = ({ kind, verdict, mistakes }) =>
  kind !== "code" || verdict === "right" || mistakes.length > 0;

/**
 * A day counts once, by its worst answer. With no date to go by, a question is due today.
 * @type {(fsrs: Fsrs, question: Indexed, attempts: Attempt[], now: number) => Card}
 */
function cardOf(fsrs, question, attempts, now) {
  const today = dayOf(now);
  const undated = attempts.filter((attempt) => isNaN(timeOf(attempt, now)));
  const dated = attempts.filter((attempt) => !undated.includes(attempt));
  dated.sort((a, b) => timeOf(a, now) - timeOf(b, now));
  /** @type {(attempt: Attempt) => number} */
  const dayAt = (attempt) => Math.min(dayOf(timeOf(attempt, now)), today);

  /** @type {Map<number, number>} */
  const days = new Map();
  for (const attempt of dated)
    days.set(dayAt(attempt), Math.min(rating(attempt), days.get(dayAt(attempt)) ?? GOOD));
  let [memory, last] = [/** @type {Memory | null} */ (null), today];
  for (const [day, worst] of days)
    [memory, last] = [fsrs.next_state(memory, memory ? day - last : 0, worst), day];

  const open = (dated.at(-1) ?? undated.at(-1))?.verdict === "wrong";
  const ever = attempts.some(({ verdict, mistakes }) => verdict === "wrong" || mistakes.length);
  return {
    question,
    memory,
    // A miss waits for no interval until it has been put right.
    due: memory && !open ? last + fsrs.next_interval(memory.stability, 0) : last,
    recall: memory ? fsrs.forgetting_curve(today - last, memory.stability) : 0,
    open,
    missed: open || days.get(last) === AGAIN ? "lately" : ever && "once",
    asked: dated.filter((attempt) => attempt.in === "review" && dayAt(attempt) === today),
  };
}

/**
 * A card for each of `questions` that the reader has met.
 * @type {(fsrs: Fsrs, record: Progress, questions: Indexed[], now: number) => Card[]}
 */
export const cards = (fsrs, record, questions, now) =>
  questions.flatMap((question) => {
    const attempts = attemptsAt(record, question.id).filter(isTelling);
    const isMet = attempts.length > 0 && !wouldSpoil(record, question);
    return isMet ? cardOf(fsrs, question, attempts, now) : [];
  });
