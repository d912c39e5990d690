// LayerNorm drops a row of three onto a plane and then rescales it. RMSNorm only rescales it.
import { controls, entrySlider, slider, toggle } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { aside, columns, figure, legend, panel, readout, row } from "../kit/figure.js";
import { fixed, short, subscript, tuple } from "../kit/format.js";
import { knob } from "../kit/knob.js";
import { arrow, clipped, dot, line, text, trace } from "../kit/plot.js";
import { turnable } from "../kit/space.js";
import { amount, settled } from "../kit/working.js";
import { rmsNorm } from "../maths/decoder-parts.js";
import {
  add,
  apply,
  clamp,
  distance,
  mean,
  norm,
  range,
  replaced,
  subtract,
  sum,
  times,
} from "../maths/linear.js";
import { cosine } from "../maths/vectors.js";
import {
  backdrop,
  inView,
  onSphere,
  ORIGIN,
  placed,
  RADIUS,
  scattered,
  sceneOf,
} from "./sphere.js";

/**
 * @typedef {{ x: Vector, shift: number, scale: number, crowd: boolean,
 *   turn: number, tilt: number }} Settings
 * @typedef {{ row: Vector, centred: Vector, layer: Vector, rms: Vector }} Stages
 * @typedef {import("./sphere.js").Scene} Scene
 */

const { PI, cos, sin, sqrt } = Math;
const KINDS = { row: "tm-ink", centred: "tm-ruler", layer: "tm-ruler", rms: "tm-arrow" };
/** Where LayerNorm's first move ends, and its second. */
const MOVES = ["centred", "layer"];

/** @type {(row: Vector) => Stages} */
function stages(row) {
  const centred = settled(row.map((entry) => entry - mean(row)));
  const rescaled = (/** @type {Vector} */ x) => (norm(x) ? rmsNorm(x, 0) : x);
  return { row, centred, layer: rescaled(centred), rms: rescaled(row) };
}

/** Rows in directions that are evenly spread, as a sunflower's seeds are. */
const CROWD = range(120).map((n, _, all) =>
  stages(placed(1, n * PI * (3 - sqrt(5)), Math.asin((2 * n + 1) / all.length - 1))),
);

/**
 * An arrow that stops short of the dot that it leads to.
 * @type {(from: Vector, to: Vector, kind: string) => Child}
 */
function move(from, to, kind) {
  const length = distance(from, to);
  return length > 9 && arrow(from, add(to, times(5 / length, subtract(from, to))), kind);
}

/** @type {(f: Live<Settings>, scene: Scene, found: Stages) => Child} */
function journeys(f, scene, found) {
  const { at, size } = scene;
  const { row, centred, layer, rms } = found;
  const meridian = trace([-PI / 2, PI / 2], (up) => layer.map((x) => cos(up) * x + sin(up)));
  const [tip, inward] = [inView(scene, row), at(row)[0] > size / 2 ? -1 : 1];
  const away = at(rms)[1] <= at(layer)[1] + 1e-6 ? -1 : 1;

  /** @type {(name: keyof Stages, at: Vector) => Tree} */
  const label = (name, [x, y]) =>
    text(
      [clamp(x, 36, size - 36), clamp(y, 8, size - 8)],
      f.t(`steps.${name}`),
      ["tm-name", KINDS[name]].join(" "),
    );
  // The results are named on the side of the sphere that the arrows do not come from.
  const side = (/** @type {Vector} */ from) => (norm(from) < RADIUS ? -1.3 * inward : inward);
  const isAtEdge = Math.abs(tip[1] + 21 * away - size / 2) > size / 2 - 8;
  const rowName = add(tip, isAtEdge ? [42 * inward, 0] : [0, 21 * away]);
  const rmsName = add(at(rms), [30 * side(row), 17 * away]);
  const crowded = subtract(rowName, rmsName).every((gap, j) => Math.abs(gap) < [60, 16][j]);
  /** @type {(count: number, from: Vector, to: Vector, aside: Vector) => Child} */
  function numbered(count, from, to, aside) {
    const place = add(at(times(0.5, add(from, to))), aside);
    const fits = distance(at(from), at(to)) > 20 && place.every((p) => p > 10 && p < size - 10);
    return [
      move(at(from), at(to), "tm-ruler"),
      fits && [dot(place, 7.5, "tm-ruler tm-hollow"), text(place, count, "tm-ruler tm-small")],
    ];
  }
  return [
    norm(layer) > 0 && onSphere(scene, meridian, "tm-arrow tm-dotted"),
    clipped(
      2,
      line([at(ORIGIN), at(row)], "tm-ink tm-thin"),
      line([at(ORIGIN), at(centred)], "tm-faint tm-thin"),
      numbered(1, row, centred, [-14 * inward, 0]),
      numbered(2, centred, layer, [-3 * inward, -16 * away]),
      move(at(row), at(rms), "tm-arrow"),
      dot(at(centred), 3.5, "tm-ruler tm-hollow"),
    ),
    dot(at(ORIGIN), 2.5, "tm-ink"),
    dot(at(layer), 7, "tm-ruler tm-ringed"),
    dot(at(rms), 5, "tm-arrow tm-ringed"),
    !crowded && label("row", rowName),
    label("layer", add(at(layer), [30 * side(centred), -22 * away])),
    label("rms", rmsName),
  ];
}

