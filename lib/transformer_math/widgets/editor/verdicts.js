// A verdict on code goes into the record, and comes back for the code that earned it.
import { askToKeep } from "../exercise/backup.js";
import { codeStore } from "../exercise/code.js";
import { digest } from "../exercise/digest.js";
import { noted } from "../exercise/merging.js";
import { now } from "../exercise/record.js";
import { t } from "./source.js";

/** In characters. A longer explanation is not stored. */
const LONGEST = 3000;
const language = document.documentElement.lang;

/** @type {(verdict?: ShownVerdict) => Marks} */
export function marksOf(verdict) {
  if (!verdict?.attempted) return {};
  const { passed, mistakes } = verdict;
  const all = mistakes.length > 1 ? mistakes.join(" ") : undefined;
  return { verdict: passed ? "right" : "wrong", mistake: mistakes[0], mistakes: all };
}

/**
 * Record the verdict that `text` earned, and give the store's problem.
 * @type {(id: string, text: string, verdict: CodeVerdict) => string | undefined}
 */
export function record(id, text, { passed, mistakes, fingerprint, heading, parts }) {
  const [at, verdict] = [now(), passed ? "right" : "wrong"];
  const words = JSON.stringify([heading, parts]).length <= LONGEST && { language, heading, parts };
  const checked = { at, digest: digest(text), passed, mistakes, ...words };
  askToKeep();
  return codeStore.change((before) => {
    const after = noted(before, id, { at, kind: "code", verdict, mistakes, fingerprint });
    const entry = { ...after.exercises[id], checked };
    return { ...after, exercises: { ...after.exercises, [id]: entry } };
  });
}

/**
 * The last verdict at this exercise, if `text` earned it. A record may have been written by anyone.
 * @type {(id: string, text: string) => ShownVerdict | undefined}
 */
export function recalled(id, text) {
  const { checked } = /** @type {Table} */ (codeStore.read().record.exercises[id] ?? {});
  if (!checked || checked.digest !== digest(text)) return undefined;
  const passed = checked.passed === true;
  const mistakes = [checked.mistakes].flat().filter((name) => typeof name === "string");
  const parts = [checked.parts].flat().filter((part) => typeof part?.text === "string");
  const known = { passed, mistakes, attempted: true };
  if (checked.language === language && typeof checked.heading === "string")
    return { ...known, heading: checked.heading, parts };
  const heading = t(passed ? "right" : "wrong");
  return { ...known, heading, parts: passed ? [] : [{ kind: "text", text: t("again") }] };
}
