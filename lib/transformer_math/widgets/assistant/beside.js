// Where the names of some arrows from one origin can stand, clear of the arrows and of each other.
import { add, argmin, clamp, distance, range, subtract, sum, times } from "../maths/linear.js";

/** @typedef {{ middle: Vector, half: Vector }} Label */

const AROUND = range(16).map((n) => [Math.cos((n * Math.PI) / 8), Math.sin((n * Math.PI) / 8)]);
const GAPS = [4, 12, 24, 40];

/** Half the width and the height of a small name, with a margin. Hangul is wider than the rest. */
const halfSize = (/** @type {string} */ name) => [
  sum([...name].map((letter) => (/[가-힣]/.test(letter) ? 6 : 3.7))) + 2,
  10,
];

/** @type {(a: Label, b: Label) => boolean} */
const overlap = (a, b) =>
  [0, 1].every((k) => Math.abs(a.middle[k] - b.middle[k]) < a.half[k] + b.half[k]);

/**
 * The middle of each tip's name: the nearest place in the chart that covers nothing, or else the
 * least. The `unnamed` tips are those of further lines.
 * @type {(plot: Chart, origin: Vector, tips: Matrix, names: string[], unnamed: Matrix) => Matrix}
 */
export function besideTips({ x, y }, origin, tips, names, unnamed) {
  /** @type {Label[]} */
  const taken = [...tips, ...unnamed].flatMap((tip) =>
    range(41).map((n) => ({
      middle: add(origin, times(n / 40, subtract(tip, origin))),
      half: [2, 2],
    })),
  );
  return tips.map((tip, n) => {
    const half = halfSize(names[n]);
    const candidates = GAPS.flatMap((gap) =>
      AROUND.map(([across, down]) => [
        clamp(tip[0] + across * (half[0] + gap), x.pixels[0] + half[0], x.pixels[1] - half[0]),
        clamp(tip[1] + down * (half[1] + gap), y.pixels[1] + half[1], y.pixels[0] - half[1]),
      ]),
    );
    const cost = (/** @type {Vector} */ middle) => {
      const covered = taken.filter((other) => overlap({ middle, half }, other));
      const away = [0, 1].map((k) => Math.max(0, Math.abs(middle[k] - tip[k]) - half[k]));
      const inward = -0.1 * distance(middle, origin);
      return 100 * sum(covered.map((other) => other.half[1])) + Math.hypot(...away) + inward;
    };
    const middle = candidates[argmin(candidates.map(cost))];
    taken.push({ middle, half });
    return middle;
  });
}
