// An assignment's code as a program, and the whole of it as one notebook.
import { kept } from "../exercise/code.js";
import { FORMAT } from "../exercise/record.js";
import { wordsOf } from "../kit/words.js";
import { onlyHistory } from "../progress/importing.js";
import { handIn } from "./files.js";
import { addressOf } from "./link.js";
import { studentOf } from "./work.js";

/**
 * What runs before the answers. `assignments/surroundings.py` has its twin.
 * @type {(opening: string[], all: Assignable[]) => string}
 */
export function preamble(opening, all) {
  const given = all
    .flatMap(({ given = {} }) => Object.entries(given))
    .flatMap(([id, lines]) => (all.some((each) => each.id === id) ? [] : lines));
  const imports = all.flatMap(({ imports = [] }) => imports);
  return [...new Set([...opening, ...imports, ...given])].join("\n");
}

/** @type {(exercise: Assignable) => string} */
const stubOf = ({ signature }) =>
  `def ${signature}:\n    raise NotImplementedError  # ${wordsOf("editor")("stub")}`;

/** @type {(opening: string[], all: Assignable[]) => Cell[]} */
export const cellsOf = (opening, all) => [
  { id: "imports", source: preamble(opening, all) },
  ...all.flatMap((x) => (x.signature ? { id: x.id, exercise: x.id, source: stubOf(x) } : [])),
];

/** @type {(kind: string, id: string, text: string, metadata?: Table) => Table} */
const cell = (kind, id, text, metadata = {}) => ({
  cell_type: kind,
  id,
  metadata,
  source: text.match(/[^\n]*\n|[^\n]+/g) ?? [],
  ...(kind === "code" && { execution_count: null, outputs: [] }),
});

/**
 * Code from a file that the student has not run goes in a raw cell, which Jupyter never runs.
 * @type {(f: Doing, exercise: Assignable, position: number) => Table[]}
 */
function answerCells(f, exercise, position) {
  const { id, signature = "" } = exercise;
  const { text, imported } = kept({ exercise: id }) ?? {};
  const own = ((!imported && text) || stubOf(exercise)).replace(/\n+$/, "");
  const check = `check("${id}", ${signature.split("(")[0]})`;
  const answer = cell("code", `answer-${position}`, `${own}\n\n\n${check}`, { answers: id });
  if (!imported || !text) return [answer];
  const note = cell("markdown", `note-${position}`, f.t("notebook.imported"));
  return [answer, note, cell("raw", `imported-${position}`, text, { raw_mimetype: "text/plain" })];
}

/**
 * The title and the note stay inside the link, so that Jupyter cannot take them for Markdown.
 * @type {(f: Doing, assignment: Assignment, all: Assignable[], record: Progress) => Table}
 */
export function notebookOf(f, assignment, all, record) {
  const { lang } = document.documentElement;
  // A text in JSON is one in Python too.
  const link = JSON.stringify(addressOf(assignment.code));
  const student = JSON.stringify(studentOf(record));
  const first = [
    "from transformer_math.exercises import check",
    "from transformer_math.widgets.assignments import Homework",
    "from transformer_math.words import set_language\n",
    `${preamble(f.data.opening, all)}\n`,
    `set_language("${lang}")`,
    `homework = Homework(\n    ${link},\n    student=${student},\n)`,
    "homework",
  ];
  const questions = all.flatMap((exercise, i) => [
    cell("code", `question-${i + 1}`, `homework.question("${exercise.id}")`),
    ...(exercise.signature ? answerCells(f, exercise, i + 1) : []),
  ]);
  const work = handIn(record, assignment);
  return {
    cells: [
      cell("markdown", "opening", f.t("notebook.opening")),
      cell("code", "imports", first.join("\n")),
      ...questions,
      cell("markdown", "closing", f.t("notebook.closing")),
      cell("code", "remaining", "homework"),
    ],
    metadata: {
      kernelspec: { display_name: "Python 3 (ipykernel)", language: "python", name: "python3" },
      language_info: { name: "python" },
      [FORMAT]: { ...work, exercises: onlyHistory(work.exercises) },
    },
    nbformat: 4,
    nbformat_minor: 5,
  };
}
