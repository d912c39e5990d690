// A float's bits, what they are worth, and how far it is to the next float.
import { choice, controls, presets } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { readDecimal, textField } from "../kit/fields.js";
import { columns, figure, panel, readout, row } from "../kit/figure.js";
import { grouped, power, significant } from "../kit/format.js";
import { dot, line, lines, scale, shape, svg, text } from "../kit/plot.js";
import { biasOf, decode, encode, fields, FORMATS, neighbours } from "../maths/floats.js";
import { range } from "../maths/linear.js";

/** @typedef {Live<{ number: string, format: string }, { presets: Table<Table> }>} Bits */
/** @typedef {import("../maths/floats.js").FloatFormat} FloatFormat */

/** Enough figures to tell any two floats of 32 bits apart. */
const FIGURES = 9;
/** @type {Table<number>} */
const NAMED = { inf: Infinity, "-inf": -Infinity, nan: NaN };
const decimal = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 }).format;

/**
 * What was typed, or null if it is no number that a float64 could hold.
 * @type {(typed: string) => number | null}
 */
function read(typed) {
  const bare = typed.trim().toLowerCase().replace("−", "-");
  if (Object.hasOwn(NAMED, bare)) return NAMED[bare];
  const inThousands = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const x = readDecimal(inThousands ? bare.replaceAll(",", "") : bare);
  return Number.isFinite(x) && (x !== 0 || !/^[^e]*[1-9]/.test(bare)) ? x : null;
}

/** @type {(x: number) => string} */
const asTyped = (x) =>
  Object.keys(NAMED).find((name) => Object.is(NAMED[name], x)) ??
  (Object.is(x, -0) ? "-0" : String(x));

/** @type {(f: Bits, x: number, figures?: number) => string} */
function printed(f, x, figures = FIGURES) {
  if (Number.isNaN(x)) return f.t("no-number");
  const [sign, size] = [x < 0 ? "−" : "", Number(Math.abs(x).toPrecision(figures))];
  if (size === Infinity) return `${sign}∞`;
  if (size === 0 || (size >= 1e-4 && size < 1e9)) return sign + decimal(size);
  const [digits, exponent] = size.toExponential().split("e");
  return `${sign}${digits}\u00a0×\u00a0${power(Number(exponent))}`;
}

/** @type {(n: number) => string} */
const twoTo = (n) => `2${n ? power(n).slice(2) : "⁰"}`;

/**
 * The three groups of bits. One that is flipped puts the new float's value into the box.
 * @type {(f: Bits, pattern: number, format: FloatFormat) => Tree}
 */
function switches(f, pattern, format) {
  const { sign, exponent, fraction } = fields(pattern, format);
  const bias = biasOf(format);
  /** @type {(place: number) => void} */
  function flip(place) {
    const flipped = (pattern ^ (1 << place)) >>> 0;
    f.note({ pattern: flipped, patternOf: f.s.format });
    f.set({ number: asTyped(decode(flipped, format)) });
  }
  /** @type {(name: string, reading: string, top: number, worths: string[]) => Tree} */
  function group(name, reading, top, worths) {
    const bit = (/** @type {string} */ worth, /** @type {number} */ n) => {
      const isSet = (pattern >>> (top - n)) & 1;
      /** @type {Attributes} */
      const attributes = {
        type: "button",
        "aria-label": `${f.t(name)}, ${worth}`,
        "aria-pressed": String(isSet === 1),
        onclick: () => flip(top - n),
      };
      return h("button", attributes, h("b", isSet), h("small", worth));
    };
    return h(
      "div.tm-bit-group",
      { class: `tm-of-${name}` },
      h("div.tm-label", f.t(name), " ", h("b", reading)),
      h("div", worths.map(bit)),
    );
  }
  const signed = (/** @type {number} */ n) => String(n).replace("-", "−");
  const special = { 0: "all-zeros", [2 * bias + 1]: "all-ones" }[exponent];
  const e = special
    ? f.t(special, { e: signed(1 - bias) })
    : `e = ${exponent} − ${bias} = ${signed(exponent - bias)}`;
  const top = format.exponent + format.fraction;
  const doubling = range(format.exponent).map((n) => String(2 ** (format.exponent - 1 - n)));
  const halving = range(format.fraction).map((n) => twoTo(-1 - n));
  const share = `f = ${grouped(fraction)}/${grouped(2 ** format.fraction)}`;
  return h(
    "div.tm-bit-groups",
    group("sign", "", top, [sign ? "−" : "+"]),
    group("exponent", e, top - 1, doubling),
    group("fraction", share, format.fraction - 1, halving),
  );
}

/**
 * The stored float between its neighbours, with the stretch of numbers that round to it.
 * @type {(f: Bits, width: number, x: number, pattern: number, format: FloatFormat) => Tree}
 */
