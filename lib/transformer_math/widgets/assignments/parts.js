// What the teacher's page, the student's page and the notebook draw alike.
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { standing } from "./work.js";

/**
 * Like `live`, for a view that is drawn again whenever its store changes.
 * @type {(className: string, view: (f: Live, store: Store) => Child) =>
 *   (place: { model: Model, root: HTMLElement, store: Store }) => () => void}
 */
export const following = (className, view) => (place) => {
  /** @type {Live | undefined} */
  let shown;
  const stop = live(className, (f) => view((shown = f), place.store))(place);
  const unwatch = place.store.watch(() => shown?.note({}));
  return () => {
    unwatch();
    stop();
  };
};

/** @type {(f: Live, problem?: string) => Child} */
export const unsaved = (f, problem) =>
  h(
    "div.tm-keeping",
    problem && problem !== "damaged" && h("p.tm-bad", { role: "alert" }, f.t(`lost.${problem}`)),
  );

/** @type {(assignment: { title: string, note: string }) => Child} */
export const heading = ({ title, note }) => [
  h("p.tm-set-title", { dir: "auto" }, title),
  note && h("p.tm-set-note", { dir: "auto" }, note),
];

/**
 * How many exercises, and about how long they take.
 * @type {(f: Live, all: Assignable[]) => string}
 */
export function extent(f, all) {
  const minutes = all.reduce((sum, each) => sum + each.minutes, 0);
  const rounded = minutes < 10 ? Math.ceil(minutes) : Math.round(minutes / 5) * 5;
  const count = all.length;
  return f.t(count === 1 ? "extent.one" : "extent.many", { count, minutes: rounded });
}

/**
 * What is still to do. `show` draws a question's number.
 * @type {(f: Live, record: Progress, tasks: Task[], show: (task: Task) => Child) => Child}
 */
export function remaining(f, record, tasks, show) {
  /** @type {(state: string) => Task[]} */
  const those = (state) => tasks.filter((task) => standing(record, task) === state);
  const count = { done: those("done").length, all: tasks.length };
  return h(
    "div.tm-remaining",
    h("p", h("b", f.t(count.done === count.all ? "left.none" : "left.count", count))),
    ["untried", "unchecked", "wrong"].map(
      (state) =>
        those(state).length > 0 &&
        h(
          "p",
          { "data-left": state },
          h("span", f.t(`left.${state}`)),
          those(state).map((task) => [" ", show(task)]),
        ),
    ),
  );
}

/**
 * A form of one line of text. While Korean or Japanese is being composed, Enter only ends the
 * syllable. The field is left to the browser, so that no drawing disturbs it.
 * @type {(line: { label: string, action: string, send: (text: string) => unknown,
 *   field?: Attributes }, ...more: Child[]) => Tree}
 */
export function lineForm({ label, action, send, field }, ...more) {
  /** @type {(event: Heard<Event>) => void} */
  function onsubmit(event) {
    event.preventDefault();
    send(event.currentTarget.querySelector("input")?.value ?? "");
  }
  /** @type {(event: KeyboardEvent) => unknown} */
  const onkeydown = (event) => event.key === "Enter" && event.isComposing && event.preventDefault();
  const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h(
    "form.tm-one-line",
    { onsubmit },
    h("label.tm-field", h("span.tm-label", label), h("input", { ...plain, onkeydown, ...field })),
    h("button.tm-button.tm-primary", action),
    more,
  );
}

/** @type {(text?: string | false) => Tree} */
export const alarm = (text) => h("p.tm-alarm", { role: "alert" }, text);
