// The part of an address that holds an assignment. `assignments/links.py` is its twin.
import { digest } from "../exercise/digest.js";

const VERSION = "1";
/** In hexadecimal digits: of the salt, and of an exercise's tag. */
const [SALT, TAG] = [6, 6];
export const MOST_EXERCISES = 100;
/** In characters. */
export const LONGEST = { title: 80, note: 300 };
/** What mail and learning platforms put into a long line when they wrap it. */
const WRAPPING = /[\s>\u00ad\u200b]/g;
const CODE = /(?:^\W*|[?&]a=)(\d+)\.(?:([\w-]+)\.([0-9a-f]{8}))?/;

/** @type {(text: string) => string} */
export const hash = (text) => digest(text).padStart(16, "0");
/** @type {(id: string) => string} */
const tag = (id) => hash(id).slice(-TAG);
/** @type {(content: string) => string} */
const checkOf = (content) => hash(`${VERSION}.${content}`).slice(-8);
/** @type {(bytes: Iterable<number>) => string} */
const inHex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export const newSalt = () => inHex(crypto.getRandomValues(new Uint8Array(SALT / 2)));

/**
 * Typed text on one line, in whole characters.
 * @type {(typed: string) => string}
 */
export const tidied = (typed) =>
  typed
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, " ")
    .trim()
    .normalize();

/**
 * What is wrong with a choice, if anything.
 * @type {(chosen: Chosen) => string | false}
 */
export const fault = ({ title, note, exercises }) =>
  (!title.trim() && "no-title") ||
  ([...title].length > LONGEST.title && "long-title") ||
  ([...note].length > LONGEST.note && "long-note") ||
  (!exercises.length && "no-exercises") ||
  (exercises.length > MOST_EXERCISES && "many-exercises");

/** @type {(chosen: Chosen) => string} */
export function write({ salt, title, note, exercises }) {
  const digits = salt + inHex([exercises.length]) + exercises.map(tag).join("");
  const head = (digits.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
  const bytes = [...head, ...new TextEncoder().encode(`${title}\n${note}`)];
  const plain = btoa(String.fromCharCode(...bytes));
  const content = plain.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${VERSION}.${content}.${checkOf(content)}`;
}

/** The tags, in place of the exercises. @type {(content: string) => Chosen} */
function unpacked(content) {
  const plain = atob(content.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(plain, (letter) => letter.charCodeAt(0));
  const end = SALT / 2 + 1 + (TAG / 2) * bytes[SALT / 2];
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const [title, ...lines] = decoder.decode(bytes.slice(end)).split("\n");
  if (!lines.length) throw new RangeError("It has no line for a note");
  const digits = inHex(bytes.slice(0, end));
  const exercises = digits.slice(SALT + 2).match(new RegExp(`.{${TAG}}`, "g")) ?? [];
  return { salt: digits.slice(0, SALT), title, note: lines.join("\n"), exercises };
}

/** @type {(text: string) => string} */
const unquoted = (text) =>
  text.replace(/(%[0-9a-f]{2})+/gi, (run) => new URLSearchParams(`x=${run}`).get("x") ?? "");

/**
 * The assignment in a link, or in the part of it after `a=`, or else why it is refused.
 * @type {(link: string, listed: Assignable[]) => { assignment?: Assignment, problem?: string }}
 */
export function read(link, listed) {
  const [found, version, content, check] = unquoted(link).replace(WRAPPING, "").match(CODE) ?? [];
  if (!found) return { problem: "none" };
  if (version !== VERSION) return { problem: "newer" };
  if (!content || check !== checkOf(content)) return { problem: "damaged" };
  let tagged;
  try {
    tagged = unpacked(content);
  } catch {
    return { problem: "damaged" };
  }
  if (fault(tagged) || new Set(tagged.exercises).size < tagged.exercises.length)
    return { problem: "damaged" };
  const known = new Map(listed.map(({ id }) => [tag(id), id]));
  const exercises = tagged.exercises.flatMap((each) => known.get(each) ?? []);
  if (exercises.length < tagged.exercises.length) return { problem: "unknown" };
  const [id, code] = [hash(`${tagged.salt} ${tagged.title}`), `${version}.${content}.${check}`];
  return { assignment: { ...tagged, exercises, id, code } };
}

/** The whole link, in this page's edition. @type {(code: string) => string} */
export const addressOf = (code) => new URL(`assignment.html?a=${code}`, location.href).href;
