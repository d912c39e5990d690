// Adding to a record, and joining two of them, so that no solve and no named mistake is lost.
import { allCode, attemptsAt, blank, codeAt, isPractice, withCode } from "./record.js";
import { coded, merged, versions } from "./versions.js";

/** How many of an exercise's latest attempts are kept, besides those that were a first. */
const LATEST = 20;
/** And how many of those that were the first of their sort in an hour, which the review needs. */
const HOURLY = 60;

/** @type {(a?: string, b?: string) => boolean} */
export const isLater = (a, b) => (a ?? "") > (b ?? "");
/** @type {(a?: string, b?: string) => string | undefined} */
const later = (a, b) => (isLater(b, a) ? b : a);

/**
 * What was tried, and how that went, whenever it was.
 * @type {(attempt: Attempt) => string}
 */
const gist = ({ kind, verdict, mistakes, answer, fingerprint, seed }) =>
  JSON.stringify([kind, verdict, mistakes, answer, fingerprint, seed]);

/**
 * Oldest first, each once. Code that is run again unchanged is still one attempt.
 * @type {(attempts: Attempt[]) => Attempt[]}
 */
function distinct(attempts) {
  const found = new Map();
  /** @type {(a: Attempt, b: Attempt) => number} */
  const byTime = (a, b) => Number(isLater(a.at, b.at)) - Number(isLater(b.at, a.at));
  for (const attempt of [...attempts].sort(byTime)) {
    const key = `${gist(attempt)} ${attempt.fingerprint ? "" : attempt.at}`;
    found.set(key, { ...found.get(key), ...attempt, ...found.get(key) });
  }
  return [...found.values()];
}

/**
 * The latest attempts, and of each kind the first, the last solve, and the first of each result.
 * However much is done in one sitting, it does not push out how the earlier ones went.
 * @type {(attempts: Attempt[]) => Attempt[]}
 */
function bounded(attempts) {
  const [marked, hourly] = [new Map(), new Map()];
  for (const attempt of attempts) {
    const { kind, verdict, mistakes, at, hinted } = attempt;
    // The chapter's own asking has its own firsts, whatever is answered elsewhere.
    const asking = `${"seed" in attempt} ${isPractice(attempt)}`;
    for (const result of [`${asking} ${verdict}`, ...mistakes.map((name) => `mistake ${name}`)])
      if (!marked.has(`${kind} ${result}`)) marked.set(`${kind} ${result}`, attempt);
    if (verdict === "right") marked.set(`${kind} ${asking} last solve`, attempt);
    const sort = `${at?.slice(0, 13)} ${kind} ${verdict} ${!mistakes.length} ${!hinted}`;
    if (!hourly.has(sort)) hourly.set(sort, attempt);
  }
  const history = [...hourly.values()].slice(-HOURLY);
  const kept = new Set([...marked.values(), ...history, ...attempts.slice(-LATEST)]);
  return attempts.filter((attempt) => kept.has(attempt));
}

/**
 * The fields of both. Where both have one, ours stays, unless theirs has a later `at`.
 * @type {<T extends Table>(ours: T, theirs: Table) => T}
 */
function fields(ours, theirs) {
  /** @type {(field: [string, unknown]) => boolean} */
  const wins = ([key, field]) =>
    !Object.hasOwn(ours, key) || isLater(timeOf(field), timeOf(ours[key]));
  return { ...ours, ...Object.fromEntries(Object.entries(theirs).filter(wins)) };
}

/** @type {(field: any) => string | undefined} */
const timeOf = (field) => (typeof field?.at === "string" ? field.at : undefined);

/** @type {(record: Progress, entries: Table<Entry>) => Progress} */
function withEntries(record, entries) {
  const exercises = { ...record.exercises };
  for (const [id, { code: _, ...entry }] of Object.entries(entries)) {
    const all = distinct([...attemptsAt(record, id), ...entry.attempts]);
    const attempts = record.assignment ? all : bounded(all); // a teacher is handed every one
    exercises[id] = { ...fields(exercises[id] ?? {}, entry), attempts };
  }
  return { ...record, exercises };
}

/**
 * `record` with one more attempt at the exercise `id`, unless that only repeats the last.
 * In a review or a test the question was put again, so the same answer is a new attempt.
 * @type {(record: Progress, id: string, attempt: Attempt) => Progress}
 */
export function noted(record, id, attempt) {
  const last = attemptsAt(record, id).at(-1);
  if (last && !isPractice(attempt) && !isPractice(last) && gist(last) === gist(attempt)) return record;
  return withEntries(record, { [id]: { attempts: [attempt] } });
}

/**
 * Both records, under our name and with only our code.
 * @type {(ours: Progress, theirs: Progress) => Progress}
 */
export function joined(ours, { name, named, erased, exported, edited, ...theirs }) {
  const record = withEntries(fields(ours, theirs), theirs.exercises);
  return isLater(exported, ours.exported) ? { ...record, exported } : record;
}

/**
 * Two copies of one reader's record, from two tabs or two ports, as one. A reset holds for both.
 * @type {(...copies: [Progress, Progress]) => Progress}
 */
export function reconciled(...copies) {
  const erased = later(copies[0].erased, copies[1].erased);
  const [ours, theirs] = copies.map((copy) =>
    copy.erased === erased ? copy : since(copy, erased),
  );
  let both = joined(ours, theirs);
  for (const [name, code] of allCode(theirs))
    both = withCode(both, name, merged(codeAt(ours, name), code));
  const { name: _, ...record } = both;
  const unnamed = !ours.name && !ours.named;
  const { name, named } = unnamed || isLater(theirs.named, ours.named) ? theirs : ours;
  return { ...record, ...(named && { named }), ...(name && { name }) };
}

/**
 * What a copy that missed a reset has gained after it.
 * @type {(copy: Progress, erased?: string) => Progress}
 */
function since(copy, erased) {
  const { exercises, edited, name, named, ...rest } = copy;
  /** @type {(field: unknown) => boolean} */
  const isNew = (field) => isLater(timeOf(field), erased);
  /** @type {(table: object) => Table} */
  const newOf = (table) => Object.fromEntries(Object.entries(table).filter(([, x]) => isNew(x)));
  /** @type {Progress} */
  let record = {
    ...blank(),
    ...newOf(rest),
    ...(isLater(named, erased) && { name, named }),
    erased,
  };
  for (const [id, { code: _, ...entry }] of Object.entries(exercises)) {
    const [attempts, others] = [entry.attempts.filter(isNew), newOf(entry)];
    if (attempts.length || Object.keys(others).length)
      record.exercises[id] = { ...others, attempts };
  }
  for (const [name, code] of allCode(copy))
    record = withCode(record, name, coded(versions(code).filter(isNew), code));
  return record;
}

/**
 * Do two records hold the same, in whatever order their fields stand?
 * @type {(a: any, b: any) => boolean}
 */
export function alike(a, b) {
  if (a === b || !a || !b || typeof a !== "object" || typeof b !== "object") return a === b;
  return Object.keys({ ...a, ...b }).every((key) => alike(a[key], b[key]));
}
