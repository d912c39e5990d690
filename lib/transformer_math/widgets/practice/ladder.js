// The home page's test climbs the chapters, and stops at the first that the reader needs.

/** It also stops at the chapter in which a first question is missed for this many times. */
const MOST_MISSED = 3;

/**
 * A chapter is passed by its first question. After a miss it is passed, shakily, by its second.
 * With no `next` question the test is over, and with no `start` either, every chapter was passed.
 * @type {(rungs: Rung[], isRight: (id: string) => boolean | undefined) =>
 *   { next?: Rung["questions"][0], start?: number, passed: number[], shaky: number[] }}
 */
export function climbed(rungs, isRight) {
  /** @type {{ passed: number[], shaky: number[] }} */
  const so = { passed: [], shaky: [] };
  for (const { chapter, questions } of rungs) {
    const [first, second] = questions.map(({ id }) => isRight(id));
    if (first === undefined) return { ...so, next: questions[0] };
    if (!first) {
      if (so.shaky.length + 1 === MOST_MISSED || second === false) return { ...so, start: chapter };
      if (second === undefined) return { ...so, next: questions[1] };
      so.shaky.push(chapter);
    }
    so.passed.push(chapter);
  }
  return so;
}