function numberLine(f, width, x, pattern, format) {
  const stored = decode(pattern, format);
  const [level, height] = [44, 104];
  if (!Number.isFinite(stored)) {
    const largest = printed(f, decode(encode(Infinity, format) - 1, format));
    return h("p.tm-note.tm-off-the-line", f.t("largest", { largest }));
  }
  const [below, above] = neighbours(pattern, format);
  const gap = Math.max(...[above - stored, stored - below].filter(Number.isFinite));
  const across = scale([stored - gap, stored + gap], [14, width - 14]);
  const at = (/** @type {number} */ value, y = level) => [
    across(Math.max(stored - gap, Math.min(stored + gap, value))),
    y,
  ];
  const halfway = [below, above].map((other) => [(at(other)[0] + at(stored)[0]) / 2, level]);
  const [px] = at(x);
  const ticks = [below, above].map((other) => [at(other, level - 7), at(other, level + 7)]);
  const tip = [[px, level - 8], ...[-5, 5].map((side) => [px + side, level - 19])];
  return svg(
    width,
    height,
    { "aria-label": f.t("line") },
    line(halfway, "tm-arrow tm-band"),
    line([at(stored - gap), at(stored + gap)], "tm-axis"),
    lines(ticks, "tm-ink"),
    dot(at(stored), 5, "tm-arrow tm-ringed"),
    shape(tip, "tm-ink tm-solid"),
    text([px, level - 30], f.t("yours"), "tm-quiet"),
    text(at(stored, level + 20), printed(f, stored), "tm-arrow tm-name"),
    text([2, level + 42], printed(f, below), "tm-tick", "start"),
    text([width - 2, level + 42], printed(f, above), "tm-tick", "end"),
  );
}

/** @type {(f: Bits, x: number, stored: number) => string} */
function error(f, x, stored) {
  if (Object.is(x, stored)) return f.t("exact");
  if (!Number.isFinite(stored)) return f.t("overflow");
  return stored ? `${significant(100 * Math.abs((stored - x) / x), 1e-7)}%` : f.t("underflow");
}

/** @type {(f: Bits, x: number) => Tree} */
function comparison(f, x) {
  const entry = (/** @type {[string, FloatFormat]} */ [name, format]) => {
    const stored = decode(encode(x, format), format);
    return h(
      "tr",
      { class: name === f.s.format && "tm-chosen" },
      h("th", { scope: "row" }, name),
      h("td", printed(f, stored)),
      h("td", error(f, x, stored)),
    );
  };
  const headings = ["format", "stored", "error"].map((key) => h("th", { scope: "col" }, f.t(key)));
  const body = h("tbody", Object.entries(FORMATS).map(entry));
  return h("table.tm-ledger", h("thead", h("tr", headings)), body);
}

/** @type {(f: Bits, pattern: number, format: FloatFormat) => Child} */
function worth(f, pattern, format) {
  const { sign, exponent, fraction } = fields(pattern, format);
  const stored = decode(pattern, format);
  if (!Number.isFinite(stored)) return f.t(fraction ? "is-no-number" : "is-endless");
  const share = `${grouped(fraction)}/${grouped(2 ** format.fraction)}`;
  const size = twoTo(Math.max(exponent, 1) - biasOf(format));
  const isExact = Number(stored.toPrecision(12)) === stored;
  const [below, above] = neighbours(pattern, format);
  const gap = [above - stored, stored - below].find(Number.isFinite) ?? 0;
  return [
    `${sign ? "−" : "+"}(${exponent ? 1 : 0} + ${share}) × ${size} ${isExact ? "=" : "≈"} `,
    h("b.tm-arrow", printed(f, stored, isExact ? 12 : FIGURES)),
    ". ",
    f.t("gap", { gap: twoTo(Math.round(Math.log2(gap))) }),
    exponent === 0 && [" ", f.t("subnormal")],
  ];
}

/** @param {Bits} f */
function view(f) {
  const format = FORMATS[f.s.format];
  const typed = read(f.s.number);
  if (typed !== null) f.local.usable = f.s.number;
  const x = typed ?? read(f.local.usable ?? "0") ?? 0;
  // Many patterns mean "not a number", and only this says which of them the reader made.
  const { pattern: made = 0, patternOf } = f.local;
  const kept = Number.isNaN(x) && patternOf === f.s.format && Number.isNaN(decode(made, format));
  const pattern = kept ? made : encode(x, format);
  const [left, right] = columns(f, [1, 1], 300);
  return [
    controls(h("div.tm-typed-number", textField(f, "number")), presets(f)),
    controls(choice(f, "format", { label: (name) => name })),
    switches(f, pattern, format),
    readout(typed === null ? h("span.tm-bad", f.t("unreadable")) : worth(f, pattern, format)),
    row(
      panel(left, f.t("line"), numberLine(f, left, x, pattern, format)),
      panel(right, null, comparison(f, x)),
    ),
  ];
}

export default figure(view);
