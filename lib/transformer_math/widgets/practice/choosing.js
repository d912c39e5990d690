// The questions for one sitting of a part's test.
import { foremost, seconds, wouldSpoil } from "./questions.js";

/** No question is added after so many seconds. */
const LENGTH = 20 * 60;
/** Unless its chapter has fewer questions than this. */
const LEAST = 3;
/** A claim can be guessed and a slip is slow to read, so a test has only about so many of each. */
const FEW = 3;
/** How strongly each kind is preferred. A fresh number can be neither guessed nor recalled. */
const WEIGHTS = { number: 3, choice: 2, claim: 1, code: 1 };

/**
 * The chapters get equal time, and take turns. Each prefers a question that was not asked `before`,
 * and then one from a section that has had none.
 * @type {(record: Progress, questions: Indexed[], before: string[],
 *   random: () => number) => Indexed[]}
 */
export function chosen(record, questions, before, random) {
  const each = Math.ceil(FEW / new Set(questions.map(({ chapter }) => chapter)).size);
  const luck = new Map(questions.map((x) => [x, -Math.log(random()) / WEIGHTS[x.kind]]));
  /** @type {Indexed[]} */
  const paper = [];
  /** @type {(question: Indexed) => Indexed[]} */
  const beside = (question) => paper.filter(({ chapter }) => chapter === question.chapter);
  /** @type {(question: Indexed) => boolean} */
  const isEnough = (question) =>
    WEIGHTS[question.kind] === 1 &&
    beside(question).filter(({ kind }) => kind === question.kind).length >= each;
  for (;;) {
    const left = questions
      .filter((x) => !paper.includes(x) && !isEnough(x) && !wouldSpoil(record, x))
      .filter((x) => seconds(...paper) < LENGTH || beside(x).length < LEAST);
    if (!left.length) return paper;
    paper.push(
      foremost(left, (x) => [
        seconds(...beside(x)),
        x.level === "hard" && !beside(x).length, // no chapter opens on its hardest
        before.includes(x.id),
        beside(x).filter(({ section }) => section === x.section).length,
        Number(luck.get(x)),
      ]),
    );
  }
}
