// A reader's code, as the browser's record keeps it.
import { unexported } from "./backup.js";
import { codeAt, now, withCode } from "./record.js";
import { inBrowser } from "./stores.js";
import { coded, versions } from "./versions.js";

/** In characters. Longer code lasts only as long as the page. */
export const LONGEST = 50000;

/** Where this page keeps code. */
export let codeStore = inBrowser;
/**
 * For a page whose code is not the chapters'. It has to be called before any code is shown.
 * @type {(store: BrowserStore) => void}
 */
export const keepCodeIn = (store) => void (codeStore = store);

const by = Math.random().toString(36).slice(2, 10);
let tick = 0;
/**
 * What the record would not take, with the stored texts that it replaces.
 * @type {Map<string, Version & { replaced: unknown[], erased?: string }>}
 */
export const held = new Map();
/** Imported texts that this page has shown, which undoing or pasting must not make the reader's. */
const foreign = new Set();

/** @type {(place: Place) => string} */
export const nameOf = (place) => ("cell" in place ? place.cell : place.exercise);

/**
 * What the reader has in place of the book's code, if anything.
 * @type {(place: Place) => Kept | undefined}
 */
export function kept(place) {
  const [{ record }, name] = [codeStore.read(), nameOf(place)];
  if (held.get(name)?.erased !== record.erased) held.delete(name);
  const own = held.get(name);
  const stored = versions(codeAt(record, name));
  const all = own ? [own, ...stored.filter((x) => !own.replaced.includes(x.text))] : stored;
  const [first, ...rest] = all
    .filter(({ text }, i) => all.findIndex((x) => x.text === text) === i)
    .map(({ text, at, aside }) => {
      const imported = all.every((x) => x.text !== text || x.imported);
      if (text) foreign[imported ? "add" : "delete"](text);
      return { text, at, imported, ...(aside && { aside }) };
    });
  const others = /** @type {Kept["others"]} */ (rest.filter(({ text }) => text !== null));
  if (typeof first?.text !== "string" && !others.length) return undefined;
  return { text: first.text, imported: first.imported, others };
}

/** @type {(event: Event) => void} */
function warn(event) {
  const { record, problem } = codeStore.read();
  if (held.size || (problem && unexported(record))) event.preventDefault();
}

/**
 * Make `text` stand, in place of the versions whose texts are `over`.
 * @type {(place: Place, text: string | null, imported: boolean, over: unknown[],
 *   more?: Partial<Version>) => string | undefined}
 */
export function write(place, text, imported, over, more) {
  const [{ record, problem }, name] = [codeStore.read(), nameOf(place)];
  const code = codeAt(record, name);
  const replaced = [null, text, ...over, ...(held.get(name)?.replaced ?? [])];
  const rest = versions(code).filter((x) => !replaced.includes(x.text));
  tick = Math.max(Date.now(), tick + 1, ...Object.values(code?.seen ?? {}).map((n) => n + 1));
  const version = { text, at: now(), imported, by, tick, ...more };
  let trouble = problem === "newer" ? problem : text && text.length > LONGEST ? "long" : undefined;
  held.delete(name);
  if (trouble) {
    const gone = versions(code).flatMap((x) => (rest.some((y) => y.text === x.text) ? [] : x.text));
    if (text !== null) held.set(name, { ...version, replaced: gone, erased: record.erased });
    codeStore.tell();
  } else {
    trouble = codeStore.change((record) => withCode(record, name, coded([version, ...rest], code)));
  }
  if (trouble) addEventListener("beforeunload", warn);
  return trouble;
}

/**
 * Store `text`, which was edited from `since`, or put the book's back if it is null. If it is one of
 * the `others` that was not set aside, the two change places. It gives the store's problem, or "long".
 * @type {(place: Place, text: string | null, since?: string | null) => string | undefined}
 */
export function keep(place, text, since) {
  const other = kept(place)?.others.find((x) => x.text === text);
  const imported = other?.imported ?? (text !== null && (foreign.has(text) || foreign.has(since)));
  return write(place, text, imported, other && !other.aside ? [] : [since]);
}
