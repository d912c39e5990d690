// One question of an assignment, in the page or in Jupyter. It never shows a solution.
import { workspace } from "../editor/in-box.js";
import { mark } from "../editor/source.js";
import { answerForm, feedback, fold, grade, markup } from "../exercise/asking.js";
import { attemptsAt } from "../exercise/record.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { pythonAddress } from "../kit/words.js";
import { following, unsaved } from "./parts.js";
import { answered, attemptsOn, draftOn, drafted, isSame, studentOf } from "./work.js";

/** @typedef {Live<object, SetQuestion>} Asked */

/** @type {(f: Asked) => boolean} */
const isInPage = (f) => Boolean(f.root.closest(".bd-article"));

/**
 * Where the store will not even hold it for now, the box does.
 * @type {(f: Asked, store: Store, edit: (record: Progress) => Progress) => void}
 */
function change(f, store, edit) {
  const problem = store.change(edit);
  const isLost = problem === "newer" || problem === "front-end";
  f.note({ held: isLost ? edit(f.local.held ?? store.read().record) : undefined });
}

/** @type {(element: HTMLElement, isLocked: boolean) => void} */
function lock(element, isLocked) {
  for (const input of element.querySelectorAll("input")) {
    if (input.type === "text") input.readOnly = isLocked;
    else input.disabled = isLocked && !input.checked;
  }
}

/** @type {(f: Asked, store: Store, record: Progress) => Child} */
function numberOrChoice(f, store, record) {
  const { data } = f;
  const answers = attemptsOn(record, data).map(({ answer = "" }) => answer);
  const solved = answers.find((answer) => grade(data, answer).verdict === "right");
  const draft = solved ? undefined : draftOn(record, data);
  const entered = solved ?? draft ?? answers.at(-1) ?? "";
  const isJudged = (draft === undefined && answers.length > 0) || f.local.asked === entered;
  const result = isJudged ? grade(data, entered) : {};
  mark(f.root, result);
  const form = answerForm(f, data, {
    entered,
    label: solved ? false : undefined,
    ondraft(text) {
      f.local.asked = undefined;
      change(f, store, (before) => drafted(before, data, text));
    },
    onsubmit(text) {
      f.local.asked = text;
      if (!solved) change(f, store, (before) => answered(drafted(before, data, text), data, text));
    },
  });
  const hadOthers = !answers.length && attemptsAt(record, data.id).length > 0;
  return [
    h("div", { paint: (element) => lock(element, Boolean(solved)) }, form),
    feedback(f, data, result, { typed: entered, praise: "" }),
    hadOthers && h("p.tm-note", f.t("question.renumbered")),
    answers.length > 1 && h("p.tm-note", f.t("question.tries", { count: answers.length })),
  ];
}

/**
 * To say that one side is wrong would give the other away, so there is no verdict.
 * @type {(f: Asked, store: Store, record: Progress) => Child}
 */
function claim(f, store, record) {
  const chosen = attemptsOn(record, f.data).at(-1)?.answer;
  /** @type {(side: string) => Tree} */
  const choice = (side) =>
    button(f.t(side), () => change(f, store, (before) => answered(before, f.data, side)), {
      "aria-pressed": String(chosen === side),
    });
  const group = { role: "group", "aria-labelledby": `${f.id}-title` };
  return [
    h("div.tm-buttons", group, choice("true"), choice("false")),
    h("p.tm-note", { role: "status" }, chosen && f.t("question.recorded")),
  ];
}

/** @type {(f: Asked) => Child} */
function code(f) {
  const names = f.data.given.join(", ");
  const borrowed = names && h("p.tm-note", f.t("question.given", { names }));
  if (!isInPage(f)) return [borrowed, h("p.tm-note", f.t("write-below"))];
  if (!pythonAddress()) return h("p.tm-note", f.t("question.no-python"));
  mark(f.root, f.local.marks ?? {});
  const problem = f.local.why && f.t("question.not-loaded");
  return [borrowed, workspace(f), h("p.tm-why", { role: "alert" }, problem)];
}

/** @type {(f: Asked) => Tree} */
function section(f) {
  const { address, chapter, heading } = f.data;
  const where = f.t("question.section", { chapter, heading });
  const link = address ? h("a", { href: address, target: "_blank" }, where) : where;
  return h("p.tm-note.tm-reading", f.t("question.read"), " ", link);
}

export default following("tm-exercise tm-set", (/** @type {Asked} */ f, store) => {
  const { kind, position, number, title, level, prompt, hint, seed, student } = f.data;
  const { record: stored, problem } = store.read();
  const record = f.local.held ?? stored;
  // In a notebook, a box may be left from before the name was mended.
  const isStale = !isInPage(f) && studentOf(record) && !isSame(studentOf(record), student);
  const kicker = [f.t("question.position", { position }), number && f.t("exercise", { number })];
  const own = seed > 0 && f.t("question.own");
  const answering = kind === "code" ? code : kind === "claim" ? claim : numberOrChoice;
  return [
    h(
      "div.tm-head",
      h(
        "div.tm-title",
        { id: `${f.id}-title` },
        h("span.tm-kicker", kicker.filter(Boolean).join(" · ")),
        title ?? f.t("question.claim"),
      ),
      h("span.tm-level", own || (level && f.t(`level.${level}`))),
    ),
    markup(prompt, kind === "claim" && "tm-statement"),
    isStale ? h("p.tm-readout", f.t("question.stale")) : answering(f, store, record),
    !(kind === "code" && isInPage(f)) && unsaved(f, problem),
    hint && h("div.tm-folds", fold(f.t("hint"), hint)),
    section(f),
  ];
});
