// Any exercise of the book, with any seed's numbers, from the files that `site/bank.py` writes.
import { attemptsAt } from "./record.js";

/** How many seeds give fresh numbers. They count from 1. */
export const SEEDS = 100;

/**
 * A text is the index of its shape, and then the numbers that fill that shape's gaps.
 * @typedef {[shape: number, ...numbers: string[]]} Packed
 * @typedef {{ answer: number, values: Table<number>, texts: Table<Packed> }} Asking
 * @typedef {{ first: Posed, shapes: string[][], askings: Asking[] }} Banked
 */

/**
 * @type {(banked: Banked, seed: number) => Posed}
 */
export function unpacked({ first, shapes, askings }, seed) {
  if (seed === 0) return first;
  if (!Number.isInteger(seed) || !askings[seed - 1]) throw new RangeError(`No seed ${seed}`);
  const { texts, ...numbers } = askings[seed - 1];
  /** @type {any} */
  const data = { ...first, ...numbers, seed, mistakes: { ...first.mistakes } };
  for (const [key, [shape, ...gaps]] of Object.entries(texts)) {
    const [part, mistake] = key.split(".");
    const html = String.raw({ raw: shapes[shape] }, ...gaps);
    if (mistake) data[part][mistake] = html;
    else data[part] = html;
  }
  return data;
}

/**
 * A box's data on the website, with the equations that it cites. It is refused if the file does not
 * load, and can be tried again.
 * @type {(id: string, seed?: number) => Promise<Posed>}
 */
export async function question(id, seed = 0) {
  if (!/^\w+\.[\w-]+$/.test(id)) throw new RangeError(`No exercise ${id}`);
  const page = /** @type {any} */ (globalThis);
  await page.bookScript(`bank/${id}.js`);
  const banked = page.bookBank[id];
  return { ...unpacked(banked, seed), equations: banked.equations };
}

/**
 * A seed that is in none of the reader's attempts at this exercise, and is not one to `avoid`.
 * @type {(record: Progress, id: string, ...avoid: number[]) => number}
 */
export function freshSeed(record, id, ...avoid) {
  const met = new Set([...avoid, ...attemptsAt(record, id).map(({ seed }) => seed)]);
  const all = Array.from({ length: SEEDS }, (_, i) => i + 1);
  const unmet = all.filter((seed) => !met.has(seed));
  const left = unmet.length ? unmet : all;
  return left[Math.floor(Math.random() * left.length)];
}
