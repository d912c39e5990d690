// The page that an assignment's link opens.
import { saveAs } from "../exercise/backup.js";
import { question } from "../exercise/bank.js";
import { button } from "../kit/controls.js";
import { h, patch } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { deskOf, leave, seated } from "./desks.js";
import { fileName, handIn } from "./files.js";
import { read } from "./link.js";
import { notebookOf } from "./notebook.js";
import { askingForLink, askingForName, assigned, begin, nameIn, picker } from "./opening.js";
import { alarm, extent, heading, lineForm, remaining, unsaved } from "./parts.js";
import box from "./question.js";
import { isSame, seedOf, signed, standing, studentOf } from "./work.js";

/** @typedef {HTMLElement & { seed?: number, stop?: () => void, loading?: Promise<void> }} Slot */

/**
 * Put a question's box in its slot, unless it is there with these numbers.
 * @type {(f: Doing, slot: Slot, task: Task & Assignable, words: Table) => Promise<void>}
 */
async function fill(f, slot, task, words) {
  const { id, seed, position, address, heading, chapter } = task;
  slot.seed = seed;
  const posed = await question(id, seed).catch(() => undefined);
  if (slot.seed !== seed) return;
  slot.stop?.();
  const root = document.createElement("div");
  slot.replaceChildren(root);
  if (!posed) {
    root.className = "tm-leaf";
    return patch(root, alarm(f.t("question.missing", { position })));
  }
  root.id = root.dataset.exercise = id;
  const given = Object.keys(task.given ?? {})
    .filter((earlier) => !f.local.assignment.exercises.includes(earlier))
    .map((earlier) => f.data.listed.find((x) => x.id === earlier)?.signature?.split("(")[0]);
  const data = { ...posed, id, seed, position, address, heading, chapter, given };
  /** @type {Table} */
  const state = { _fixed: { opening: {}, words, data } };
  /** @type {Model} */
  const model = { get: (name) => state[name], set() {}, save_changes() {}, on() {}, off() {} };
  slot.stop = box({ model, root, store: f.local.store });
}

/**
 * For an element that takes the focus when it is next drawn, if it has been named.
 * @type {(f: Doing, name: string) => Attributes}
 */
const focused = (f, name) => ({
  paint(element) {
    if (f.local.focusing !== name) return;
    f.local.focusing = undefined;
    element.focus();
  },
});

/** @type {(f: Doing, student: string) => Child} */
function whose(f, student) {
  const { assignment, store, mending } = f.local;
  /** @type {(mending: boolean) => void} */
  const mend = (mending) =>
    f.note({ mending, said: undefined, focusing: mending ? "name" : "mend" });
  /** @type {(typed: string) => void} */
  function send(typed) {
    const name = nameIn(f, typed);
    if (!name) return;
    if (!isSame(name, student) && deskOf(assignment, name))
      return f.note({ said: f.t("student.taken") });
    store.change((/** @type {Progress} */ record) => signed(record, assignment, name));
    mend(false);
  }
  /** @type {(input: HTMLInputElement) => void} */
  function paint(input) {
    input.defaultValue ||= student;
    focused(f, "name").paint?.(input);
  }
  if (mending) {
    const form = { label: f.t("student.label"), action: f.t("student.change"), send };
    const cancel = button(f.t("student.cancel"), () => mend(false));
    const warning = h("p.tm-note", f.t("student.mending"));
    return [lineForm({ ...form, field: { paint } }, cancel), warning];
  }
  return [
    h(
      "div.tm-buttons",
      h("span.tm-student", f.t("student.is"), " ", h("bdi", student)),
      h(
        "span.tm-buttons",
        button(f.t("student.mend"), () => mend(true), focused(f, "mend")),
        button(f.t("student.leave"), () => leave(assignment)),
      ),
    ),
    null, // the warning's place, so that what follows keeps its elements
  ];
}

