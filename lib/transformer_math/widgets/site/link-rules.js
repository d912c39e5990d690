// Whether a value from a link is one that Python would take. `settings.py: rule` writes the rules.

/**
 * One of `options`, a text of at most `longest` characters, a list of `each`, or numbers.
 * @typedef {object} Rule
 * @property {unknown[]} [options]
 * @property {number} [longest]
 * @property {Rule} [each]
 * @property {Vector} [lengths] a list's least and greatest
 * @property {Matrix} [shapes] those that the numbers may have
 * @property {Vector} [range]
 * @property {boolean} [whole]
 * @property {number} [addsUp] how far each row's sum may be from 1
 * @property {boolean} [distinct]
 * @property {Matrix} [between] each entry's least, and each entry's greatest
 * @property {boolean} [noted] it belongs in `f.local`, and is no setting
 */

/** @type {(value: unknown, shape: Vector) => boolean} */
const hasShape = (value, [length, ...rest]) =>
  length === undefined
    ? Number.isFinite(value)
    : Array.isArray(value) && value.length === length && value.every((v) => hasShape(v, rest));

/** @type {(rule: Rule, value: any) => boolean} */
function allowsNumbers({ shapes = [], range = [], whole, addsUp, distinct, between }, value) {
  const shape = shapes.find((each) => hasShape(value, each));
  if (!shape) return false;
  /** @type {[Vector, Matrix]} */
  const [all, rows] = [[value].flat(shape.length), [value].flat(shape.length - 1)];
  const isOne = (/** @type {Vector} */ row) =>
    Math.abs(row.reduce((a, b) => a + b) - 1) <= Number(addsUp);
  return (
    all.every((x) => x >= range[0] && x <= range[1] && (!whole || Number.isInteger(x))) &&
    (!addsUp || rows.every(isOne)) &&
    (!distinct || new Set(all).size === all.length) &&
    (!between || all.every((x, n) => x >= between[0][n] && x <= between[1][n]))
  );
}

/** @type {(rule: Rule, value: unknown) => boolean} */
export function allows(rule, value) {
  const { options, longest, each, lengths = [] } = rule;
  if (options) return options.includes(value);
  if (longest) return typeof value === "string" && [...value].length <= longest;
  if (!each) return allowsNumbers(rule, value);
  if (!Array.isArray(value) || value.length < lengths[0] || value.length > lengths[1]) return false;
  return value.every((item) => allows(each, item));
}
