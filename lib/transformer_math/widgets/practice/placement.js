// The home page's test, which says where to start. It answers none of the book's exercises.
import { grade } from "../exercise/asking.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { change, recordOf } from "./keeping.js";
import { climbed } from "./ladder.js";
import { marked } from "./marked.js";
import * as run from "./run.js";
import { paperIn, withPaper } from "./stored.js";
import { supplied } from "./supplies.js";

const NAME = "placement";

/**
 * @typedef {{ chapter: number, href: string, heading: string, why: string, starts: number[] }} Skim
 * @typedef {{ page: string, title: string, recap: string, subject: string }} About
 * @typedef {Live<unknown, { rungs: Rung[], skims: Skim[], chapters: Table<About>,
 *   detour: { chapter: number, before: number } }>} Page
 */

/** @type {(f: Page, questions: Posing[]) => void} */
function keep(f, questions) {
  change(f, (record) => withPaper(record, NAME, { questions }, Date.now()));
  run.turn(f, { entered: "", result: {} });
}

/** @type {(f: Page, data: Rung["questions"][0], given: Posing[], passed: number[]) => Child} */
function asking(f, data, given, passed) {
  const { entered = "", result = {} } = f.local;
  /** @type {(answer: string) => void} */
  const give = (answer) => keep(f, [...given, { id: data.id, seed: 0, answer, unknown: !answer }]);
  /** @type {(text: string) => void} */
  function onsubmit(text) {
    const { ask } = grade(data, text);
    if (ask) f.note({ entered: text, result: { ask } });
    else give(text);
  }
  const ondraft = (/** @type {string} */ text) => f.note({ entered: text, result: {} });
  const states = f.data.rungs.map((_, i) => ["past", "now", ""][Math.sign(i - passed.length) + 1]);
  return [
    run.steps(states),
    run.heading(f, f.t("placement.place", { place: given.length + 1 }), data.title),
    run.prompt(f, data),
    run.form(f, data, "", { entered, ondraft, onsubmit, label: f.t("run.next") }),
    run.verdictOn(f, data, result, entered),
    run.actions(
      button(f.t("run.unknown"), () => give("")),
      given.length > 0 && button(f.t("placement.back"), () => keep(f, given.slice(0, -1))),
    ),
    !given.length && h("p.tm-note", f.t("placement.how")),
  ];
}

/** @type {(f: Page, found: ReturnType<typeof climbed>) => Child} */
function advice(f, { start, passed, shaky }) {
  const { chapters, skims, detour } = f.data;
  // Chapter 3 is new to nearly everyone, so it has no questions. It is read before what needs it.
  const isByDetour = start === undefined || start === detour.before;
  const first = isByDetour ? detour.chapter : start;
  const { page, title } = chapters[first];
  /** @type {(href: string, label: string, why: string) => Tree} */
  const item = (href, label, why) => h("li", h("a", { href }, label), h("span.tm-quiet", why));
  const toSkim = [
    ...skims
      .filter(({ starts }) => starts.includes(start ?? 0))
      .map((x) => ({
        ...x,
        label: f.t("run.section", { chapter: x.chapter, heading: x.heading }),
      })),
    ...shaky.map((chapter) => ({
      chapter,
      href: `${chapters[chapter].page}#recap`,
      label: f.t("run.section", { chapter, heading: chapters[chapter].recap }),
      why: f.t("placement.shaky", { subject: chapters[chapter].subject }),
    })),
  ].sort((a, b) => a.chapter - b.chapter);
  const subjects = {
    known: chapters[passed.at(-1) ?? first].subject,
    subject: chapters[start ?? first].subject,
  };
  const why = start === undefined ? "all" : passed.length ? "some" : "none";
  const isAhead = start === undefined || start > detour.chapter;
  const turning =
    start === undefined ? "only" : isByDetour ? "now" : start < detour.before ? "later" : "optional";
  return [
    run.heading(f, f.t("placement.result"), f.t("placement.start", { chapter: first, title })),
    h("p", f.t(`placement.why.${why}`, subjects)),
    isAhead && h("p", f.t(`placement.detour.${turning}`)),
    toSkim.length > 0 &&
      run.listed(
        f.t("placement.skim"),
        toSkim.map(({ href, label, why }) => item(href, label, why)),
      ),
    run.actions(
      h("a.tm-button.tm-primary", { href: page }, f.t("placement.open", { chapter: first })),
      button(f.t("placement.again"), () => keep(f, [])),
      why !== "none" && h("a", { href: "routes.html" }, f.t("placement.routes")),
    ),
  ];
}

const view = live("tm-practice", (/** @type {Page} */ f) => {
  const all = new Map(f.data.rungs.flatMap(({ questions }) => questions.map((x) => [x.id, x])));
  const given = paperIn(recordOf(f), NAME, (id) => all.has(id))?.questions ?? [];
  const dataOf = (/** @type {string} */ id) => /** @type {Posed} */ (all.get(id));
  const verdicts = new Map(given.map((x) => [x.id, grade(dataOf(x.id), x.answer).verdict]));
  const found = climbed(f.data.rungs, (id) =>
    verdicts.has(id) ? verdicts.get(id) === "right" : undefined,
  );
  if (found.next) return h("div", asking(f, found.next, given, found.passed));
  const answers = given.map((posing, place) => marked(f, dataOf(posing.id), posing, place, {}));
  return h(
    "div",
    advice(f, found),
    h("div.tm-topics", run.subheading(f.t("run.answers")), answers),
  );
});

/**
 * Its words and questions come in a file, so that the home page need not carry them.
 * @type {Mount}
 */
export default function mount({ model, root }) {
  let stop = () => {};
  const ready = supplied(NAME).then((fixed) => {
    model.set("_fixed", fixed);
    stop = view({ model, root });
  });
  Object.assign(root, { ready });
  return () => stop();
}
