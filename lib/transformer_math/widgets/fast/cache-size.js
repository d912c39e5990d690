// The cache of a model that the reader configures, beside the model's own size.
import { bars } from "../kit/bars.js";
import { choice, controls, presets, slider } from "../kit/controls.js";
import { figure, readout } from "../kit/figure.js";
import { grouped } from "../kit/format.js";
import { box, lines, svg, text } from "../kit/plot.js";
import { amount } from "../kit/working.js";
import { cacheBytes } from "../maths/fast.js";
import { range } from "../maths/linear.js";

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

function inUnits(bytes) {
  const power = Math.floor(Math.log2(bytes) / 10);
  const { text, exact } = amount(bytes / 1024 ** power, 1);
  return { text: `${text}\u00a0${UNITS[power]}`, exact };
}

function sharing(f, heads, sets) {
  const [each, group] = [f.width / heads, heads / sets];
  const query = (k) => [(k + 0.5) * each, 26];
  const set = (g) => [(g + 0.5) * group * each, 58];
  const side = Math.min(each, 22) * 0.7;
  const square = ([x, y], drop, kind) => box([x - side / 2, y + drop], side, 9, kind);
  return svg(
    f.width,
    100,
    { "aria-label": f.t("sets", { sets }) },
    text([f.width / 2, 7], f.t("queries", { heads }), "tm-query"),
    lines(
      range(heads).map((k) => [query(k), set(Math.floor(k / group))]),
      "tm-axis",
    ),
    range(heads).map((k) => square(query(k), -8, "tm-query")),
    range(sets).map((g) => [square(set(g), 0, "tm-key"), square(set(g), 11, "tm-value")]),
    text([f.width / 2, 92], f.t("sets", { sets }), "tm-key"),
  );
}

export default figure((f) => {
  const { blocks, heads, d_k: dK, tokens, texts, entry } = f.s;
  const divisors = range(heads + 1).filter((n) => heads % n === 0);
  const sets = divisors.findLast((n) => n <= f.s.kv_heads);
  const cache = texts * cacheBytes(tokens, blocks, sets, dK, entry);
  const d = heads * dK;
  const matrices = blocks * (10 * d * d + 2 * d * sets * dK) * entry;
  const factors = [...(texts > 1 ? [texts] : []), 2, tokens, blocks, sets, dK, entry]
    .map(grouped)
    .join(" × ");
  return [
    presets(f),
    controls(slider(f, "tokens"), slider(f, "texts"), choice(f, "entry", { label: grouped })),
    controls(
      slider(f, "blocks"),
      slider(f, "heads"),
      slider(f, "d_k"),
      slider(f, "kv_heads", {
        stops: divisors,
        value: divisors.indexOf(sets),
        text: `${sets}`,
        kind: "tm-key",
      }),
    ),
    sharing(f, heads, sets),
    bars(
      [
        { name: f.t("cache"), value: cache, text: inUnits(cache).text, kind: "tm-key" },
        { name: f.t("matrices"), value: matrices, text: inUnits(matrices).text, kind: "tm-faint" },
      ],
      { top: Math.max(cache, matrices) },
    ),
    readout(
      f.t("result", { factors, size: inUnits(cache), each: inUnits(cache / texts / tokens) }),
    ),
  ];
});
