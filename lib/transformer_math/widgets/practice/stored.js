// What practice puts in the record. An imported file may hold anything, so it is read with care.
import { noted } from "../exercise/merging.js";
import { attemptsAt } from "../exercise/record.js";
import { stamp, timeOf } from "./days.js";

const VERSION = 1;

/**
 * `record` with an answer given in a review or a test. "I don't know" is a wrong and empty one.
 * @type {(record: Progress, id: string, result: Grade, given: Partial<Attempt>,
 *   now: number) => Progress}
 */
export function answered(record, id, { verdict = "wrong", mistake }, given, now) {
  const at = stamp(now, ...attemptsAt(record, id).map((attempt) => timeOf(attempt, now)));
  const mistakes = mistake ? [mistake] : [];
  return noted(record, id, { at, kind: "box", verdict, mistakes, ...given });
}

/**
 * The test that is kept under `name`, with those of its questions that can still be asked.
 * @type {(record: Table, name: string, canAsk: (id: string, seed: number) => boolean) =>
 *   Paper | undefined}
 */
export function paperIn(record, name, canAsk) {
  const { version, at, begun, place, questions: all } = record[name] ?? {};
  if (version !== VERSION || !Array.isArray(all) || isNaN(Date.parse(at))) return undefined;
  /** @type {Posing[]} */
  const questions = all
    .filter((x) => typeof x?.answer === "string" && canAsk(x.id, x.seed))
    .filter((x, i, sound) => sound.findIndex(({ id }) => id === x.id) === i);
  if (!questions.length) return undefined;
  return { at, begun, place: Number.isInteger(place) && questions[place] ? place : 0, questions };
}

/**
 * `record` with `paper` under `name`. It is dated after what it replaces, which it has to outlive
 * in a merge. A test is taken away by leaving it with no questions.
 * @type {(record: Progress & Table, name: string, paper: Partial<Paper>, now: number) => Progress}
 */
export function withPaper(record, name, paper, now) {
  const at = stamp(now, Date.parse(record[name]?.at), Date.parse(`${record.erased}`));
  return { ...record, [name]: { questions: [], ...paper, version: VERSION, at } };
}