/**
 * The row's handle, which moves it across the screen, at the same depth.
 * @type {(f: Live<Settings>, scene: Scene, row: Vector) => Tree}
 */
function handle(f, scene, row) {
  const [{ x, scale }, { at, unit }] = [f.s, scene];
  const { min, max } = f.limits.x;
  const perEntry = range(3).map((j) => subtract(at(replaced(ORIGIN, j, 1)), at(ORIGIN)));
  /** @type {(from: Vector, pixels: Vector) => void} */
  function nudge(from, pixels) {
    const moved = add(from, times(1 / (scale * unit ** 2), apply(perEntry, pixels)));
    f.set({ x: moved.map((entry) => clamp(Math.round(10 * entry) / 10, min, max) + 0) });
  }
  // A drag is measured from where it began, or the rounding at each step would add up in depth.
  const held = () => (f.local.held ??= { x, pixels: inView(scene, row) });
  const grip = knob(inView(scene, row), {
    label: `${f.t("x")} ${tuple(row)}. ${f.t("move-keys")}`,
    kind: "tm-ink",
    to: (...pixels) => nudge(held().x, subtract(pixels, held().pixels)),
    step: (...way) => nudge(x, times(0.25 * scale * unit, way)),
  });
  const onlostpointercapture = () => (f.local.held = null);
  return { ...grip, attributes: { ...grip.attributes, onlostpointercapture } };
}

/** @type {(f: Live<Settings>, found: Stages) => Tree} */
function table(f, found) {
  const heading = (/** @type {string} */ key) =>
    h("th", { scope: "col", colspan: key === "entries" && 3 }, f.t(key));
  const badge = (/** @type {string} */ name) =>
    MOVES.includes(name) && [h("i.tm-move", MOVES.indexOf(name) + 1), " "];
  const stage = (/** @type {keyof Stages} */ name) =>
    h(
      "tr",
      h("th", { scope: "row" }, h("b", { class: KINDS[name] }, badge(name), f.t(`steps.${name}`))),
      [...found[name], sum(found[name]), norm(found[name])].map((x) => h("td", fixed(x))),
    );
  return h(
    "table.tm-stages",
    h("thead", h("tr", h("td"), ["entries", "sum", "length"].map(heading))),
    h("tbody", /** @type {(keyof Stages)[]} */ (Object.keys(KINDS)).map(stage)),
  );
}

/** @type {(f: Live<Settings>, found: Stages) => string} */
function verdict(f, { row, centred, layer, rms }) {
  const mu = settled(mean(row));
  const key = !norm(row) ? "zero" : !norm(centred) ? "flat" : mu ? "result" : "same";
  return f.t(key, {
    mean: amount(mu, 2),
    spread: amount(norm(centred) / RADIUS, 2),
    rms: amount(norm(row) / RADIUS, 2),
    angle: amount((Math.acos(cosine(layer, rms) ?? 1) * 180) / PI, 0),
  });
}

/** @param {Live<Settings>} f */
function view(f) {
  const { x, shift, scale, crowd, turn, tilt } = f.s;
  const found = stages(settled(x.map((entry) => scale * (entry + shift))));
  const [left, right] = columns(f, [8, 7], 295);
  const scene = sceneOf(f, Math.min(left, 420));
  const picture = turnable(
    f,
    scene.size,
    f.keep("backdrop", [turn, tilt, scene.size], () => backdrop(scene, f.t("ones"))),
    crowd && [
      scattered(
        scene,
        CROWD.map(({ rms }) => rms),
        KINDS.rms,
      ),
      scattered(
        scene,
        CROWD.map(({ layer }) => layer),
        KINDS.layer,
      ),
    ],
    journeys(f, scene, found),
  );
  const isBeyond = distance(inView(scene, found.row), scene.at(found.row)) > 12;
  const entry = (/** @type {number} */ j) =>
    entrySlider(f, "x", j, { label: `x${subscript(j)}`, step: 0.1 });
  return [
    controls(
      slider(f, "shift", { step: 0.1, format: short }),
      slider(f, "scale", { step: 0.1, format: short }),
      toggle(f, "crowd"),
    ),
    row(
      panel(
        left,
        null,
        h("div.tm-layers", picture, handle(f, scene, found.row)),
        legend(
          ["tm-ruler tm-band", f.t("plane")],
          ["tm-arrow tm-band", f.t("sphere")],
          ["tm-arrow tm-dotted", f.t("track")],
        ),
      ),
      aside(
        right,
        null,
        h("div.tm-threes", controls(range(3).map(entry)), table(f, found)),
        h("p.tm-note", f.t("bare")),
      ),
    ),
    readout(verdict(f, found), isBeyond && ` ${f.t("far")}`),
  ];
}

export default figure(view);
