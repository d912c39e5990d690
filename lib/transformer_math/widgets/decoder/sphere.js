// The space of rows of three, with the sphere that a norm sends them to. It stands with (1, 1, 1)
// upright, so the plane where entries add up to 0 is level.
import { h } from "../kit/dom.js";
import { subscript } from "../kit/format.js";
import { beads, dot, line, lines, shape, text, trace } from "../kit/plot.js";
import { camera } from "../kit/space.js";
import { add, apply, clamp, inner, norm, range, replaced, times } from "../maths/linear.js";
import { combine } from "../maths/vectors.js";

/**
 * `at` gives a row's pixels, and `isNear` says whether it is on the reader's side of the origin.
 * @typedef {{ size: number, unit: number, at(row: Vector): Vector,
 *   isNear(row: Vector): boolean }} Scene
 */

const { PI, cos, sin, sqrt } = Math;
export const RADIUS = sqrt(3);
/** The picture's own axes, as rows: two within the plane, and then the upright one. */
const UPRIGHT = [
  [-1, 0, 1],
  [1, -2, 1],
  [1, 1, 1],
].map((axis) => times(1 / norm(axis), axis));
export const ORIGIN = [0, 0, 0];
const [PLANE, REACH, EDGE] = [3.5, 3.75, 12];

/**
 * The row at some `radius`, `around` the upright axis and at an angle `up` from the plane.
 * @type {(radius: number, around: number, up?: number) => Vector}
 */
export const placed = (radius, around, up = 0) =>
  times(radius, combine([cos(up) * cos(around), cos(up) * sin(around), sin(up)], UPRIGHT));

/** @type {(f: Live, size: number) => Scene} */
export function sceneOf(f, size) {
  const unit = size / (2 * REACH);
  const project = camera(f, size, unit, [0, 0, 0.35]);
  return {
    size,
    unit,
    at: (row) => project(apply(UPRIGHT, row)),
    isNear: (row) => inner(apply(UPRIGHT, row), project.toward) >= -1e-9,
  };
}

/**
 * A curve on the sphere, which is paler where it runs behind.
 * @type {(scene: Scene, points: Matrix, kind: string) => Child}
 */
export function onSphere({ at, isNear }, points, kind) {
  /** @type {{ near: boolean, pixels: Matrix }[]} */
  const runs = [];
  points.slice(1).forEach((point, n) => {
    const near = isNear(add(point, points[n]));
    if (runs.at(-1)?.near !== near) runs.push({ near, pixels: [at(points[n])] });
    runs[runs.length - 1].pixels.push(at(point));
  });
  const side = (/** @type {boolean} */ near) =>
    runs.filter((run) => run.near === near).map((run) => run.pixels);
  return [lines(side(false), `${kind} tm-far`), lines(side(true), kind)];
}

/**
 * The axes, the plane where entries add up to 0, the sphere, and the circle where those meet.
 * `ones` names the upright line.
 * @type {(scene: Scene, ones: string) => Tree}
 */
export function backdrop(scene, ones) {
  const { at, size, unit } = scene;
  const [x, y] = at([2, 2, 2]);
  /** @type {(radius: number, up?: number) => Matrix} */
  const ring = (radius, up) => trace([0, 2 * PI], (around) => placed(radius, around, up), 72);
  const axes = range(3).map((j) => {
    const out = (/** @type {number} */ length) => at(replaced(ORIGIN, j, length));
    return [
      line([out(0), out(3.1)], "tm-axis"),
      text(out(3.35), `x${subscript(j)}`, "tm-tick"),
    ];
  });
  return h(
    "g",
    shape(ring(PLANE).map(at), "tm-sheet"),
    dot(at(ORIGIN), RADIUS * unit, "tm-ball"),
    [-2, -1, 1, 2].map((n) => onSphere(scene, ring(RADIUS, (n * PI) / 6), "tm-faint tm-hair")),
    line([at([-1.5, -1.5, -1.5]), at([2, 2, 2])], "tm-axis tm-dashed"),
    text([clamp(x, 48, size - 48), Math.max(y - 9, 8)], ones, "tm-tick"),
    axes,
    onSphere(scene, ring(RADIUS), "tm-ruler"),
  );
}

/**
 * Many points on the sphere, which are paler behind it.
 * @type {(scene: Scene, points: Matrix, kind: string) => Child}
 */
export const scattered = ({ at, isNear }, points, kind) => [
  beads(points.filter((point) => !isNear(point)).map(at), `${kind} tm-far`),
  beads(points.filter(isNear).map(at), kind),
];

/**
 * Where a row is drawn, or, if that is beyond the picture, where its line from the origin leaves.
 * @type {(scene: Scene, row: Vector) => Vector}
 */
export function inView({ at, size }, row) {
  const [origin, tip] = [at(ORIGIN), at(row)];
  const fitting = tip.map((pixel, j) => {
    const edge = clamp(pixel, EDGE, size - EDGE);
    return edge === pixel ? 1 : (edge - origin[j]) / (pixel - origin[j]);
  });
  return at(times(Math.min(...fitting), row));
}
