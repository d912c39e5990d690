// The parts of a question, for a chapter's box and for the pages that ask many. They keep no state.
// Their `f` needs the words of the box.
import { h } from "../kit/dom.js";
import { gradeChoice, gradeNumber } from "./grade.js";
import { inWords } from "./in-words.js";

/** @type {(data: Posed, typed: string) => Grade} */
export const grade = (data, typed) =>
  data.kind === "number" ? gradeNumber(data, typed) : gradeChoice(data, typed);

/** @type {(html: string, kind?: Kind) => Tree} */
export const markup = (html, kind) => h("div.tm-text", { html, class: kind });

/** @type {(title: Child, html: string) => Tree} */
export const fold = (title, html) => h("details", h("summary", title), markup(html));

/**
 * The verdict on an answer with its named mistake, or else a question about what was `typed`.
 * A right answer is followed by `praise`.
 * @type {(f: Live, data: Posed, result: Grade, more?: { typed?: string, praise?: string }) => Tree}
 */
export function feedback(f, data, { verdict, mistake = "", ask }, more = {}) {
  const { typed = "", praise = data.solution } = more;
  const { mistakes = {} } = data;
  const explanation =
    verdict === "right" ? praise : Object.hasOwn(mistakes, mistake) && mistakes[mistake];
  const isUnnamed = verdict === "wrong" && data.kind === "number";
  const [unit] = (data.kind === "number" && data.units) || [];
  return h(
    "div.tm-feedback",
    {
      role: "status",
      class: verdict ? `tm-${verdict === "right" ? "good" : "bad"}` : ask && "tm-faint",
    },
    ask && h("p", f.t(`ask.${ask === "unit" && !unit ? "words" : ask}`, { text: typed.trim(), unit })),
    verdict && h("b", f.t(verdict)),
    explanation ? markup(explanation) : isUnnamed && h("p", f.t("unknown-mistake")),
  );
}

/**
 * @typedef {object} Answering
 * @property {string} entered What has been typed or chosen.
 * @property {(text: string) => unknown} ondraft
 * @property {(text: string) => unknown} onsubmit
 * @property {string | false} [label] The button's. With `false` there is none.
 * @property {string} [name] Unique in the page. The question's title needs the id `${name}-title`.
 */

/**
 * A field for a number, or the options of anything else, in the order of `data.options`.
 * @type {(f: Live, data: Posed, answering: Answering) => Child}
 */
export function answerForm(f, data, answering) {
  const { entered, ondraft, onsubmit, label = f.t("check"), name = f.id } = answering;
  /** @type {(event: Heard<Event>) => void} */
  function send(event) {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    onsubmit(String(new FormData(form).get(name) ?? ""));
  }
  const isNumber = data.kind === "number";
  return [
    isNumber && h("p.tm-note", { id: `${name}-precision` }, precision(f, data.decimals)),
    h(
      "form",
      {
        onsubmit: send,
        // While Korean or Japanese is being composed, Enter only ends the syllable.
        onkeydown: (event) => event.key === "Enter" && !event.isComposing && send(event),
        oninput: ({ target }) => ondraft(target.value),
      },
      isNumber ? numberField(f, name, entered) : options(f, data, name, entered),
      label && h("button.tm-button.tm-primary", label),
    ),
  ];
}

/** @type {(f: Live, decimals: number) => string} */
const precision = (f, decimals) =>
  f.t(["whole-number", "one-decimal"][decimals] ?? "decimals", { decimals });

/** @type {(f: Live, name: string, entered: string) => Tree} */
const numberField = (f, name, entered) =>
  h("input", {
    type: "text",
    name,
    // Unlike `value`, this also reaches a field that has the focus while another tab answers.
    paint: (input) => input.value === entered || (input.value = entered),
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    placeholder: f.t("your-answer"),
    "aria-label": f.t("your-answer"),
    "aria-describedby": `${name}-precision`,
  });

/** @type {(f: Live, data: Posed, name: string, entered: string) => Tree} */
function options(f, data, name, entered) {
  const listed = data.options ?? ["true", "false"].map((side) => [side, f.t(side)]);
  /** @type {(option: string[]) => Tree} */
  const option = ([value, html]) =>
    h(
      "label",
      h("input", {
        type: "radio",
        name,
        value,
        "aria-label": html.includes("<math") && inWords(html),
        checked: value === entered,
      }),
      h("span", { html }),
    );
  const group = { role: "radiogroup", "aria-labelledby": `${name}-title` };
  return h("div.tm-options", group, listed.map(option));
}
