// The result of a part's test: the score, what to read again, and each question with its solution.
import { grade } from "../exercise/asking.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { change } from "./keeping.js";
import { marked } from "./marked.js";
import { markOf } from "./marking.js";
import { mended } from "./papers.js";
import * as run from "./run.js";

/** The share of right answers with which a reader is told to go on. */
const SOUND = 0.8;

/**
 * @typedef {import("./test.js").Page} Page
 * @typedef {import("./papers.js").Asked} Asked
 */

/**
 * An answer that was close, or could not be read, gets the question that its box would ask.
 * @type {(f: Page, asked: Asked, posing: Posing) => Child}
 */
function mending(f, asked, { id, answer }) {
  const [data, name] = [asked[id], `${f.id}-${id}`];
  const { entered = answer, tried = answer } = f.local[name] ?? {};
  /** @type {(text?: string) => void} */
  function settle(text) {
    f.note({ [name]: { entered: text, tried: text } });
    if (text !== undefined && !grade(data, text).verdict) return;
    change(f, (record) => mended(record, f.data, asked, id, text, Date.now()));
    queueMicrotask(() => run.focusOn(f, `[id="${name}-title"]`));
  }
  const ondraft = (/** @type {string} */ text) => f.note({ [name]: { entered: text, tried } });
  return [
    run.form(f, data, name, { entered, name, ondraft, onsubmit: settle }),
    run.verdictOn(f, data, grade(data, tried), tried),
    run.actions(button(f.t("run.unknown"), () => settle())),
  ];
}

/** @type {(f: Page, paper: Paper, asked: Asked, again: () => void) => Child} */
export function result(f, paper, asked, again) {
  const marks = new Map(paper.questions.map((x) => [x.id, markOf(asked[x.id], x)]));
  const inOrder = f.data.questions.filter(({ id }) => marks.has(id));
  /** @type {(...wanted: string[]) => Indexed[]} */
  const having = (...wanted) => inOrder.filter(({ id }) => wanted.includes(`${marks.get(id)}`));
  const [right, missed] = [having("right"), having("wrong", "unknown", "blank")];
  const unclear = paper.questions.flatMap(({ id }, i) =>
    marks.get(id) === "unclear" ? i + 1 : [],
  );
  const isSound = right.length >= SOUND * (right.length + missed.length);
  /** @type {(chapter: number) => Tree} */
  function row(chapter) {
    const [own, got] = [inOrder, right].map((all) => all.filter((x) => x.chapter === chapter));
    return h(
      "li",
      h("span", f.t("run.chapter", { chapter })),
      run.steps(own.map((_, i) => (i < got.length ? "right" : ""))),
      h("span", f.t("test.share", { right: got.length, count: own.length })),
    );
  }
  /** @type {(posing: Posing, place: number) => Tree} */
  function item(posing, place) {
    const mark = marks.get(posing.id);
    const indexed = /** @type {Indexed} */ (inOrder.find(({ id }) => id === posing.id));
    return marked(f, asked[posing.id], posing, place, {
      below: h("p.tm-taught", f.t("run.taught-in"), " ", run.sectionLink(f, indexed)),
      instead: mark === "unclear" && mending(f, asked, posing),
      open: mark === "unclear" || mark === "wrong" || `${f.id}-${posing.id}` in f.local,
    });
  }
  return [
    run.heading(
      f,
      f.t("test.result", { date: run.dateOf(Date.parse(paper.at), { year: "numeric" }) }),
      h("span.tm-score", f.t("test.score", { right: right.length, count: marks.size })),
    ),
    unclear.length
      ? h(
          "p.tm-readout",
          run.counted(f, "test.unclear", unclear.length, { places: unclear.join(", ") }),
        )
      : h("p", f.t(`test.${missed.length ? (isSound ? "sound" : "shaky") : "perfect"}`)),
    h("ul.tm-by-chapter", [...new Set(inOrder.map(({ chapter }) => chapter))].map(row)),
    run.toReadAgain(f, missed),
    run.actions(
      button(f.t("test.again"), again),
      having("wrong", "unknown").length > 0 && h("a", { href: "review.html" }, f.t("test.review")),
    ),
    h("div.tm-topics", run.subheading(f.t("run.answers")), paper.questions.map(item)),
  ];
}
