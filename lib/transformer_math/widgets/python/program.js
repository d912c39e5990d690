// The chapter as a program: the book's cells, with the reader's own code in their places.
import { kept } from "../exercise/code.js";
import { topic } from "../kit/words.js";

/**
 * What `site/cells.py` wrote. An answer cell's `id` is its exercise's.
 * @typedef {object} Program
 * @property {string} language
 * @property {(Cell & { lab?: string })[]} cells
 * @property {{ page: string, imports: Cell, answers: Cell[] }[]} earlier
 */

/** @type {Program | undefined} */
let program;

/** For a page that is no chapter, and has cells of its own. @param {Program} own */
export const supply = (own) => void (program = own);

async function fetchProgram() {
  const address = new URL(`../../cells/${topic}.json`, import.meta.url);
  const response = await fetch(address, { cache: "no-cache" }); // an old one may lack a cell
  if (!response.ok) throw new Error(`${address} did not load`);
  return /** @type {Program} */ (await response.json());
}

/** The page of an earlier chapter's exercise, once a question has been made. @param {string} id */
export const pageOf = (id) =>
  program?.earlier.find((x) => x.answers.some((a) => a.id === id))?.page;

/**
 * What to ask of Python, to run `source` at `place`, to draw a lab, or to get ready. `withheld` has
 * the ids of the cells whose imported code was left out, because the reader has yet to run it.
 * It rejects if the chapter's cells cannot be fetched, and the next call tries again.
 * @param {Question["do"]} task
 * @param {{ cell?: string, exercise?: string, lab?: string }} [place]
 * @param {string} [source]
 * @returns {Promise<{ question: Question, withheld: string[] }>}
 */
export async function question(task, place = {}, source = "") {
  const { language, cells, earlier } = (program ??= await fetchProgram());
  /** @type {Question} */
  const asked = { do: task, language, topic, cells: cells.filter((c) => !c.lab), earlier: [] };
  /** @type {string[]} */
  const withheld = [];
  if (task === "prepare") return { question: asked, withheld };

  /** @type {(cell: Cell) => Cell} */
  function asKept(cell) {
    const { id, exercise, jupyter } = cell;
    const code = jupyter ? undefined : kept(exercise ? { exercise } : { cell: `${topic}/${id}` });
    if (typeof code?.text !== "string") return cell;
    if (code.imported) withheld.push(id);
    return code.imported ? cell : { ...cell, source: code.text, own: true, book: cell.source };
  }

  const id = place.exercise ?? place.cell?.replace(`${topic}/`, "");
  const at = cells.findIndex((cell) => (task === "lab" ? cell.lab === place.lab : cell.id === id));
  if (at < 0) throw new Error(`The chapter has no ${id ?? place.lab}`);
  const before = cells.slice(0, at).filter((cell) => !cell.lab);
  asked.cells = before.map(asKept);
  if (task === "lab") asked.lab = place.lab;
  else {
    const book = cells[at].source;
    asked.cells.push({ ...cells[at], source, own: source !== book, book });
    asked.later = cells.slice(at + 1);
  }

  const here = new Set(asked.cells.map((cell) => cell.id));
  for (const { imports, answers } of earlier) {
    const others = answers.filter((answer) => !here.has(answer.id));
    const own = others.map(asKept).filter((answer) => answer.own);
    // An answer that this chapter repeats was written beside its own chapter's imports, too.
    if (own.length || others.length < answers.length) asked.earlier.push(imports, ...own);
  }
  return { question: asked, withheld };
}
