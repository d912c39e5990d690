// On the student's page: finding the assignment, and whose work is to be shown.
import { askToKeep } from "../exercise/backup.js";
import { keepCodeIn } from "../exercise/code.js";
import { LONGEST_NAME } from "../exercise/record.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { imported, isTooLarge, leftOut } from "../progress/importing.js";
import { supply } from "../python/program.js";
import { deskOf, desks, leave, sit } from "./desks.js";
import { nameFault, workIn } from "./files.js";
import { addressOf, read, tidied } from "./link.js";
import { cellsOf } from "./notebook.js";
import { alarm, extent, heading, lineForm } from "./parts.js";
import { formerNames, isSame, signed, studentOf } from "./work.js";

/** The assignment's exercises, in its order. @type {(f: Doing) => Assignable[]} */
export const assigned = (f) =>
  f.local.assignment.exercises.map((/** @type {string} */ id) =>
    f.data.listed.find((each) => each.id === id),
  );

/**
 * Open a student's work, or begin it. A page does this once.
 * @type {(f: Doing, student: string) => BrowserStore}
 */
export function begin(f, student) {
  const { assignment } = f.local;
  const store = sit(assignment, student);
  store.change((record) => signed(record, assignment, studentOf(record) || student));
  keepCodeIn(store);
  const language = document.documentElement.lang;
  supply({ language, cells: cellsOf(f.data.opening, assigned(f)), earlier: [] });
  // The work may be removed in another tab, as well as in this one.
  store.watch(() => (store.read().record.erased ? leave(assignment) : f.note({})));
  addEventListener("beforeunload", (event) => {
    const { record, problem } = store.read();
    if (problem && Object.keys(record.exercises).length) event.preventDefault();
  });
  f.note({ store, said: undefined });
  return store;
}

/** @type {(f: Doing, assignment: Assignment) => void} */
function adopt(f, assignment) {
  history.replaceState(history.state, "", addressOf(assignment.code));
  f.note({ assignment, problem: undefined, said: undefined });
}

/**
 * Add a file's work to its student's. It gives the name of what is then to be said.
 * @type {(f: Doing, theirs: Progress) => string}
 */
function take(f, theirs) {
  const linked = !f.local.assignment && read(`${theirs.assignment?.link}`, f.data.listed);
  if (linked && !linked.assignment) return linked.problem === "unknown" ? "newer" : "damaged";
  if (linked && linked.assignment) adopt(f, linked.assignment);
  const [{ assignment }, student] = [f.local, studentOf(theirs)];
  if (theirs.assignment?.id !== assignment.id) return "other-assignment";
  /** @type {BrowserStore} */
  const store = f.local.store ?? begin(f, student);
  const { record } = store.read();
  /** @type {(work: Progress, name: string) => boolean} */
  const hasHad = (work, name) =>
    [studentOf(work), ...formerNames(work)].some((x) => isSame(x, name));
  // The name may have been mended on either device.
  const isMended = !hasHad(record, student) && hasHad(theirs, studentOf(record));
  if (isMended ? deskOf(assignment, student) : !hasHad(record, student)) return "other-student";
  if (isTooLarge(record, theirs)) return "large";
  const name = isMended ? student : studentOf(record);
  store.change((ours) => signed(imported(ours, theirs), assignment, name, formerNames(theirs)));
  return leftOut(theirs) ? "partly" : "opened";
}

/** A button that opens a saved file. @type {(f: Doing) => Child} */
export function picker(f) {
  /** @type {(event: Heard<Event>) => Promise<void>} */
  async function onchange({ target }) {
    const file = target.files?.[0];
    if (!file) return;
    const { record, problem } = await workIn(file);
    target.value = "";
    const outcome = record ? take(f, record) : problem;
    const said = f.t(`file.${outcome}`, { file: file.name, student: record && studentOf(record) });
    f.note(outcome === "opened" ? { news: said, said: undefined } : { said, news: undefined });
  }
  const choose = () => /** @type {HTMLElement} */ (f.root.querySelector("[type=file]")).click();
  return [button(f.t("file.open"), choose), h("input", { type: "file", hidden: true, onchange })];
}

/**
 * A name as it is kept, or else nothing, and the page says why.
 * @type {(f: Doing, typed: string) => string | undefined}
 */
export function nameIn(f, typed) {
  const fault = nameFault(tidied(typed));
  if (fault) f.note({ said: f.t(`student.${fault}`, { longest: LONGEST_NAME }) });
  return fault ? undefined : tidied(typed);
}

/** The page when its address has no assignment. @type {(f: Doing) => Child} */
export function askingForLink(f) {
  /** @type {(text: string) => void} */
  function send(text) {
    const { assignment, problem } = read(text, f.data.listed);
    if (assignment) adopt(f, assignment);
    else f.note({ said: f.t(`link.${problem}`) });
  }
  const { problem, said } = f.local;
  return h(
    "div.tm-leaf",
    !problem && h("p", f.t("link.wanted")),
    alarm(said ?? (problem && f.t(`link.${problem}`))),
    lineForm({ label: f.t("link.label"), action: f.t("link.open"), send }),
    h("div.tm-buttons", picker(f)),
  );
}

/** @type {(f: Doing) => Child} */
export function askingForName(f) {
  /** @type {(typed: string) => void} */
  function send(typed) {
    const student = nameIn(f, typed);
    if (!student) return;
    begin(f, student);
    askToKeep();
    f.note({ focusing: "first" });
  }
  const taken = desks(f.local.assignment);
  const returning = taken.flatMap(({ student }) =>
    student ? button(f.t("student.go-on", { student }), () => send(student)) : [],
  );
  const form = { label: f.t("student.label"), action: f.t("student.begin"), send };
  return h(
    "div.tm-leaf",
    heading(f.local.assignment),
    h("p.tm-quiet", extent(f, assigned(f))),
    returning.length > 0 && h("div.tm-buttons.tm-returning", returning),
    taken.some(({ problem }) => problem) && h("p.tm-readout", f.t("student.unreadable")),
    lineForm(form),
    h("p.tm-note", f.t("student.why")),
    alarm(f.local.said),
    h("div.tm-buttons", h("span.tm-label", f.t("file.elsewhere")), picker(f)),
  );
}
