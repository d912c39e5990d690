// Estimates of the policy gradient, in the plane in which three entries add up to 0.
import { bareSlider, button, buttons, controls, slider } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { columns, figure, legend, panel, row } from "../kit/figure.js";
import { fixed, percent, tuple } from "../kit/format.js";
import { arrow, chart, dot, line, svg, text, trace } from "../kit/plot.js";
import { drag } from "../kit/pointer.js";
import { apply, clamp, inner, norm, range, sum, times } from "../maths/linear.js";
import { expected, oneDrawEstimates, tally, totalVariance } from "../maths/preferences.js";
import { uniforms } from "../maths/random.js";
import { besideTips } from "./beside.js";
import { reserved } from "./reserved.js";

/**
 * @typedef {Live<{ baseline: number, shift: number, draws: number, seed: number },
 *   { policy: Vector, rewards: Vector, batches: number }>} Baseline
 * @typedef {{ estimate: Vector, count: number, isDownhill: boolean }} Spot
 */

const ANSWERS = ["wrong", "vague", "right"];
/** Two perpendicular unit vectors of that plane, so lengths are true. */
const BASIS = [times(Math.SQRT1_2, [-1, 0, 1]), times(6 ** -0.5, [-1, 2, -1])];
/** How far the picture reaches to the left, and up, for each unit to the right. */
const [LEFT, UP] = [0.3, 0.52];

const rewardsOf = (/** @type {Baseline} */ f) => f.data.rewards.map((r) => r + f.s.shift);
const tenths = (/** @type {number} */ x) => Math.round(10 * x) / 10 + 0;
const meanReward = (/** @type {Baseline} */ f) => inner(f.data.policy, rewardsOf(f));
/** The highest baseline on offer, which is a little above the highest reward. */
const highest = (/** @type {number} */ shift) => tenths(shift + 3);
const variance = (/** @type {Baseline} */ f, b = f.s.baseline) =>
  totalVariance(f.data.policy, rewardsOf(f), b);
const figures = (/** @type {number} */ x) => (x < 100 ? x.toPrecision(3) : fixed(x, 0));

/**
 * Batches that drew the same answers give the same estimate, and share a spot.
 * @type {(f: Baseline, estimates: Matrix, truth: Vector) => Spot[]}
 */
function cloud(f, estimates, truth) {
  const { draws, seed } = f.s;
  const batches = f.keep("batches", [draws, seed], () => {
    const uniform = uniforms(1_000_003 * (seed + 1001));
    /** @type {Table<{ shares: Vector, count: number }>} */
    const found = {};
    for (const counts of range(f.data.batches).map(() => tally(f.data.policy, draws, uniform))) {
      (found[`${counts}`] ??= { shares: times(1 / draws, counts), count: 0 }).count++;
    }
    return Object.values(found);
  });
  return batches.map(({ shares, count }) => {
    const estimate = expected(shares, estimates);
    return { estimate, count, isDownhill: inner(estimate, truth) < -1e-9 };
  });
}

/** @type {(f: Baseline, estimates: Matrix, truth: Vector, spots: Spot[], width: number) => Tree} */
function arrows(f, estimates, truth, spots, width) {
  const tips = estimates.map((estimate) => apply(BASIS, estimate));
  const reach =
    1.1 * Math.max(1.85, ...tips.map(([x, y]) => Math.max(x, -x / LEFT, Math.abs(y) / UP)));
  const height = Math.round(((width - 58) * 2 * UP) / (1 + LEFT)) + 48;
  const plot = chart(width, height, {
    x: { domain: [-LEFT * reach, reach], label: f.t("across") },
    y: { domain: [-UP * reach, UP * reach], label: f.t("up") },
  });
  const at = (/** @type {Vector} */ [x, y]) => plot.at(x, y);
  const origin = at([0, 0]);
  const names = ANSWERS.map((name, n) => `${f.t(`answers.${name}`)} ${percent(f.data.policy[n])}`);
  const onwards = at(times((0.9 * reach) / norm(truth), apply(BASIS, truth)));
  const places = besideTips(plot, origin, tips.map(at), names, [onwards]);
  /** @type {(spot: Spot) => Tree} */
  const disc = ({ estimate, count, isDownhill }) =>
    dot(
      at(apply(BASIS, estimate)),
      1.4 * Math.sqrt(count),
      `tm-disc ${isDownhill ? "tm-bad" : "tm-arrow"}`,
    );
  return svg(
    width,
    height,
    { "aria-label": f.t("plane") },
    plot.axes,
    line(
      plot.y.pixels.map((y) => [origin[0], y]),
      "tm-axis",
    ),
    line([origin, onwards], "tm-arrow tm-thin tm-dotted"),
    h("g.tm-batches", spots.map(disc)),
    tips.map((tip, n) =>
      h(
        "g.tm-one-draw",
        { style: `--tm-share:${f.data.policy[n]}` },
        arrow(origin, at(tip), "tm-faint"),
      ),
    ),
    arrow(origin, at(apply(BASIS, truth)), "tm-arrow tm-thick"),
    dot(origin, 2, "tm-faint"),
    places.map((place, n) => text(place, names[n], "tm-name tm-small")),
  );
}

