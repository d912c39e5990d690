// The sentences of a place that best show why it was found.
import { h } from "../../kit/dom.js";
import { levelled, pieces } from "./scripts.js";

/** In characters. Sentences are added until it has the first, and it is cut at the second. */
const [ENOUGH, MOST] = [120, 300];

/**
 * A text of the index, with what is `sought` marked.
 * @type {(text: string, sought?: Sought[]) => Child}
 */
export function typeset(text, sought = []) {
  const any = new RegExp(`(${sought.map(({ pattern }) => pattern).join("|") || "(?!)"})`, "i");
  return pieces(text).map(({ tag, text }) =>
    tag ? h(tag, text) : text.split(any).map((part, n) => (n % 2 ? h("mark", part) : part)),
  );
}

/**
 * It starts at the first sentence that has the most of what is `sought`.
 * @type {(text: string, sought: Sought[]) => Child}
 */
export function excerpt(text, sought) {
  const patterns = sought.map(({ pattern }) => new RegExp(pattern, "i"));
  const sentences = text.replace(/([.?!]”?) (?=[^a-z\d])/g, "$1\n").split("\n");
  const scores = sentences.map(levelled).map((each) => patterns.filter((p) => p.test(each)).length);
  let piece = "";
  for (const sentence of sentences.slice(scores.indexOf(Math.max(...scores)))) {
    if (piece.length >= ENOUGH) break;
    piece += `${piece && " "}${sentence}`;
  }
  if (piece.length > MOST) piece = `${piece.slice(0, piece.lastIndexOf(" ", MOST))} …`;
  return typeset(piece, sought);
}
