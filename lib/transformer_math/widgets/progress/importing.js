// Adding an exported file to the browser's record. Whatever it says, none of its code is trusted.
import { unexported } from "../exercise/backup.js";
import { LONGEST } from "../exercise/code.js";
import { isLater, joined } from "../exercise/merging.js";
import { allCode, codeAt, now, renamed, withCode } from "../exercise/record.js";
import { coded, versions } from "../exercise/versions.js";

/** In characters. A browser stores about five million, and some count each twice. */
const ROOM = 2e6;
/** Both are far more than a reader makes. */
const [MOST_PLACES, MOST_VERSIONS] = [1000, 20];

/**
 * Would the file leave the browser too little room for the reader's own work?
 * @type {(ours: Progress, file: Progress) => boolean}
 */
export function isTooLarge(ours, file) {
  try {
    return (
      allCode(file).length > MOST_PLACES ||
      JSON.stringify(imported(ours, file)).length > Math.max(ROOM, JSON.stringify(ours).length)
    );
  } catch {
    return true; // it is nested too deeply to be stored
  }
}

/**
 * The texts of `code` that can be kept, each once.
 * @type {(code: Code) => { text: string, at: string }[]}
 */
function texts(code) {
  const found = new Map();
  for (const { text, at } of versions(code)) {
    if (text === null || text.length > LONGEST || found.size === MOST_VERSIONS) continue;
    // Half of a character would stop Jupyter from saving a notebook that held it.
    const whole = text.replace(/\p{Cs}/gu, "\ufffd");
    const time = Date.parse(at) < Date.now() ? new Date(at).toISOString() : now();
    if (!found.has(whole)) found.set(whole, { text: whole, at: time });
  }
  return [...found.values()];
}

/**
 * How many of the file's pieces of code have a text that is too long, or too many texts.
 * @type {(file: Progress) => number}
 */
export const leftOut = (file) =>
  allCode(file).filter(
    ([, code]) =>
      versions(code).length > MOST_VERSIONS ||
      versions(code).some(({ text }) => text && text.length > LONGEST),
  ).length;

/**
 * Our code, with those of their texts that it lacks. The reader's own goes on standing.
 * @type {(ours: Code | undefined, theirs: Code) => Code | undefined}
 */
function withTexts(ours, theirs) {
  const held = versions(ours);
  const fresh = texts(theirs).filter(({ text }) => !held.some((x) => x.text === text));
  if (!fresh.length) return ours;
  const ticks = [0, ...Object.values(ours?.seen ?? {})];
  const isFree = !ours || ours.text === null || (ours.imported && isLater(fresh[0].at, ours.at));
  const stands = isFree && !held.some(({ text }) => text !== null && text === theirs.text);
  const added = fresh.map((version, i) => ({
    ...version,
    imported: true,
    by: Math.random().toString(36).slice(2, 10),
    tick: stands && !i ? Math.max(...ticks) + 1 : Math.min(...ticks) - 1 - i,
  }));
  return coded([...held, ...added], ours);
}

/**
 * A box shows its `checked` verdict as the checker's, so only this browser's are kept.
 * @type {(exercises: Table<Entry>) => Table<Entry>}
 */
export const onlyHistory = (exercises) =>
  Object.fromEntries(
    Object.entries(exercises).map(([id, { code, checked, ...entry }]) => [id, entry]),
  );

/**
 * `ours`, with what an imported file holds. The file's reading place is taken, unless ours is known
 * to be later and we have done more here than look at a page.
 * @type {(ours: Progress, file: Progress) => Progress}
 */
export function imported(ours, { assignment: _, ...file }) {
  // Their export does not hold our work.
  const exported = unexported(ours) || isLater(file.exported, now()) ? undefined : file.exported;
  let record = joined(ours, { ...file, exported, exercises: onlyHistory(file.exercises) });
  for (const [name, code] of allCode(file))
    record = withCode(record, name, withTexts(codeAt(ours, name), code));
  if (file.name && !ours.name) record = renamed(record, file.name);
  const movedOn = file.place?.at && isLater(ours.place?.at, file.place.at);
  const stays = movedOn && Object.keys({ ...ours.exercises, ...ours.edited }).length > 0;
  return file.place && !stays ? { ...record, place: { ...file.place, at: now() } } : record;
}
