// What every run of questions shows: its steps, a question, and the solution afterwards.
import { answerForm, feedback, markup } from "../exercise/asking.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { shuffled } from "./questions.js";

/**
 * Words that depend on whether `count` is 1.
 * @type {(f: Live, key: string, count: number, fields?: Table) => string}
 */
export const counted = (f, key, count, fields) =>
  f.t(`${key}.${count === 1 ? "one" : "many"}`, { count, ...fields });

/** @type {(time: number, options: Intl.DateTimeFormatOptions) => string} */
export function dateOf(time, options) {
  const { lang } = document.documentElement;
  const format = { day: /** @type {const} */ ("numeric"), month: /** @type {const} */ ("long") };
  return new Date(time).toLocaleDateString(lang === "en" ? "en-GB" : lang, {
    ...format,
    ...options,
  });
}

/** @type {(label: Child, onclick: () => unknown) => Tree} */
export const primary = (label, onclick) => button(label, onclick, { class: "tm-primary" });

/** @type {(...all: Child[]) => Tree} */
export const actions = (...all) => h("div.tm-actions", all);

/**
 * The heading of what is on screen, where the focus goes when that changes.
 * @type {(f: Live, kicker: Child, title: Child, aside?: Child) => Tree}
 */
export const heading = (f, kicker, title, aside) =>
  h(
    "div.tm-head",
    h(
      "div.tm-title",
      { id: `${f.id}-title`, role: "heading", "aria-level": 2, tabindex: -1 },
      kicker && h("span.tm-kicker", kicker),
      title,
    ),
    aside && h("span.tm-level", aside),
  );

/**
 * Note `changes`, and once they are drawn, take the reader to the top of what is new.
 * @type {(f: Live, changes?: Table) => void}
 */
export function turn(f, changes = {}) {
  f.note(changes);
  queueMicrotask(() => {
    focusOn(f, ".tm-title");
    const { top } = f.root.getBoundingClientRect();
    if (top < 64 || top > innerHeight / 2) f.root.scrollIntoView({ behavior: "instant" });
  });
}

/** @type {(f: Live, selector: string) => void} */
export const focusOn = (f, selector) =>
  /** @type {HTMLElement | null} */ (f.root.querySelector(selector))?.focus({
    preventScroll: true,
  });

/**
 * What `load` gives for these `inputs`, or else what to show until then, with a way to try again.
 * @type {<T>(f: Live, inputs: unknown[], load: () => Promise<T>) =>
 *   { loaded?: T, instead?: Child }}
 */
export function awaited(f, inputs, load) {
  const { reloads = 0 } = f.local;
  const state = f.keep("awaited", [inputs, reloads], () => {
    /** @type {Table} */
    const found = {};
    const ready = load()
      .then((loaded) => (found.loaded = loaded))
      .catch(() => (found.failed = true))
      .then(() => f.note({}));
    Object.assign(f.root, { ready });
    return found;
  });
  if (state.loaded) return { loaded: state.loaded };
  const retry = primary(f.t("run.retry"), () => f.note({ reloads: reloads + 1 }));
  return { instead: state.failed ? [failure(f), actions(retry)] : h("p", f.t("run.loading")) };
}

/** @type {(f: Live) => Tree} */
export const failure = (f) => h("p.tm-unfetched", { role: "alert" }, f.t("run.failed"));

/** @type {(f: Live, data: Posed) => string} */
export const titleOf = (f, data) => data.title ?? f.t("run.true-or-false");

/**
 * The equations that a text cites by number, since their chapter is not on screen.
 * @type {(data: Posed, text: "prompt" | "hint") => Child}
 */
export const equations = (data, text) =>
  data.equations?.[text].map(([number, html]) =>
    h("div.tm-cited", h("div", { html, tabindex: 0 }), h("span", `(${number})`)),
  );

/**
 * A code exercise is put as its find-the-slip question.
 * @type {(f: Live, data: Posed) => Child}
 */
export const prompt = (f, data) =>
  h(
    "div.tm-prompt",
    data.spot && h("p.tm-note", f.t("run.no-code")),
    markup(data.prompt, data.kind === "claim" && "tm-statement"),
    equations(data, "prompt"),
    data.spot && markup(data.spot),
  );

/**
 * The form for an answer, with any options in the order that `key` gives them.
 * @type {(f: Live, data: Posed, key: string,
 *   answering: import("../exercise/asking.js").Answering, isClosed?: boolean) => Tree}
 */
export function form(f, data, key, answering, isClosed = false) {
  const options = data.options && shuffled(data.options, key);
  return h("fieldset", { disabled: isClosed }, answerForm(f, { ...data, options }, answering));
}

/**
 * An answer as the reader would know it: an option's words, or else the text itself.
 * @type {(f: Live, data: Posed, answer: string) => Child}
 */
export function spelt(f, data, answer) {
  const [, html] = data.options?.find(([name]) => name === answer) ?? [];
  if (html) return h("span", { html });
  return data.kind === "claim" && ["true", "false"].includes(answer) ? f.t(answer) : answer;
}

/**
 * The verdict with its named mistake, or a question about what was `typed`.
 * @type {(f: Live, data: Posed, result: Grade, typed: string) => Tree}
 */
export const verdictOn = (f, data, result, typed) =>
  result.verdict && !typed
    ? h("div.tm-feedback.tm-faint", { role: "status" }, f.t("run.given-up"))
    : feedback(f, data, result, { typed, praise: "" });

/**
 * It keeps its last zeros unless it is exact.
 * @type {(question: NumberQuestion) => string}
 */
function rounded({ answer, decimals }) {
  const text = answer.toFixed(decimals);
  return (Number(text) === answer ? String(answer) : text).replace("-", "−");
}

/**
 * The right answer, and how it is found.
 * @type {(f: Live, data: Posed) => Tree}
 */
export function solution(f, data) {
  const answer = data.kind === "number" ? rounded(data) : spelt(f, data, data.answer);
  return h(
    "div.tm-worked",
    data.kind === "claim"
      ? h("p", h("b", f.t(data.answer === "true" ? "holds" : "fails")))
      : h("p", h("b", f.t("run.answer")), " ", answer),
    markup(data.praise ?? data.solution),
  );
}

/** @type {(f: Live, question: Indexed) => Tree} */
export const sectionLink = (f, { page, section, chapter, heading }) =>
  h("a", { href: `${page}#${section}` }, f.t("run.section", { chapter, heading }));

/**
 * A link to each section that treats any of `questions`, in their order.
 * @type {(f: Live, questions: Indexed[]) => Child}
 */
export function toReadAgain(f, questions) {
  const sections = new Map(questions.map((each) => [`${each.page}#${each.section}`, each]));
  const items = [...sections.values()].map((each) => h("li", sectionLink(f, each)));
  return items.length > 0 && listed(f.t("run.read-again"), items);
}

/** @type {(title: string, items: Child) => Tree} */
export const listed = (title, items) => h("div.tm-topics", subheading(title), h("ul", items));

/** @type {(title: string) => Tree} */
export const subheading = (title) =>
  h("div.tm-subtitle", { role: "heading", "aria-level": 3 }, title);

/**
 * A bar with a step for each of `states`. The heading says the same in words.
 * @type {(states: string[]) => Tree}
 */
export const steps = (states) =>
  h(
    "div.tm-stride",
    { "aria-hidden": "true" },
    states.map((state) => h("i", { "data-state": state })),
  );
