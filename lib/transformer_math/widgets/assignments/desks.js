// Where a browser keeps work on assignments: a record for each student of each, apart from the
// reader's own. They are numbered, so that mending a name moves nothing.
import { parsed } from "../exercise/record.js";
import { storeAt } from "../exercise/stores.js";
import { isSame, studentOf } from "./work.js";

/** @typedef {{ key: string, student: string, problem?: string }} Desk */

/** @type {(assignment: Assignment) => string} */
const prefix = ({ id }) => `transformer-math-assignment-${id}`;

/**
 * What `use` gives, or nothing if the browser refuses it its storage.
 * @type {<T>(use: () => T) => T | undefined}
 */
export function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * All that have been taken. One that was cleared, or cannot be read, has no student.
 * @type {(assignment: Assignment) => Desk[]}
 */
export function desks(assignment) {
  const found = [];
  for (;;) {
    /** @type {string} */
    const key = `${prefix(assignment)}-${found.length}`;
    const text = ifAllowed(() => localStorage.getItem(key));
    if (typeof text !== "string") return found;
    const { record, problem } = parsed(text);
    found.push({ key, student: record ? studentOf(record) : "", problem });
  }
}

/** @type {(assignment: Assignment, student: string) => Desk | undefined} */
export const deskOf = (assignment, student) =>
  desks(assignment).find((desk) => desk.student && isSame(desk.student, student));

/**
 * The student's store, which is a new one if they have none. This tab then remembers it.
 * @type {(assignment: Assignment, student: string) => BrowserStore}
 */
export function sit(assignment, student) {
  const next = `${prefix(assignment)}-${desks(assignment).length}`;
  const key = deskOf(assignment, student)?.key ?? next;
  ifAllowed(() => sessionStorage.setItem(prefix(assignment), key));
  return storeAt(key);
}

/**
 * Who was at work in this tab. A new tab asks, since the computer may be shared.
 * @type {(assignment: Assignment) => string | undefined}
 */
export function seated(assignment) {
  const key = ifAllowed(() => sessionStorage.getItem(prefix(assignment)));
  return desks(assignment).find((desk) => desk.key === key)?.student;
}

/** The editors cannot change stores, so the page starts afresh. @param {Assignment} assignment */
export function leave(assignment) {
  ifAllowed(() => sessionStorage.removeItem(prefix(assignment)));
  location.reload();
}
