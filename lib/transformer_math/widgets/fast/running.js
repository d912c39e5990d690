// An online softmax: one query meets its keys a tile at a time.
import { choice, controls, presets, upTo } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { columns, figure, panel, readout, row } from "../kit/figure.js";
import { fixed, short } from "../kit/format.js";
import { box, chart, line, svg, text } from "../kit/plot.js";
import { knob } from "../kit/knob.js";
import { absorb } from "../maths/fast.js";
import { clamp, inner, range, replaced } from "../maths/linear.js";
import { softmax } from "../maths/probability.js";

const HEIGHT = 210;

export default figure((f) => {
  const [{ scores, size }, { values }] = [f.s, f.data];
  const tiles = scores.length / size;
  const done = Math.min(f.s.done, tiles);
  const states = [{ top: -Infinity, total: 0, mixed: 0 }];
  for (const tile of range(done)) {
    const part = (all) => all.slice(tile * size, (tile + 1) * size);
    states.push(absorb(states.at(-1), part(scores), part(values)));
  }
  const [now, from, to] = [states.at(-1), (done - 1) * size, done * size];

  const [width] = columns(f, [1, 1], 290);
  const { min, max } = f.limits.scores;
  const x = { domain: [-0.5, 7.5], ticks: range(8), format: (j) => values[j], label: f.t("keys") };
  const upper = chart(width, HEIGHT, { x, y: { domain: [min, max], label: f.t("score") } });
  const lower = chart(width, HEIGHT, { x, y: { domain: [0, 1], label: f.t("power") } });
  const window = (plot) => {
    const [bottom, top] = plot.y.pixels;
    const wide = plot.x(size) - plot.x(0);
    return box([plot.x(from - 0.5), top], wide, bottom - top, "tm-key", { "fill-opacity": 0.12 });
  };
  function handle(score, j) {
    const put = (to) =>
      f.set({ scores: replaced(f.s.scores, j, clamp(Math.round(2 * to) / 2, min, max)) });
    return knob(upper.at(j, score), {
      label: f.t("handle", { j, score: short(score) }),
      kind: j < to ? "tm-key" : "tm-faint",
      to: (_, y) => put(upper.y.invert(y)),
      step: (right, down) => put(score + (right - down) / 2),
    });
  }
  function bar(j) {
    const [power, half] = [Math.exp(scores[j] - now.top), (lower.x(1) - lower.x(0)) * 0.3];
    const [middle, top] = lower.at(j, power);
    const kind = j < from ? "tm-weight tm-wash" : "tm-weight";
    return box([middle - half, top], 2 * half, lower.y(0) - top, kind);
  }
  const entry = ({ top, shrink, total, mixed }, n) =>
    h(
      "tr",
      { class: n === done - 1 && "tm-chosen" },
      h("th", { scope: "row" }, n + 1),
      [short(top), ...[shrink, total, mixed, mixed / total].map((a) => fixed(a, 3))].map((cell) =>
        h("td", cell),
      ),
    );
  const heading = (key) => h("th", { scope: "col" }, f.t(key));
  const exact = fixed(inner(softmax(scores), values), 3);
  return [
    controls(
      upTo(f, "done", tiles, { least: 1 }),
      choice(f, "size", { label: String }),
      presets(f),
    ),
    row(
      panel(
        width,
        null,
        h(
          "div.tm-layers",
          svg(
            width,
            HEIGHT,
            { "aria-label": f.t("score") },
            upper.axes,
            window(upper),
            line([upper.at(-0.5, now.top), upper.at(to - 0.5, now.top)], "tm-ink tm-dashed"),
            text([upper.x(-0.4), upper.y(now.top) - 9], f.t("top"), "tm-name tm-small", "start"),
          ),
          scores.map(handle),
        ),
      ),
      panel(
        width,
        null,
        svg(
          width,
          HEIGHT,
          { "aria-label": f.t("power") },
          lower.axes,
          window(lower),
          range(to).map(bar),
        ),
      ),
    ),
    h(
      "table.tm-ledger",
      h("thead", h("tr", ["tile", "top", "shrink", "total", "mixed", "output"].map(heading))),
      h("tbody", states.slice(1).map(entry)),
    ),
    readout(
      f.t(done < tiles ? "so-far" : "finished", {
        seen: to,
        output: fixed(now.mixed / now.total, 3),
        exact,
      }),
    ),
  ];
});
