// Marking a test, and what may be said of an answer before that.
import { grade } from "../exercise/asking.js";
import { readNumber } from "../exercise/read-number.js";

/**
 * A doubt about how a number is written. It never looks at the answer, so it cannot give that away.
 * "short" may be no fault: 0.5 can be exact.
 * @type {(data: Posed, typed: string) => string | undefined}
 */
export function doubtAbout(data, typed) {
  if (data.kind !== "number" || !typed.trim()) return undefined;
  const number = readNumber(typed, data);
  if ("ask" in number) return number.ask;
  if (data.decimals === 0) return Number.isInteger(number.value) ? undefined : "whole";
  return number.places !== undefined && number.places < data.decimals ? "short" : undefined;
}

/**
 * "unclear" is an answer that the grader asks about. It waits, unmarked, until that is settled.
 * @type {(data: Posed, posing: Posing) => "right" | "wrong" | "unknown" | "blank" | "unclear"}
 */
export function markOf(data, { answer, unknown }) {
  if (!answer.trim()) return unknown ? "unknown" : "blank";
  return grade(data, answer).verdict ?? "unclear";
}