/** @type {(f: Doing) => Child} */
function removing(f) {
  const { store, removing } = f.local;
  /** @type {(removing: boolean) => () => void} */
  const ask = (removing) => () => f.note({ removing });
  return h(
    "details",
    h("summary", f.t("shared.title")),
    h("p", { role: "status" }, f.t(removing ? "shared.sure" : "shared.why")),
    h(
      "div.tm-buttons",
      button(f.t(removing ? "shared.keep" : "shared.remove"), ask(!removing)),
      removing && button(f.t("shared.really"), () => store.clear()),
    ),
  );
}

/** @type {(f: Doing, record: Progress, tasks: Task[]) => Tree} */
function handingIn(f, record, tasks) {
  const { assignment, saved } = f.local;
  const left = tasks.filter((task) => standing(record, task) !== "done").length;
  const work = JSON.stringify([record.name, handIn(record, assignment).exercises]);
  function save() {
    const file = fileName(assignment, studentOf(record), "json");
    saveAs(file, JSON.stringify(handIn(record, assignment), null, 1), "application/json");
    f.note({ saved: { file, work } });
  }
  const news = saved && (saved.work !== work ? "changed" : left ? "saved-some" : "saved");
  return h(
    "div.tm-leaf.tm-hand-in",
    h("h2.tm-title", f.t("hand-in.title")),
    remaining(f, record, tasks, ({ id, position }) =>
      h("a", { href: `#${id}`, "aria-label": f.t("question.position", { position }) }, position),
    ),
    h("div.tm-buttons", button(f.t("hand-in.save"), save, { class: "tm-primary" })),
    h("p", { role: "status" }, news && f.t(`hand-in.${news}`, { file: saved.file, left })),
    h("p.tm-note", f.t("hand-in.how")),
    removing(f),
  );
}

/** @type {(f: Doing, words: Table) => Child} */
function working(f, words) {
  const [{ assignment, store }, all] = [f.local, assigned(f)];
  const { record, problem } = store.read();
  const student = studentOf(record);
  const tasks = all.map((each, i) => ({
    ...each,
    position: i + 1,
    seed: each.fresh ? seedOf(assignment, student, each.id) : 0,
  }));
  function download() {
    const notebook = `${JSON.stringify(notebookOf(f, assignment, all, record), null, 1)}\n`;
    saveAs(fileName(assignment, student, "ipynb"), notebook, "application/x-ipynb+json");
    f.note({ news: f.t("notebook.saved"), said: undefined });
  }
  /** @type {(task: Task & Assignable) => Tree} */
  const slot = (task) =>
    h("div.tm-set-slot", {
      html: "",
      paint: (slot) => slot.seed === task.seed || (slot.loading = fill(f, slot, task, words)),
    });
  return [
    h(
      "div.tm-leaf",
      { tabindex: -1, ...focused(f, "first") },
      heading(assignment),
      h("p.tm-quiet", extent(f, all)),
      whose(f, student),
      h("p.tm-note", f.t("rules")),
      h("div.tm-buttons", button(f.t("notebook.download"), download), picker(f)),
      alarm(f.local.said),
      h("p", { role: "status" }, f.local.news),
      unsaved(f, problem),
    ),
    tasks.map(slot),
    handingIn(f, record, tasks),
  ];
}

/** @type {(f: Doing) => void} */
function arrive(f) {
  const isLinked = new URLSearchParams(location.search).has("a");
  const { assignment, problem } = isLinked ? read(location.search, f.data.listed) : {};
  Object.assign(f.local, { assignment, problem: problem === "none" ? "damaged" : problem });
  const student = assignment && seated(assignment);
  if (student) begin(f, student);
}

/** @type {Mount} */
export default function mount({ model, root }) {
  const stop = live("tm-sheets", (f) => {
    f.keep("arrived", [], () => arrive(f));
    if (!f.local.assignment) return askingForLink(f);
    // Each step has a place of its own, so that no field of one is reused by the next.
    return f.local.store ? working(f, model.get("_fixed").words) : [null, askingForName(f)];
  })({ model, root });
  // A reload comes back to its place only once the questions are there.
  const slots = () => /** @type {Slot[]} */ ([...root.querySelectorAll(".tm-set-slot")]);
  const ready = Promise.resolve().then(() => Promise.all(slots().map(({ loading }) => loading)));
  Object.assign(root, { ready });
  return stop;
}
