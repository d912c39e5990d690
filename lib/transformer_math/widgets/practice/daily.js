// Today's review. It follows from the record too, so a reload or a second tab finds the same.
import { dayOf } from "./days.js";
import { foremost, seconds } from "./questions.js";

/** The seconds for a day's questions. Second tries come on top. */
export const BUDGET = 540;
/** How often a question is asked in one day, at most. */
const TRIES = 2;

/**
 * @typedef {object} Day
 * @property {Card[]} done Answered in today's review, in that order.
 * @property {Card[]} queue Still to be asked. It ends with the misses that get a second try.
 * @property {Card[]} left Due, but beyond the budget.
 * @property {number} spent The seconds that `done` was expected to take.
 * @property {{ day: number, count: number } | undefined} next The next day with anything due.
 */

/** @type {(card: Card) => number} */
const firstAsked = ({ asked }) => Date.parse(`${asked[0].at}`);
/** @type {(cards: Card[]) => number} */
export const timeFor = (cards) => seconds(...cards.map(({ question }) => question));

/**
 * Mistakes come first. Within that, the chapters take turns, each with its most faded question.
 * @type {(cards: Card[], now: number, budget?: number) => Day}
 */
export function plan(cards, now, budget = BUDGET) {
  const today = dayOf(now);
  const done = cards.filter(({ asked }) => asked.length);
  done.sort((a, b) => firstAsked(a) - firstAsked(b));
  const run = [...done];
  let left = cards.filter(({ asked, due }) => !asked.length && due <= today);
  while (left.length) {
    const card = foremost(left, ({ missed, recall, question: { chapter } }) => [
      ["lately", "once", false].indexOf(missed),
      chapter === run.at(-1)?.question.chapter,
      run.filter(({ question }) => question.chapter === chapter).length,
      recall,
    ]);
    if (timeFor(run) + timeFor([card]) / 2 > budget) break;
    run.push(card);
    left = left.filter((other) => other !== card);
  }
  const again = done.filter(({ open, asked }) => open && asked.length < TRIES);
  const dues = cards.map(({ due }) => Math.max(due, today + 1));
  const day = Math.min(...dues);
  return {
    done,
    queue: [...run.slice(done.length), ...again],
    left,
    spent: timeFor(done),
    next: cards.length ? { day, count: dues.filter((due) => due === day).length } : undefined,
  };
}
