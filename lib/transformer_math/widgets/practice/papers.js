// A part's test in the record: the one that is under way, and the last that was handed in.
import { grade } from "../exercise/asking.js";
import { SEEDS, freshSeed } from "../exercise/bank.js";
import { chosen } from "./choosing.js";
import { markOf } from "./marking.js";
import { answered, paperIn, withPaper } from "./stored.js";

/**
 * @typedef {{ part: number, questions: Indexed[] }} Part
 * @typedef {Table<Posed>} Asked Each question's data, with its seed's numbers, by its id.
 */

/** @type {(part: Part) => [open: string, last: string]} */
const names = ({ part }) => [`test-${part}-open`, `test-${part}`];

/** @type {(record: Progress, part: Part) => { open?: Paper, last?: Paper }} */
export function papers(record, part) {
  /** @type {(id: string, seed: number) => boolean} */
  const canAsk = (id, seed) =>
    Number.isInteger(seed) &&
    part.questions.some((x) => x.id === id && seed >= 0 && seed <= (x.fresh ? SEEDS : 0));
  const [open, last] = names(part).map((name) => paperIn(record, name, canAsk));
  return { open, last };
}

/** @type {(record: Progress, part: Part, now: number) => Progress} */
export function begun(record, part, now) {
  const { open, last } = papers(record, part);
  if (open) return record;
  const before = last?.questions.map(({ id }) => id) ?? [];
  const questions = chosen(record, part.questions, before, Math.random).map(({ id, fresh }) => ({
    id,
    seed: fresh ? freshSeed(record, id) : 0,
    answer: "",
  }));
  const paper = { begun: new Date(now).toISOString(), place: 0, questions };
  return withPaper(record, names(part)[0], paper, now);
}

/**
 * `record` with a change to the test that is under way, if one still is.
 * @type {(record: Progress, part: Part, edit: (paper: Paper) => Partial<Paper>,
 *   now: number) => Progress}
 */
export function edited(record, part, edit, now) {
  const { open } = papers(record, part);
  return open ? withPaper(record, names(part)[0], edit(open), now) : record;
}

/**
 * With no `answer`, the reader does not know.
 * @type {(paper: Paper, id: string, answer?: string) => Paper}
 */
export function withAnswer(paper, id, answer) {
  const given = answer === undefined ? { answer: "", unknown: true } : { answer };
  const questions = paper.questions.map((x) => (x.id === id ? { id, seed: x.seed, ...given } : x));
  return { ...paper, questions };
}

/**
 * A question that was left blank may never have been looked at, so it does not enter the review.
 * @type {(record: Progress, asked: Asked, posing: Posing, now: number) => Progress}
 */
function attempted(record, asked, posing, now) {
  const { id, seed, answer } = posing;
  if (["blank", "unclear"].includes(markOf(asked[id], posing))) return record;
  return answered(record, id, grade(asked[id], answer), { answer, seed, in: "test" }, now);
}

/** @type {(record: Progress, part: Part, asked: Asked, now: number) => Progress} */
export function handedIn(record, part, asked, now) {
  const { open } = papers(record, part);
  if (!open) return record;
  const marked = open.questions.reduce((so, posing) => attempted(so, asked, posing, now), record);
  return withPaper(withPaper(marked, names(part)[0], {}, now), names(part)[1], open, now);
}

/**
 * `record` with a new answer to a question of the last test that could not be marked.
 * @type {(record: Progress, part: Part, asked: Asked, id: string, answer: string | undefined,
 *   now: number) => Progress}
 */
export function mended(record, part, asked, id, answer, now) {
  const { last } = papers(record, part);
  const place = last?.questions.findIndex((x) => x.id === id) ?? -1;
  if (!last || place < 0 || markOf(asked[id], last.questions[place]) !== "unclear") return record;
  const paper = withAnswer(last, id, answer);
  const marked = attempted(record, asked, paper.questions[place], now);
  return withPaper(marked, names(part)[1], paper, now);
}
