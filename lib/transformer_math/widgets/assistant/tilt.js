// A reference policy, tilted by reward, and what each price of KL buys.
import { controls, entrySlider, presets, slider } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { columns, figure, legend, panel, row } from "../kit/figure.js";
import { fixed, short } from "../kit/format.js";
import { knob } from "../kit/knob.js";
import { box, chart, dot, line, shape, svg, text, trace } from "../kit/plot.js";
import { drag } from "../kit/pointer.js";
import { within } from "../kit/within.js";
import { kl } from "../maths/learning.js";
import { argmin, clamp, distance, inner, range } from "../maths/linear.js";
import { tilt } from "../maths/preferences.js";
import { reserved } from "./reserved.js";

/** @typedef {Live<{ reference: Vector, rewards: Vector, beta: number }>} Tilt */

const ANSWERS = ["wrong", "vague", "right"];
const BETAS = [0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 20];

const heightFor = (/** @type {Tilt} */ f) => (f.width < 500 ? 200 : 260);

/**
 * Shares in whole hundredths, with one of them changed. The other two keep their proportion.
 * @type {(shares: Vector, n: number, wanted: number) => Vector}
 */
function withShare(shares, n, wanted) {
  const own = clamp(Math.round(100 * wanted), 0, 100);
  const [a, b] = range(3).filter((k) => k !== n);
  const both = shares[a] + shares[b];
  const first = Math.round((100 - own) * (both ? shares[a] / both : 0.5));
  return range(3).map((k) => (k === n ? own : k === a ? first : 100 - own - first) / 100);
}

/**
 * The KL and the mean reward of the best policy at some price.
 * @type {(f: Tilt, beta: number) => Vector}
 */
function bargain({ s: { reference, rewards } }, beta) {
  const policy = tilt(reference, rewards, beta);
  return [Math.max(0, kl(policy, reference)), inner(policy, rewards)];
}

/** @type {(f: Tilt, width: number) => Tree} */
function policies(f, width) {
  const { reference, rewards, beta } = f.s;
  const { x, y, at, axes } = chart(width, heightFor(f), {
    x: {
      domain: [-0.5, 2.5],
      label: f.t("answer"),
      ticks: range(3),
      format: (n) => f.t(`answers.${ANSWERS[n]}`),
    },
    y: { domain: [-0.04, 1.1], label: f.t("probability"), ticks: [0, 0.25, 0.5, 0.75, 1] },
  });
  const wide = 0.4 * (x(1) - x(0));
  /** @type {(middle: number, p: number, kind: string, label: Child) => Child} */
  const bar = (middle, p, kind, label) => [
    box([x(middle) - wide / 2, y(p)], wide, y(0) - y(p), kind),
    label,
  ];
  const marks = tilt(reference, rewards, beta).map((p, n) => [
    bar(
      n - 0.21,
      reference[n],
      "tm-faint tm-before",
      text([x(n - 0.21), y(reference[n]) - 20], short(reference[n]), "tm-tick"),
    ),
    bar(
      n + 0.21,
      p,
      "tm-weight",
      text([x(n + 0.21), y(p) - 10], fixed(p, 3), "tm-name tm-small tm-weight"),
    ),
  ]);
  const handles = reference.map((p, n) => {
    const change = (/** @type {number} */ q) => f.set({ reference: withShare(reference, n, q) });
    return knob(at(n - 0.21, p), {
      label: `${f.t("key.reference")}, ${f.t(`answers.${ANSWERS[n]}`)}: ${short(p)}. ${f.t("move-keys")}`,
      kind: "tm-ink",
      to: (_, down) => change(y.invert(down)),
      step: (right, down) => change(p + (right - down) / 100),
    });
  });
  const picture = svg(width, heightFor(f), { "aria-label": f.t("policies") }, axes, marks);
  return h("div.tm-layers", picture, handles);
}

/** @type {(f: Tilt, width: number) => Tree} */
function frontier(f, width) {
  const { reference, rewards, beta } = f.s;
  const curve = f.keep("curve", [reference, rewards], () =>
    trace([2.5, -2.2], (power) => bargain(f, 10 ** power), 94),
  );
  const [furthest, best] = curve[curve.length - 1];
  const [right, top] = [Math.max(2, Math.ceil(furthest + 0.1)), Math.max(2, ...rewards) * 1.25];
  const plot = chart(width, heightFor(f), {
    x: { domain: [0, right], label: f.t("kl") },
    y: { domain: [0, top], label: f.t("mean") },
  });
  const { at } = plot;
  const [spent, won] = bargain(f, beta);
  const points = curve.map(([a, b]) => at(a, b));
  const scrub = drag((x, y) => {
    const gaps = BETAS.map((each) => {
      const [a, b] = bargain(f, each);
      return distance(at(a, b), [x, y]);
    });
    f.set({ beta: BETAS[argmin(gaps)] });
  });
  const ceiling = plot.y.invert(plot.y(top) + 22); // the tangent stops short of the words up there
  const reach = Math.min(right, spent + (ceiling - won) / beta);
  const tangent = [0, reach].map((a) => at(a, won + beta * (a - spent)));
  return svg(
    width,
    heightFor(f),
    { "aria-label": f.t("frontier"), class: "tm-scrub", ...scrub },
    plot.axes,
    shape([...points, at(right, best), at(right, top), at(0, top)], "tm-faint"),
    text([plot.x(0) + 8, plot.y(top) + 12], f.t("impossible"), "tm-quiet", "start"),
    within(plot, line(tangent, "tm-ruler tm-dashed")),
    line(points, "tm-reward tm-thick"),
    dot(at(0, inner(reference, rewards)), 5, "tm-faint tm-ringed"),
    dot(at(spent, won), 7, "tm-weight tm-ringed"),
  );
}

/** @type {(f: Tilt) => string} */
function result(f) {
  const { reference, rewards, beta } = f.s;
  const [spent, won] = bargain(f, beta);
  const numbers = { before: fixed(inner(reference, rewards)), after: fixed(won), kl: fixed(spent) };
  const never = reference.includes(0) ? ` ${f.t("stays")}` : "";
  return f.t("result", numbers) + never;
}

/** @param {Tilt} f */
function view(f) {
  const [left, right] = columns(f, [1, 1], 280);
  const rewards = ANSWERS.map((name, n) =>
    entrySlider(f, "rewards", n, { label: f.t(`answers.${name}`), step: 0.1 }),
  );
  return [
    controls(slider(f, "beta", { stops: BETAS, format: short, kind: "tm-ruler" }), presets(f)),
    row(
      panel(
        left,
        f.t("policies"),
        policies(f, left),
        legend(
          ["tm-faint tm-swatch tm-before", f.t("key.reference")],
          ["tm-weight tm-swatch", f.t("key.policy")],
        ),
      ),
      panel(
        right,
        f.t("frontier"),
        frontier(f, right),
        legend(["tm-reward", f.t("key.curve")], ["tm-ruler tm-dashed", f.t("key.slope")]),
      ),
    ),
    h(
      "div.tm-threes",
      { role: "group", "aria-label": f.t("rewards") },
      h("span.tm-label", f.t("rewards")),
      controls(rewards),
    ),
    reserved(f.width, 88, result(f)),
  ];
}

export default figure(view);
