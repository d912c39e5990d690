// A lab on the website: whose functions drew it, its controls, and its picture.
import { button, controls, slider, toggle } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { textField } from "../kit/fields.js";
import { live } from "../kit/live.js";
import { undoneByScrolling } from "../kit/pointer.js";
import { pythonAddress, wordsOf } from "../kit/words.js";
import { numeral } from "./axes.js";
import { answerTo, follow } from "./following.js";
import { drawPicture } from "./picture.js";

/** Python and NumPy, without a lab's own files. A test holds it to what the site serves. */
const MEGABYTES = 10.4;
const t = wordsOf("labs");

/** @type {(words: string) => Child} Whatever is between backticks is set as code. */
const withCode = (words) => words.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

/** @type {(f: Lab.F, name: string) => Child} */
function control(f, name) {
  const { kind, step, labels } = f.data.controls[name];
  if (kind === "Switch") return toggle(f, name);
  if (kind === "Text") return h("div.tm-whole", textField(f, name));
  if (kind !== "Menu") return slider(f, name, { step: step ?? 1, format: numeral });
  /** @type {Attributes} */
  const menu = {
    onchange: ({ target }) => f.set({ [name]: target.value }),
    paint: (select) => (select.value = f.s[name]),
  };
  const options = f.limits[name].options.map((value, i) => h("option", { value }, labels[i]));
  return h("label.tm-field.tm-whole", h("span.tm-label", f.t(name)), h("select", menu, options));
}

/**
 * Whether the reader has code that passed, and that the picture has yet to be drawn by.
 * @type {(exercise: Lab.Exercise, shown: Lab.Outcome) => boolean}
 */
function isAhead({ id, name }, shown) {
  const answer = pythonAddress() ? answerTo(id) : undefined;
  return Boolean(answer?.passed && answer.text !== shown.answers[name]);
}

/** @type {(exercise: Lab.Exercise, shown: Lab.Outcome) => Child} */
function credit(exercise, shown) {
  const { id, name, number, address } = exercise;
  const isYours = shown.yours.includes(name);
  const who = h("b", withCode(t(`page.${isYours ? "yours" : "solution"}`, { name })));
  if (!pythonAddress() || isYours || isAhead(exercise, shown)) return h("p", who);
  const advice = t(`page.${answerTo(id).imported ? "imported" : "until"}`, { exercise: "|" });
  const [before, after] = advice.split("|");
  return h("p", who, " ", before, h("a", { href: address }, t("page.exercise", { number })), after);
}

/** @type {(f: Lab.F, lab: ReturnType<typeof follow>) => Child} */
function whose(f, { state: { shown, working }, run }) {
  const credits = f.data.exercises.map((exercise) => credit(exercise, shown));
  const ahead = f.data.exercises.some((exercise) => isAhead(exercise, shown));
  const offer = shown.yours.length ? "run-again" : "run-yours";
  return h(
    "div.tm-whose.tm-readout",
    h("div", { role: "status" }, credits),
    ahead && !working && button(t(`page.${offer}`), handingOn(f, run)),
  );
}

/**
 * For a button that goes away when it is pressed, and would take the keyboard's place with it.
 * @type {(f: Lab.F, act: () => void) => () => void}
 */
const handingOn = (f, act) => () => {
  /** @type {HTMLElement} */ (f.root.querySelector(".tm-stage")).focus({ preventScroll: true });
  act();
};

/** @type {(f: Lab.F, lab: ReturnType<typeof follow>, busy: boolean) => Child} */
function notice(f, { state: { shown, held }, run, stop }, busy) {
  if (busy && held) return h("div.tm-waiting", t("page.let-go"));
  if (busy) {
    const halt = button(t("page.stop"), handingOn(f, stop));
    return h("div.tm-waiting", h("span", t("page.working")), halt);
  }
  if (shown.picture || shown.unavailable) return null;
  const { problem, suspects = [], excuse = "" } = shown;
  const failed = suspects.length === 1 ? "failed" : "one-failed";
  const blame = h("b", withCode(t(`page.${failed}`, { name: suspects[0] })));
  const why = problem === "not-finite" ? t(problem) : problem;
  return h(
    "div.tm-waiting",
    { role: "alert" },
    h("p", why === undefined ? excuse : [blame, " ", withCode(why)]),
    why === undefined && button(t("page.again"), handingOn(f, run)),
  );
}

/** @type {(f: Lab.F, lab: ReturnType<typeof follow>) => Child} */
function view(f, lab) {
  const { state } = lab;
  const { shown } = state;
  const busy = state.working || shown.settings !== JSON.stringify(f.s);
  const hasPython = Boolean(pythonAddress());
  f.root.setAttribute("aria-busy", String(busy));
  const used = shown.yours.length;
  f.root.dataset.yours = used && used < f.data.exercises.length ? "partly" : String(used > 0);
  f.root.toggleAttribute("data-problem", !shown.picture);

  // The last picture keeps its room while there is none to show, so that the page does not jump.
  const picture = f.keep("picture", [lab.drawings(), f.width], () =>
    h("div.tm-body", drawPicture(f, lab.last())),
  );
  const size = Math.round(MEGABYTES + f.data.bytes / 1e6);
  return [
    h(
      "div.tm-head",
      h("div.tm-title", t("page.title")),
      hasPython && button(f.t("reset"), f.reset, { class: "tm-reset" }),
    ),
    h(
      "fieldset",
      { disabled: !hasPython, "aria-label": t("page.controls"), ...lab.handlers },
      h("div", undoneByScrolling(f), controls(Object.keys(f.s).map((name) => control(f, name)))),
    ),
    whose(f, lab), // below the controls, or a longer one would move them under the reader's finger
    h(
      "div.tm-stage",
      { role: "group", tabindex: -1, "aria-label": t("page.picture"), "aria-describedby": f.id },
      picture,
      h(
        "div.tm-notices",
        { hidden: !busy && !!shown.picture },
        h("div", { html: "", paint: (element) => (state.status = element) }),
        notice(f, lab, busy),
      ),
    ),
    h("p.tm-unseen", { id: f.id }, t("page.opening", { description: f.data.description })),
    h("p.tm-note", hasPython ? t("page.size", { size }) : t("page.no-python")),
  ];
}

/** @type {Mount} */
export default function mount(place) {
  /** @type {ReturnType<typeof follow> | undefined} */
  let lab;
  const stop = live("tm-lab", (f) => view(f, (lab ??= follow(f, place.model))))(place);
  return () => {
    lab?.end();
    stop();
  };
}
