// What a reader decides about code that they did not write here, or no longer want in front of them.
import { codeStore, held, kept, nameOf, write } from "./code.js";
import { codeAt, withCode } from "./record.js";
import { coded, versions } from "./versions.js";

/**
 * The reader has chosen to run imported code, so it is theirs.
 * @type {(place: Place) => string | undefined}
 */
export function adopt(place) {
  const { text = null, imported } = kept(place) ?? {};
  return imported ? write(place, text, false, []) : undefined;
}

/** Of the code that was set aside at one place without having passed, so many versions stay. */
const DRAFTS = 3;

/**
 * Mark the code that stands as set aside. It is then one of the `others` once new code stands.
 * @type {(place: Place, passed: boolean) => void}
 */
export function setAside(place, passed) {
  const { text = null, imported = false, others = [] } = kept(place) ?? {};
  // Code that could not be stored leaves the last that could.
  if (held.get(nameOf(place))?.replaced.splice(0) || !text?.trim()) return;
  const drafts = others.filter(({ aside }) => aside === "draft").map(({ text }) => text);
  write(place, text, imported, passed ? [] : drafts.slice(DRAFTS - 1), {
    aside: passed ? "passed" : "draft",
  });
}

/**
 * Drop one of the `others`.
 * @type {(place: Place, text: string) => string | undefined}
 */
export function forget(place, text) {
  const name = nameOf(place);
  held.get(name)?.replaced.push(text);
  return codeStore.change((record) => {
    const code = codeAt(record, name);
    const rest = versions(code).filter((x, i) => !i || x.text !== text);
    return withCode(record, name, coded(rest, code));
  });
}
