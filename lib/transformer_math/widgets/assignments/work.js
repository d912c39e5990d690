// A student's work on an assignment. It is a record that names both, in the page or in a notebook.
import { grade } from "../exercise/asking.js";
import { SEEDS } from "../exercise/bank.js";
import { digest } from "../exercise/digest.js";
import { isLater, noted } from "../exercise/merging.js";
import { attemptsAt, now, renamed } from "../exercise/record.js";
import { hash } from "./link.js";

/** Of a record's `assignment`. */
export const VERSION = 1;

/**
 * A name, less its case, its spaces and its Unicode form. `assignments.normalised` is its twin.
 * @type {(student: string) => string}
 */
export const normalised = (student) =>
  student
    .normalize("NFKC")
    .replace(/[\p{Z}\p{Cc}\p{Cf}\p{Cs}]/gu, "")
    .toLowerCase();

/** @type {(a: string, b: string) => boolean} */
export const isSame = (a, b) => normalised(a) === normalised(b);

/** @type {(assignment: { id: string }, student: string, id: string) => number} */
export function seedOf(assignment, student, id) {
  const mixed = hash(hash(`${normalised(student)} ${id} ${assignment.id}`));
  return 1 + (parseInt(mixed.slice(0, 8), 16) % SEEDS);
}

/**
 * The time, or else just after the latest of these, since two devices' clocks may disagree.
 * @type {(...times: (string | undefined)[]) => string}
 */
const after = (...times) =>
  times.reduce(
    (/** @type {string} */ time, at = "") =>
      Date.parse(at) >= Date.parse(time) ? new Date(Date.parse(at) + 1).toISOString() : time,
    now(),
  );

/** @type {(record: Progress) => string} */
export const studentOf = ({ assignment }) =>
  typeof assignment?.student === "string" ? assignment.student : "";

/** @type {(record: Progress) => string[]} */
export const formerNames = ({ assignment }) =>
  [assignment?.formerly].flat().filter((name) => typeof name === "string");

/**
 * `record` as this student's work on the assignment. Any name that it had before is kept.
 * @type {(record: Progress, assignment: Omit<Assignment, "salt" | "note">, student: string,
 *   more?: string[]) => Progress}
 */
export function signed(record, { id, title, exercises, code }, student, more = []) {
  const names = new Set([...formerNames(record), ...more, studentOf(record)]);
  const formerly = [...names].filter((name) => name && !isSame(name, student));
  const table = { version: VERSION, id, title, exercises, student, formerly, link: code };
  /** @type {(field: [string, unknown]) => boolean} */
  const isKept = ([key, x]) => JSON.stringify(x) === JSON.stringify(record.assignment?.[key]);
  if (Object.entries(table).every(isKept) && record.name === student) return record;
  const at = after(record.assignment?.at);
  return { ...renamed(record, student), assignment: { ...table, at } };
}

/**
 * The attempts at this student's own numbers, oldest first.
 * @type {(record: Progress, task: Task) => Attempt[]}
 */
export const attemptsOn = (record, { id, kind, seed }) =>
  attemptsAt(record, id).filter((x) => (kind === "code" ? x.kind === kind : x.seed === seed));

/** @type {(record: Progress, id: string) => Table} */
const entryOf = (record, id) => record.exercises[id] ?? { attempts: [] };

/** @type {(record: Progress, id: string) => string} */
const nextTime = (record, id) =>
  after(attemptsAt(record, id).at(-1)?.at, entryOf(record, id).draft?.at);

/**
 * What has been typed or chosen since the last attempt, and not checked.
 * @type {(record: Progress, task: Task) => string | undefined}
 */
export function draftOn(record, task) {
  const [{ draft }, last] = [entryOf(record, task.id), attemptsOn(record, task).at(-1)];
  const isCurrent = draft?.seed === task.seed && isLater(draft.at, last?.at);
  const isNew = isCurrent && typeof draft.text === "string" && draft.text !== last?.answer;
  return isNew ? draft.text : undefined;
}

/** @type {(record: Progress, task: Task, text: string) => Progress} */
export function drafted(record, { id, seed }, text) {
  const draft = { at: nextTime(record, id), seed, text };
  const entry = { ...record.exercises[id], attempts: attemptsAt(record, id), draft };
  return { ...record, exercises: { ...record.exercises, [id]: entry } };
}

/**
 * `record` with an attempt, if the answer earns a verdict.
 * @type {(record: Progress, question: SetQuestion, answer: string) => Progress}
 */
export function answered(record, question, answer) {
  const [{ id, seed }, { verdict, mistake }] = [question, grade(question, answer)];
  if (!verdict) return record;
  const [at, mistakes] = [nextTime(record, id), mistake ? [mistake] : []];
  const attempt = { at, kind: "box", verdict, mistakes, answer, seed, in: "assignment" };
  return noted(record, id, attempt);
}

/**
 * "done", or what is left to do: "untried", "unchecked" or "wrong". Any answer to a claim is done.
 * @type {(record: Progress, task: Task) => string}
 */
export function standing(record, task) {
  const [attempts, { code, checked }] = [attemptsOn(record, task), entryOf(record, task.id)];
  if (code?.text && checked?.digest === digest(code.text)) return checked.passed ? "done" : "wrong";
  // A file brings its code and its attempts, but not which code earned them.
  if (code?.text && (checked || !attempts.length)) return "unchecked";
  if (code && !code.text) return "untried";
  if (attempts.some(({ verdict }) => verdict === "right" || task.kind === "claim")) return "done";
  return draftOn(record, task)?.trim() ? "unchecked" : attempts.length ? "wrong" : "untried";
}