/** @type {(f: Baseline, width: number, height: number) => Tree} */
function valley(f, width, height) {
  const { baseline, shift } = f.s;
  const domain = [f.limits.baseline.min, Math.max(highest(shift), baseline)];
  const top = Math.max(...domain.map((b) => variance(f, b)));
  const { x, y, at, axes } = chart(width, height, {
    x: { domain, label: f.t("baseline") },
    y: { domain: [0, 1.05 * top], label: f.t("variance") },
  });
  const scrub = drag((left) =>
    f.set({ baseline: tenths(clamp(x.invert(left), domain[0], highest(shift))) }),
  );
  const middle = x(meanReward(f));
  return svg(
    width,
    height,
    { "aria-label": f.t("valley"), class: "tm-scrub", ...scrub },
    axes,
    line(
      [
        [middle, y(0)],
        [middle, 28],
      ],
      "tm-reward tm-dashed",
    ),
    text([Math.min(middle, width - 42), 17], f.t("mean"), "tm-name tm-small"),
    line(
      trace(domain, (b) => at(b, variance(f, b))),
      "tm-ink",
    ),
    dot(at(baseline, variance(f)), 6.5, "tm-ink tm-ringed"),
  );
}

/** @type {(f: Baseline) => Child} */
function settings(f) {
  const { baseline, shift, seed } = f.s;
  const format = (/** @type {number} */ x) => fixed(x, 1);
  return [
    controls(
      bareSlider({
        label: f.t("baseline"),
        text: format(baseline),
        value: baseline,
        min: f.limits.baseline.min,
        max: Math.max(highest(shift), baseline),
        step: 0.1,
        change: (b) => f.set({ baseline: b }),
      }),
      slider(f, "shift", {
        step: 0.5,
        format,
        change: (c) => f.set({ shift: c, baseline: Math.min(baseline, highest(c)) }),
      }),
      slider(f, "draws"),
    ),
    buttons(
      null,
      button(f.t("to-mean"), () => f.set({ baseline: tenths(meanReward(f)) })),
      button(f.t("again"), () => f.set({ seed: (seed + 1) % (f.limits.seed.max + 1) })),
    ),
  ];
}

/** @param {Baseline} f */
function view(f) {
  const [left, right] = columns(f, [4, 3], 230);
  const estimates = oneDrawEstimates(f.data.policy, rewardsOf(f), f.s.baseline);
  const truth = expected(f.data.policy, estimates);
  const spots = cloud(f, estimates, truth);
  const downhill = sum(spots.map(({ count, isDownhill }) => (isDownhill ? count : 0)));
  const numbers = {
    truth: tuple(truth),
    variance: figures(variance(f)),
    downhill,
    batches: f.data.batches,
  };
  const wide = Math.min(left, 440);
  return [
    settings(f),
    row(
      panel(left, f.t("plane"), arrows(f, estimates, truth, spots, wide)),
      panel(
        right,
        f.t("valley"),
        valley(f, right, left === right ? 160 : Math.round(0.8 * wide) + 2),
      ),
    ),
    legend(
      ["tm-arrow", f.t("key.truth")],
      ["tm-faint", f.t("key.one")],
      ["tm-arrow tm-spot tm-disc", f.t("key.batch")],
      ["tm-bad tm-spot tm-disc", f.t("key.downhill")],
    ),
    reserved(f.width, 125, f.t("result", numbers)),
  ];
}

export default figure(view);
