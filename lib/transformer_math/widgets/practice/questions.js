// Which questions may be put to a reader, how long each takes, and the order of its options.
import { attemptsAt } from "../exercise/record.js";

/** @type {(...questions: Indexed[]) => number} */
export const seconds = (...questions) => questions.reduce((sum, each) => sum + each.seconds, 0);

/**
 * Find-the-slip shows nearly all of a solution, so it waits until the reader's own code has passed,
 * or they have tried that question themselves.
 * @type {(record: Progress, question: Indexed) => boolean}
 */
export const wouldSpoil = (record, { id, kind }) =>
  kind === "code" && !attemptsAt(record, id).some((x) => x.kind === "box" || x.verdict === "right");

/**
 * The one of `items` whose `ranks` are least, by the first rank in which they differ.
 * @type {<T>(items: T[], ranks: (item: T) => (number | boolean)[]) => T}
 */
export function foremost(items, ranks) {
  const ranked = items.map((item) => ({ item, by: ranks(item).map(Number) }));
  return ranked.reduce((best, next) => {
    const at = next.by.findIndex((rank, i) => rank !== best.by[i]);
    return next.by[at] < best.by[at] ? next : best;
  }).item;
}

/**
 * `items` in an order that `key` decides, so that a reload gives the same.
 * @type {<T>(items: T[], key: string) => T[]}
 */
export function shuffled(items, key) {
  /** @type {(hash: number, letter: string) => number} */
  function mixed(hash, letter) {
    const product = Math.imul(hash ^ letter.charCodeAt(0), 0x85ebca6b);
    return product ^ (product >>> 15);
  }
  return items
    .map((item, i) => ({ item, hash: [...`${i} ${key}`].reduce(mixed, 1) }))
    .sort((a, b) => a.hash - b.hash)
    .map(({ item }) => item);
}
