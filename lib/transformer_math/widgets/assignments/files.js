// The one file that a student hands in, and opening it again to go on.
import { FORMAT, LONGEST_NAME, blank, now, opened } from "../exercise/record.js";
import { tidied } from "./link.js";
import { VERSION, normalised, signed, studentOf } from "./work.js";

/** In bytes. */
const LARGEST = 2e7;
const CHECK = /\n*^check\("([\w.-]+)", \w+\)[ \t]*$/m;

/**
 * What is wrong with a name, if anything.
 * @type {(student: string) => string | false}
 */
export const nameFault = (student) =>
  (!/[\p{L}\p{N}]/u.test(normalised(student)) && "empty") ||
  ([...student].length > LONGEST_NAME && "long");

/** @type {(assignment: Assignment, student: string, ending: string) => string} */
export function fileName({ title }, student, ending) {
  /** @type {(text: string) => string[]} */
  const words = (text) => [...text].slice(0, 30).join("").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[...words(title), ...words(student)].join("-")}.${ending}`;
}

/**
 * The work on the assignment's own exercises. Of the code, only the version that stands goes.
 * @type {(record: Progress, assignment: Assignment) => Progress}
 */
export function handIn(record, assignment) {
  // Another tab may have opened the teacher's earlier link since.
  const current = signed(record, assignment, studentOf(record));
  const { exercises, name, named, assignment: table } = current;
  const entries = assignment.exercises.flatMap((id) => {
    const { checked: _, code, ...entry } = exercises[id] ?? {};
    const written = code?.text && { code: { text: code.text, at: code.at } };
    return exercises[id] ? [[id, { ...entry, ...written }]] : [];
  });
  const work = Object.fromEntries(entries);
  return { ...blank(), name, named, exported: now(), assignment: table, exercises: work };
}

/**
 * A notebook's record, with the code of its answer cells.
 * @type {(notebook: Table) => unknown}
 */
function inNotebook({ cells, metadata }) {
  const record = metadata[FORMAT];
  for (const { cell_type: kind, source } of cells) {
    const whole = [source].flat().join("");
    const id = kind === "code" && whole.match(CHECK)?.[1];
    const text = whole.replace(CHECK, "");
    const isStub = /^def .*\n +raise NotImplementedError.*\s*$/.test(text);
    const code = { text, at: now() };
    if (id && !isStub) record.exercises[id] = { ...record.exercises[id], code };
  }
  return record;
}

/**
 * The work in a saved file or notebook, or else why it is refused.
 * @type {(file: File) => Promise<{ record?: Progress, problem?: string }>}
 */
export async function workIn(file) {
  if (file.size > LARGEST) return { problem: "large" };
  let data;
  try {
    data = JSON.parse(await file.text());
    if (data.cells) data = data.metadata?.[FORMAT] ? inNotebook(data) : blank();
  } catch {
    return { problem: "damaged" };
  }
  const { record, problem } = opened(data);
  if (!record) return { problem };
  const table = record.assignment;
  if (!table) return { problem: "no-assignment" };
  if (table.version > VERSION) return { problem: "newer" };
  const student = tidied(studentOf(record));
  if (table.version !== VERSION || nameFault(student)) return { problem: "damaged" };
  return { record: { ...record, assignment: { ...table, student } } };
}
