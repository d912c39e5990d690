// A box's answer: typed, submitted, recorded, and brought back from the record.
import { grade } from "./asking.js";
import { askToKeep, reminderIsDue } from "./backup.js";
import { noted } from "./merging.js";
import { now, recalled } from "./record.js";
import { inBrowser } from "./stores.js";

/**
 * The question on show: the book's, or the last to have arrived with new numbers.
 * @type {(f: Box) => Posed}
 */
export const asked = (f) => (f.s.seed && f.answer?.seed ? f.answer : f.data);

/**
 * Show an answer with its verdict, and put them where Python can read them.
 * @type {(f: Box, answer: string) => { verdict: string, mistakes: string[] }}
 */
function show(f, answer) {
  const { verdict = "", mistake = "" } = grade(asked(f), answer);
  f.set({ answer, verdict, mistake });
  return { verdict, mistakes: mistake ? [mistake] : [] };
}

/**
 * The reader is changing their answer, so the verdict on the old one goes.
 * @type {(f: Box, text: string) => void}
 */
export function draft(f, text) {
  f.note({ draft: text, asked: false });
  if (f.s.answer) show(f, "");
}

/**
 * Grade an answer, and record it if it earns a verdict.
 * @type {(f: Box, answer: string) => void}
 */
export function submit(f, answer) {
  const { store, dataset } = f.root;
  f.note({ draft: "", asked: true });
  const { seed } = asked(f);
  const attempt = { at: now(), kind: "box", ...show(f, answer), answer, ...(seed && { seed }) };
  if (!attempt.verdict) return;
  f.note({ problem: store.change((record) => noted(record, dataset.exercise, attempt)) });
  if (store !== inBrowser) return;
  askToKeep();
  if (reminderIsDue()) f.note({ reminding: true });
}

/**
 * Show the reader's answer to the book's numbers, or none if others are on show.
 * @type {(f: Box) => void}
 */
export function recall(f) {
  const { store, dataset } = f.root;
  show(f, (!asked(f).seed && recalled(store.read().record, dataset.exercise)?.answer) || "");
}

/**
 * Show what the record holds, now and whenever that changes. It gives a function that stops it.
 * @type {(f: Box) => () => void}
 */
export function follow(f) {
  const { store, dataset } = f.root;
  const read = () => {
    const { record, problem } = store.read();
    const { answer = "", at } = recalled(record, dataset.exercise) ?? {};
    return { answer, at, rest: [record.name, record.exported, problem].join() };
  };
  let seen = read();
  if (seen.answer && !f.s.answer && !asked(f).seed) show(f, seen.answer);
  return store.watch(() => {
    const before = seen;
    seen = read();
    if (seen.rest !== before.rest) f.note({});
    const isNews = seen.answer !== before.answer || seen.at !== before.at;
    if (!isNews || f.local.draft || asked(f).seed) return;
    f.note({ asked: false });
    show(f, seen.answer);
  });
}
