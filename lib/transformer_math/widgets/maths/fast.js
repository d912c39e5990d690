// The twin of fast.py, and of positional.rope. A browser test holds them equal.
import { inner, sum } from "./linear.js";
import { frequencies } from "./positional.js";

/** One step of an online softmax, for values that are single numbers. */
export function absorb({ top, total, mixed }, scores, values) {
  const newTop = Math.max(top, ...scores);
  const level = newTop === -Infinity ? 0 : newTop; // every key so far is masked
  const shrink = Math.exp(top - level);
  const powers = scores.map((score) => Math.exp(score - level));
  return {
    top: newTop,
    shrink,
    total: shrink * total + sum(powers),
    mixed: shrink * mixed + inner(powers, values),
  };
}

export const cacheBytes = (tokens, blocks, kvHeads, dK, entry) =>
  2 * tokens * blocks * kvHeads * dK * entry;

export const rope = (x, position, base) =>
  frequencies(x.length, base).flatMap((omega, i) => {
    const [a, b] = [x[2 * i], x[2 * i + 1]];
    const [c, s] = [Math.cos(position * omega), Math.sin(position * omega)];
    return [a * c - b * s, a * s + b * c];
  });
