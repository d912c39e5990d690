// The reader's days, and times that stay in order when their clock is put back.

export const DAY = 864e5;
/** A day begins at this hour, so that an evening's work does not come due at midnight. */
const DAWN = 4;

/**
 * The number of the day that holds `time`, by this device's calendar.
 * @type {(time: number) => number}
 */
export function dayOf(time) {
  const date = new Date(time);
  const day = Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY;
  return date.getHours() < DAWN ? day - 1 : day;
}

/**
 * When an attempt was made. It is NaN if that was not kept, or is over a day ahead of `now`.
 * @type {(attempt: Attempt, now: number) => number}
 */
export function timeOf({ at = "" }, now) {
  const time = Date.parse(at);
  return time <= now + DAY ? time : NaN;
}

/**
 * `now` as a record writes it, or else just after the latest of `earlier`.
 * @type {(now: number, ...earlier: number[]) => string}
 */
export const stamp = (now, ...earlier) =>
  new Date(Math.max(now, ...earlier.map((time) => time + 1 || 0))).toISOString();
