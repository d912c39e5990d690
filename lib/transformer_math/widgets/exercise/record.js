// What a reader has answered. The browser, an exported file and a notebook hold the same record.
// A record is never changed in place, and fields that this version does not know are kept.
import { readCode } from "./versions.js";

export const FORMAT = "transformer-math-progress";
export const VERSION = 2;
/** A browser's own copy, once it holds code. Older pages leave that alone. */
const WITH_CODE = 3;
export const LONGEST_NAME = 100;

const ID = /^[a-z0-9_]+\.[\w-]+$/;
const CELL = /^[a-z0-9_]+\/[\w-]+$/;
/**
 * @param {unknown} x
 * @returns {x is Table}
 */
const isTable = (x) => typeof x === "object" && x !== null && !Array.isArray(x);
/** @type {(x: unknown) => x is string} */
const isText = (x) => typeof x === "string";
/** @type {(x: any) => boolean} */
const isAttempt = (x) => isText(x?.kind) && ["right", "wrong"].includes(x.verdict);

/** The time, as a record writes it. Such times sort as text. */
export const now = () => new Date().toISOString();

/** @type {() => Progress} */
export const blank = () => ({ format: FORMAT, version: VERSION, exercises: {} });

/** @typedef {{ record?: Progress, problem?: "damaged" | "newer" }} Opened one or the other */

/**
 * Whatever can be read in `data`.
 * @type {(data: unknown) => Opened}
 */
export function opened(data) {
  if (!isTable(data) || data.format !== FORMAT) return { problem: "damaged" };
  if (data.version > WITH_CODE) return { problem: "newer" };
  if (![1, VERSION, WITH_CODE].includes(data.version) || !isTable(data.exercises))
    return { problem: "damaged" };
  const { edited, ...rest } = data;
  const trusted = data.version === WITH_CODE;
  const record = withText({ ...rest, version: VERSION }, "name", "named", "exported", "erased");
  record.exercises = {};
  for (const [id, stored] of Object.entries(data.exercises)) {
    if (!ID.test(id) || !isTable(stored)) continue;
    const { code, ...entry } = data.version === 1 ? migrated(stored) : stored;
    const attempts = Array.isArray(entry.attempts) ? entry.attempts.filter(isAttempt) : [];
    record.exercises[id] = { ...entry, attempts: attempts.map(readable) };
    const read = readCode(code, trusted);
    if (read) record.exercises[id].code = read;
  }
  for (const [cell, code] of isTable(edited) ? Object.entries(edited) : []) {
    const read = CELL.test(cell) && readCode(code, trusted);
    if (read) (record.edited ??= {})[cell] = read;
  }
  if (!isText(data.place?.chapter) || !isText(data.place.section)) delete record.place;
  return { record };
}

/**
 * Like `opened`, for the text of a record.
 * @type {(text: string) => Opened}
 */
export function parsed(text) {
  try {
    return opened(JSON.parse(text.replace(/^\ufeff/, "")));
  } catch {
    return { problem: "damaged" };
  }
}

/**
 * The text of a browser's own copy.
 * @type {(record: Progress) => string}
 */
export const asStored = (record) =>
  JSON.stringify({ ...record, version: allCode(record).length ? WITH_CODE : VERSION });

/**
 * The code for an exercise's id, or for a cell's "TOPIC/ID".
 * @type {(record: Progress, name: string) => Code | undefined}
 */
export const codeAt = (record, name) => record.exercises[name]?.code ?? record.edited?.[name];

/** @type {(record: Progress) => [string, Code][]} */
export const allCode = ({ exercises, edited = {} }) =>
  Object.entries(exercises)
    .flatMap(([id, { code }]) => (code ? Object.entries({ [id]: code }) : []))
    .concat(Object.entries(edited));

/** @type {(record: Progress, name: string, code?: Code) => Progress} */
export function withCode(record, name, code) {
  if (!code) return record;
  if (name.includes("/")) return { ...record, edited: { ...record.edited, [name]: code } };
  const entry = { ...record.exercises[name], attempts: attemptsAt(record, name), code };
  return { ...record, exercises: { ...record.exercises, [name]: entry } };
}

/**
 * Version 1 kept one answer for an exercise, with every mistake made on the way to it.
 * @type {(entry: Table) => Table}
 */
function migrated({ answer, verdict, mistakes, ...rest }) {
  return { ...rest, attempts: [{ kind: "box", verdict, mistakes, answer }] };
}

/** @type {(attempt: Table) => Attempt} */
function readable(attempt) {
  const mistakes = Array.isArray(attempt.mistakes) ? attempt.mistakes.filter(isText) : [];
  return withText({ ...attempt, mistakes }, "at", "answer");
}

/**
 * `table`, less those of the named fields that are not text.
 * @type {(table: Table, ...names: string[]) => any}
 */
const withText = (table, ...names) =>
  Object.fromEntries(Object.entries(table).filter(([key, x]) => isText(x) || !names.includes(key)));

/**
 * The attempts at an exercise, oldest first.
 * @type {(record: Progress, id: string) => Attempt[]}
 */
export const attemptsAt = (record, id) => record.exercises[id]?.attempts ?? [];

/** @type {(attempt: Attempt) => boolean} */
export const isPractice = (attempt) => attempt.in === "review" || attempt.in === "test";

/**
 * "right" once an exercise has been solved, and until then "wrong" or "untried".
 * A review or a test neither solves an exercise nor counts against it.
 * @type {(record: Progress, id: string) => string}
 */
export function standing(record, id) {
  const verdicts = attemptsAt(record, id).flatMap((x) => (isPractice(x) ? [] : x.verdict));
  return verdicts.includes("right") ? "right" : (verdicts[0] ?? "untried");
}

/**
 * The attempt that a box opens on: its last right one, or else its last.
 * @type {(record: Progress, id: string) => Attempt | undefined}
 */
export function recalled(record, id) {
  const own = attemptsAt(record, id).filter((each) => each.kind === "box" && !("seed" in each));
  return own.findLast(({ verdict }) => verdict === "right") ?? own.at(-1);
}

/**
 * `record` with the learner's name, or with none if `typed` is blank.
 * @type {(record: Progress, typed: string) => Progress}
 */
export function renamed({ name: _, ...record }, typed) {
  const name = [...typed.replace(/[\s\p{Cc}]+/gu, " ").trim()].slice(0, LONGEST_NAME).join("");
  return { ...record, ...(name && { name }), named: now() };
}
