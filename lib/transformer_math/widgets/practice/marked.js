// One question of a test that is over.
import { grade, markup } from "../exercise/asking.js";
import { h } from "../kit/dom.js";
import { markOf } from "./marking.js";
import * as run from "./run.js";

const SIGNS = { right: "✓", wrong: "✗", unknown: "?", blank: "–", unclear: "…" };

/**
 * A question, folded under its mark, with what the reader answered and how it is solved.
 * @type {(f: Live, data: Posed, posing: Posing, place: number,
 *   more: { below?: Child, instead?: Child, open?: boolean }) => Tree}
 */
export function marked(f, data, posing, place, { below, instead, open }) {
  const [{ id, answer }, mark] = [posing, markOf(data, posing)];
  const { mistake = "" } = grade(data, answer);
  const named = data.mistakes && Object.hasOwn(data.mistakes, mistake) && data.mistakes[mistake];
  return h(
    "details.tm-marked",
    { open, "data-mark": mark },
    h(
      "summary",
      { id: `${f.id}-${id}-title` },
      h("span.tm-mark-sign", { "aria-hidden": "true" }, SIGNS[mark]),
      h("span", `${place + 1}. ${run.titleOf(f, data)}`),
      h("span.tm-level", f.t(`run.mark.${mark}`)),
    ),
    run.prompt(f, data),
    data.options &&
      h(
        "ul.tm-offered",
        data.options.map(([, html]) => h("li", { html })),
      ),
    instead || [
      answer.trim() && h("p.tm-given", h("b", f.t("run.yours")), " ", run.spelt(f, data, answer)),
      named && h("div.tm-feedback.tm-bad", markup(named)),
      run.solution(f, data),
      below,
    ],
  );
}
