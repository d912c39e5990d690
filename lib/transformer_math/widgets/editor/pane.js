// What a piece of code becomes once it is touched or kept: an editor, its buttons and its results.
import { reminderIsDue } from "../exercise/backup.js";
import { adopt, setAside } from "../exercise/choices.js";
import { codeStore, kept } from "../exercise/code.js";
import { mirror } from "./colours.js";
import "./look.js";
import { recalled, record } from "./verdicts.js";
import { view } from "./view.js";

/** A reader who tabs through the page stays for less than this, and is spared Python's download. */
const PASSING_MS = 1000;

/** If Run is at the foot of the screen, bring the start of its result into sight. */
function reveal(/** @type {Source} */ { bar, root }) {
  const { top } = bar.getBoundingClientRect();
  const foot = visualViewport ? visualViewport.offsetTop + visualViewport.height : innerHeight;
  const hidden = Math.min(top + 150, root.getBoundingClientRect().bottom) - foot;
  if (top < foot && hidden > 0) scrollBy(0, hidden);
}

/** @param {Source} source */
export function pane(source) {
  const { root, place, holder } = source;
  /** @type {Pane} */
  const state = { source, run, visit, putBack, undoPutBack, take };
  const [drawn, reflect] = [view(state), mirror(source)];
  /** @type {Promise<void> | undefined} */
  let editing;

  function draw() {
    const aside = source.text === source.book && kept(place)?.others.find((other) => other.aside);
    if (aside) state.undone ??= { text: aside.text };
    reflect();
    drawn.draw();
  }

  /** @param {string} text */
  function show(text) {
    source.text = text;
    if (source.editor) source.editor.show(text);
    else if (source.field) source.field.value = text;
  }

  /**
   * The code that `text` displaces is kept as another version.
   * @type {(text: string, undone?: Pane["undone"]) => void}
   */
  function take(text, undone) {
    const passed = Boolean(recalled(drawn.id, source.text)?.passed);
    if (undone) setAside(place, passed);
    source.write(text, source.text.trim() ? null : source.seen);
    show(text);
    state.undone = undone;
    draw();
  }

  /** @param {string} text */
  function typed(text) {
    source.write(text);
    state.undone = undefined;
    wake();
    draw();
  }

  async function bringEditor() {
    const { edit } = await import("./codemirror.js");
    // A syllable would break if the field went from under it.
    while (source.composing) await new Promise((later) => setTimeout(later, 50));
    source.editor = edit(source, drawn.about, typed);
    source.field = undefined;
  }
  const editor = () => (editing ??= bringEditor().catch(source.fail));

  let isOffered = false;
  /** @param {boolean} failed */
  function offerSlip(failed) {
    if (failed !== isOffered) source.note({ why: failed ? "python" : undefined });
    isOffered = failed;
  }

  /** @param {string} phase */
  function reach(phase) {
    offerSlip(phase === "failed");
    if (phase !== state.phase && state.last?.stop) drawn.soon();
    state.phase = phase;
  }

  async function wake() {
    const python = await import("./python.js").catch(source.fail);
    if (python && !state.python) python.watch(({ phase }) => reach(phase));
    python?.wake(drawn.progress);
    return (state.python = python ?? undefined);
  }

  function touch() {
    if (!source.passing) wake();
    else setTimeout(() => holder.contains(document.activeElement) && wake(), PASSING_MS);
    editor();
  }

  /** @param {number} line */
  async function visit(line) {
    await editor();
    source.editor?.visit(line);
  }

  /** @param {number} [seconds] The time limit, if not the usual. A slow cell names its own. */
  async function run(seconds = Number(root.dataset.seconds) || undefined) {
    const [{ text }, scrolled] = [source, scrollY];
    if (state.last?.stop && state.last.text === text) return;
    state.last?.stop?.abort();
    const stop = new AbortController();
    /** @type {Run} */
    const mine = { text, seconds, stop, reply: { printed: "" }, withheld: [] };
    state.last = mine;
    root.setAttribute("aria-busy", "true");
    source.editor?.mark();
    adopt(place);
    draw();
    const python = await wake();
    if (python) await python.perform(place, mine, drawn.soon);
    else mine.reply.ended = "unavailable";
    if (python) offerSlip(mine.reply.ended === "unavailable");
    const { verdict, raised } = mine.reply;
    const line = raised?.frames.findLast(({ cell }) => cell === drawn.id)?.line;
    if (line) await editor();
    mine.stop = undefined;
    if (state.last !== mine) return;
    if ("exercise" in place && verdict?.attempted) {
      source.problem ??= record(place.exercise, text, verdict);
      if (reminderIsDue()) source.note({ reminding: true });
    }
    if (source.text === text) source.editor?.mark(line);
    draw();
    if (scrollY === scrolled) reveal(source);
    root.removeAttribute("aria-busy");
    root.dispatchEvent(new CustomEvent("tm-ran", { bubbles: true, detail: place }));
  }

  /** Drop the last run, even if it is still going. @param {Run} [earlier] takes its place */
  function goBack(earlier) {
    state.last?.stop?.abort();
    state.last = earlier;
    root.removeAttribute("aria-busy");
    source.editor?.mark();
  }

  function putBack() {
    const [{ text, book }, last] = [source, state.last?.stop ? undefined : state.last];
    goBack();
    take(book, text === book ? undefined : { text, last });
  }

  function undoPutBack() {
    goBack(state.undone?.last);
    take(state.undone?.text ?? source.text);
  }

  /** Another tab, an import or a reset may have changed what is kept. */
  function follow() {
    const text = kept(place)?.text ?? null;
    if (text !== source.seen && !source.composing) {
      [source.seen, state.undone] = [text, undefined];
      show(text ?? source.book);
      if (text === null && !state.last?.stop) state.last = undefined;
    }
    draw();
  }
  codeStore.watch(() => queueMicrotask(follow));
  holder.addEventListener("compositionend", () => setTimeout(follow));
  holder.addEventListener("focusin", () => source.editor && touch());
  follow();
  return { touch, run };
}
