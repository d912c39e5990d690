// The test at the end of a part: any order, no hints, and no verdict until it is handed in.
import { feedback } from "../exercise/asking.js";
import { question } from "../exercise/bank.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { change, recordOf, unsaved } from "./keeping.js";
import { doubtAbout } from "./marking.js";
import { begun, edited, handedIn, papers, withAnswer } from "./papers.js";
import { result } from "./result.js";
import * as run from "./run.js";

/**
 * @typedef {Live<unknown, import("./papers.js").Part>} Page
 * @typedef {import("./papers.js").Asked} Asked
 */

/** @type {(f: Page, edit: (paper: Paper) => Partial<Paper>) => void} */
const edit = (f, edit) => change(f, (record) => edited(record, f.data, edit, Date.now()));

/** @type {(f: Page) => void} */
function begin(f) {
  change(f, (record) => begun(record, f.data, Date.now()));
  f.note({ closing: false, arriving: true });
}

/**
 * Past the last question is the page on which the test is handed in.
 * @type {(f: Page, paper: Paper, place: number) => void}
 */
function goTo(f, paper, place) {
  const closing = place === paper.questions.length;
  if (!closing) edit(f, (paper) => ({ ...paper, place }));
  run.turn(f, { closing, typing: false });
}

/** @type {(data: Posed, posing: Posing) => "answered" | "doubtful" | "unknown" | "blank"} */
function stateOf(data, { answer, unknown }) {
  if (!answer.trim()) return unknown ? "unknown" : "blank";
  return [undefined, "short"].includes(doubtAbout(data, answer)) ? "answered" : "doubtful";
}

/** @type {(f: Page, paper: Paper, asked: Asked) => Tree} */
function overview(f, paper, asked) {
  const all = paper.questions.map((posing, place) => {
    const state = stateOf(asked[posing.id], posing);
    return button(place + 1, () => goTo(f, paper, place), {
      "data-state": state,
      "aria-label": f.t(`test.state.${state}`, { place: place + 1 }),
      "aria-current": place === paper.place && !f.local.closing && "step",
    });
  });
  return h("nav.tm-overview", { "aria-label": f.t("test.questions") }, all);
}

/** @type {(f: Page, paper: Paper, asked: Asked) => Child} */
function onScreen(f, paper, asked) {
  const { place, questions } = paper;
  const { id, answer, unknown } = questions[place];
  const data = asked[id];
  const doubt = f.local.typing ? undefined : doubtAbout(data, answer);
  /** @type {(text?: string) => void} */
  const put = (text) => edit(f, (paper) => withAnswer(paper, id, text));
  /** The first press stops to show a doubt, and the second goes on whatever it is. */
  function next() {
    const isNew = f.local.typing && doubtAbout(data, answer);
    if (isNew) f.note({ typing: false });
    else goTo(f, paper, place + 1);
  }
  /** @type {(text: string) => void} */
  function ondraft(text) {
    put(text);
    f.note({ typing: true });
  }
  function pass() {
    put();
    goTo(f, paper, place + 1);
  }
  const { chapter } = /** @type {Indexed} */ (f.data.questions.find((x) => x.id === id));
  return [
    run.heading(
      f,
      null, // an exercise's title is often a hint
      f.t("run.place", { place: place + 1, count: questions.length }),
      f.t("run.chapter", { chapter }),
    ),
    run.prompt(f, data),
    run.form(f, data, paper.begun + id, { entered: answer, ondraft, onsubmit: next, label: false }),
    doubt === "short"
      ? h("div.tm-feedback.tm-faint", { role: "status" }, f.t("test.short"))
      : feedback(f, data, { ask: doubt }, { typed: answer }),
    run.actions(
      run.primary(f.t(answer.trim() || unknown ? "run.next" : "test.skip"), next),
      button(f.t("run.unknown"), pass, { "aria-pressed": String(Boolean(unknown)) }),
      button(f.t("test.finish"), () => goTo(f, paper, questions.length), { class: "tm-apart" }),
    ),
  ];
}

/** @type {(f: Page, paper: Paper, asked: Asked) => Child} */
function closing(f, paper, asked) {
  const states = paper.questions.map((posing) => stateOf(asked[posing.id], posing));
  /** @type {(state: string) => Child} */
  function warning(state) {
    const places = states.flatMap((each, place) => (each === state ? place + 1 : []));
    return places.length > 0 && h("p", f.t(`test.${state}`, { places: places.join(", ") }));
  }
  function handIn() {
    change(f, (record) => handedIn(record, f.data, asked, Date.now()));
    run.turn(f, { closing: false });
  }
  function discard() {
    edit(f, () => ({}));
    run.turn(f, { closing: false });
  }
  const unsettled = states.findIndex((state) => state === "blank" || state === "doubtful");
  const isEmpty = states.every((state) => state === "blank");
  return [
    run.heading(f, null, f.t(isEmpty ? "test.empty" : "test.ready")),
    !isEmpty && [warning("blank"), warning("doubtful"), h("p", f.t("test.final"))],
    run.actions(
      isEmpty ? button(f.t("test.discard"), discard) : run.primary(f.t("test.hand-in"), handIn),
      button(f.t("test.back"), () => goTo(f, paper, unsettled < 0 ? paper.place : unsettled)),
    ),
  ];
}

/** @type {(f: Page) => Child} */
function invitation(f) {
  const chapters = f.data.questions.map(({ chapter }) => chapter);
  const range = { first: Math.min(...chapters), last: Math.max(...chapters) };
  return [
    run.heading(f, f.t("test.chapters", range), f.t("test.length")),
    h("p", f.t("test.how")),
    run.actions(run.primary(f.t("test.start"), () => begin(f))),
  ];
}

/** @type {(f: Page) => Child} */
function view(f) {
  const { open, last } = papers(recordOf(f), f.data);
  const paper = open ?? last;
  if (!paper) return invitation(f);
  const wanted = paper.questions.map(({ id, seed }) => ({ id, seed }));
  const { loaded: asked, instead } = run.awaited(f, wanted, async () => {
    const all = await Promise.all(wanted.map(({ id, seed }) => question(id, seed)));
    return Object.fromEntries(all.map((data, i) => [wanted[i].id, data]));
  });
  if (!asked) return instead;
  if (f.local.arriving) run.turn(f, { arriving: false });
  if (!open) return result(f, paper, asked, () => begin(f));
  return [overview(f, open, asked), (f.local.closing ? closing : onScreen)(f, open, asked)];
}

export default live("tm-practice", (f) => [h("div", view(f)), unsaved(f)]);
