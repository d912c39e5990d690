// The box around an exercise or a tempting claim.
import { inBox } from "../editor/in-box.js";
import { mark } from "../editor/source.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { again, turnThePage } from "./again.js";
import { asked, draft, follow, submit } from "./answers.js";
import { answerForm, feedback, fold, grade, markup } from "./asking.js";
import { download, unexported } from "./backup.js";
import { nameField } from "./name.js";
import { inBrowser } from "./stores.js";

/** Why an answer is not being kept, or else a reminder to export. */
function keeping(f) {
  const { store } = f.root;
  // Code is answered in another cell, so its box has to speak before that.
  const early = f.data.kind === "code" && store !== inBrowser && store.read().problem;
  const problem = f.local.problem ?? (early !== "damaged" && early);
  const count = f.local.reminding && unexported(store.read().record);
  const exportable = ["blocked", "full"].includes(problem) || (!problem && count > 0);
  return h(
    "div.tm-keeping",
    { "aria-live": "polite" },
    problem && h("p.tm-bad", { role: "alert" }, f.t(`unsaved.${problem}`)),
    !problem && count > 0 && h("p", f.t("back-up", { count })),
    exportable && button(f.t("export"), download),
  );
}

/** The website asks for the name on its progress page, which a notebook does not have. */
function signature(f) {
  const { store } = f.root;
  const { record, problem } = store.read();
  if (store === inBrowser || problem === "front-end") return null;
  const title = record.name ? f.t("named", record) : f.t("name");
  return h("details", h("summary", title), nameField(f, store, f.t("name-why")));
}

const form = (f) =>
  answerForm(f, asked(f), {
    entered: f.s.answer || (f.local.draft ?? ""),
    ondraft: (text) => draft(f, text),
    onsubmit: (text) => submit(f, text),
  });

/** In Jupyter, code is written in the next cell. */
function codeTask(f, result) {
  if (!f.root.closest(".bd-article")) return h("p.tm-note", f.t("write-below"));
  const { spot, praise } = f.data;
  return inBox(f, [markup(spot), form(f), feedback(f, f.data, result, { praise })], result);
}

function exercise(f, result) {
  const { kind, number, title, level, prompt, hint, solution, seed } = asked(f);
  return [
    h(
      "div.tm-head",
      h(
        "div.tm-title",
        { id: `${f.id}-title` },
        h("span.tm-kicker", f.t(seed ? "fresh.kicker" : "exercise", { number })),
        title,
      ),
      h("span.tm-level", f.t(`level.${level}`)),
    ),
    markup(prompt),
    kind === "code"
      ? codeTask(f, result)
      : [form(f), feedback(f, asked(f), result, { typed: f.s.answer })],
    keeping(f),
    h("div.tm-folds", fold(f.t("hint"), hint), fold(f.t("solution"), solution), signature(f)),
    again(f),
  ];
}

function claim(f, { verdict }) {
  const { prompt, solution, answer } = f.data;
  const solved = verdict === "right";
  const side = (name) =>
    button(f.t(name), () => solved || submit(f, name), {
      "aria-pressed": String(f.s.answer === name),
      "aria-disabled": solved && "true",
    });
  return [
    h("div.tm-head", h("span.tm-kicker", f.t("claim"))),
    markup(prompt, "tm-statement"),
    h("div.tm-buttons", side("true"), side("false"), !verdict && h("span.tm-note", f.t("commit"))),
    h(
      "div.tm-feedback",
      { role: "status", class: verdict && (verdict === "right" ? "tm-good" : "tm-bad") },
      verdict && [
        h("b", `${f.t(verdict)} ${f.t(answer === "true" ? "holds" : "fails")}`),
        markup(solution),
        !solved && h("p.tm-note", f.t("again")),
      ],
    ),
    keeping(f),
  ];
}

const box = live("tm-exercise", (f) => {
  f.root.stopFollowing ??= follow(f);
  turnThePage(f);
  const result = f.s.answer || f.local.asked ? grade(asked(f), f.s.answer) : {};
  mark(f.root, result);
  f.root.dataset.kind = f.data.kind;
  return f.data.kind === "claim" ? claim(f, result) : exercise(f, result);
});

export default function mount({ model, root, store = inBrowser }) {
  root.store = store;
  const stop = box({ model, root });
  return () => {
    root.stopFollowing?.();
    stop();
  };
}
