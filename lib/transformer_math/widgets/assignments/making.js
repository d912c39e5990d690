// The page on which a teacher makes an assignment.
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { choosing } from "./choosing.js";
import { ifAllowed } from "./desks.js";
import { LONGEST, MOST_EXERCISES, addressOf, fault, newSalt, read, tidied, write } from "./link.js";
import { alarm, extent, lineForm } from "./parts.js";

/** @typedef {import("./choosing.js").Making} Making */

const KEY = "transformer-math-assigning";
const VERSION = 1;
const OWN_MACHINE = /^(|(.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** @type {() => Chosen} */
const blank = () => ({ salt: newSalt(), title: "", note: "", exercises: [] });

/**
 * This tab's draft, or else the last that any tab kept.
 * @type {(listed: Assignable[]) => Chosen}
 */
function recalled(listed) {
  const stored = () => JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "");
  const { version, salt, title, note, exercises } = ifAllowed(stored) ?? {};
  const isSound = version === VERSION && /^[0-9a-f]{6}$/.test(salt) && Array.isArray(exercises);
  if (!isSound) return blank();
  const known = exercises.filter((id) => listed.some((each) => each.id === id));
  return { salt, title: `${title}`, note: `${note}`, exercises: known };
}

/** @type {(f: Making, changes: Partial<Chosen>, more?: Table) => void} */
function edit(f, changes, more) {
  const draft = { ...f.local.draft, ...changes };
  const text = JSON.stringify({ version: VERSION, ...draft });
  ifAllowed(() => sessionStorage.setItem(KEY, text));
  const isKept = ifAllowed(() => localStorage.setItem(KEY, text) ?? true);
  f.note({ draft, unkept: !isKept, copied: undefined, said: undefined, ...more });
}

/** @type {(f: Making, name: "title" | "note", tag: string, attributes: Attributes) => Tree} */
const field = (f, name, tag, attributes) =>
  h(
    "label.tm-field",
    h("span.tm-label", f.t(`making.${name}`)),
    h(tag, {
      value: f.local.draft[name],
      oninput: ({ target }) => edit(f, { [name]: target.value }),
      ...attributes,
    }),
  );

/**
 * Text to be copied, with its button.
 * @type {(f: Making, name: string, text: string, ...more: Child[]) => Child}
 */
function copyable(f, name, text, ...more) {
  async function copy() {
    const shown = /** @type {Element} */ (f.root.querySelector(`[data-copy=${name}]`));
    getSelection()?.selectAllChildren(shown);
    // A site on plain HTTP has no `clipboard`.
    const done = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    f.note({ copied: [name, done || document.execCommand("copy") ? "copied" : "selected"] });
  }
  const [which, outcome] = f.local.copied ?? [];
  return [
    h("p.tm-copyable", { "data-copy": name }, text),
    h(
      "div.tm-buttons",
      button(f.t(`making.copy-${name}`), copy, { class: name === "link" && "tm-primary" }),
      more,
      h("span.tm-note", { role: "status" }, which === name && f.t(`making.${outcome}`)),
    ),
  ];
}

/** @type {(f: Making, chosen: Chosen) => Child} */
function sharing(f, chosen) {
  const problem = fault(chosen);
  if (problem) {
    const text = f.t(`making.${problem}`, { ...LONGEST, most: MOST_EXERCISES });
    return h("p", { class: problem.startsWith("no-") ? "tm-quiet" : "tm-alarm" }, text);
  }
  const link = addressOf(write(chosen));
  const language = document.documentElement.lang === "ko" ? " --language ko" : "";
  const command = `transformer-math report handed-in.zip${language} --assignment "${link}"`;
  const trial = h("a.tm-button", { href: link, target: "_blank" }, f.t("making.try"));
  return [
    OWN_MACHINE.test(location.hostname) && h("p.tm-readout.tm-local", f.t("making.local")),
    copyable(f, "link", link, trial),
    h("p.tm-note", f.t("making.keep-it")),
    h("h2.tm-title", f.t("making.step.mark")),
    h("p", f.t("making.marking")),
    copyable(f, "command", command),
  ];
}

/**
 * Taking up an old link or a blank sheet, either of which can be undone.
 * @type {(f: Making) => Tree}
 */
function replacing(f) {
  const { draft, before, said } = f.local;
  /** @type {(text: string) => void} */
  function send(text) {
    const { assignment, problem } = read(text, f.data.listed);
    if (!assignment) return f.note({ said: f.t(`link.${problem}`) });
    const { salt, title, note, exercises } = assignment;
    edit(f, { salt, title, note, exercises }, { before: draft });
  }
  return h(
    "details.tm-replacing",
    h("summary", f.t("making.other")),
    lineForm({ label: f.t("making.old-link"), action: f.t("making.edit"), send }),
    alarm(said),
    h("p.tm-note", f.t("making.same-title")),
    h(
      "div.tm-buttons",
      button(f.t("making.new"), () => edit(f, blank(), { before: draft })),
      before && button(f.t("making.undo"), () => edit(f, before, { before: draft })),
    ),
  );
}

export default live("tm-sheets", (/** @type {Making} */ f) => {
  const { listed } = f.data;
  /** @type {Chosen} */
  const draft = (f.local.draft ??= recalled(listed));
  const all = listed.filter(({ id }) => draft.exercises.includes(id));
  const exercises = all.map(({ id }) => id);
  const note = draft.note.split("\n").map(tidied).join("\n").trim();
  /** @type {import("./choosing.js").Tick} */
  function tick(id, isChosen) {
    const others = exercises.filter((each) => each !== id);
    edit(f, { exercises: isChosen ? [...others, id] : others });
  }
  return [
    h(
      "div.tm-leaf",
      h("h2.tm-title", f.t("making.step.name")),
      field(f, "title", "input", { type: "text", autocomplete: "off" }),
      field(f, "note", "textarea", { rows: 2 }),
      alarm(f.local.unkept && f.t("making.unkept")),
      replacing(f),
    ),
    h(
      "div.tm-leaf",
      h("h2.tm-title", f.t("making.step.choose")),
      choosing(f, exercises, tick),
      h(
        "p.tm-set-total",
        h("b", { role: "status" }, all.length ? extent(f, all) : f.t("making.none")),
        all.length > 0 && h("a", { href: "#share" }, f.t("making.to-link")),
      ),
    ),
    h(
      "div.tm-leaf",
      { id: "share" },
      h("h2.tm-title", f.t("making.step.share")),
      sharing(f, { salt: draft.salt, title: tidied(draft.title), note, exercises }),
    ),
  ];
});
