// Code before it is touched. Every reader loads this, so all that can wait is in `pane.js`.
import { codeStore, keep, kept } from "../exercise/code.js";
import { keepKey } from "../kit/keys.js";
import { topic, wordsOf } from "../kit/words.js";

export const t = wordsOf("editor");

/** @type {(tag: string, properties?: object) => any} */
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const jupyter = () =>
  document.querySelector(".book-launch")?.getAttribute("href") ?? "index.html#three-ways-to-use-it";

let tabbing = false;
for (const type of /** @type {const} */ (["keydown", "keyup"]))
  addEventListener(type, ({ key }) => (tabbing = type === "keydown" && key === "Tab"), true);

/**
 * Make `pre` editable, with a Run button in `bar`.
 * @type {(parts: Pick<Source, "root" | "place" | "pre" | "bar" | "note">) => Source}
 */
export function writable(parts) {
  const { root, place, pre, bar } = parts;
  const [book, seen] = [pre.textContent, kept(place)?.text ?? null];
  const holder = make("div", { className: "tm-source", tabIndex: 0 });
  const run = make("button", { className: "tm-run", textContent: t("run") });
  /** @type {Source} */
  const source = {
    ...parts,
    book,
    seen,
    holder,
    text: seen ?? book,
    stub() {
      if ("cell" in place || source.text !== book) return undefined;
      // One that repeats an earlier exercise asks for the whole function to be pasted over it.
      return [root.dataset.answers ? 0 : book.lastIndexOf("raise "), book.length];
    },
    write(text, since = source.seen) {
      source.problem = keep(place, text === book ? null : text, since);
      [source.text, source.seen] = [text, kept(place)?.text ?? null];
    },
    fail: () => source.note({ why: "editor" }),
  };
  /** @type {Promise<ReturnType<typeof import("./pane.js").pane> | void>} */
  let pane;
  const load = () => (pane ??= import("./pane.js").then((m) => m.pane(source), source.fail));

  /** A phone shows its keyboard only for a field that gets the focus within the tap itself. */
  function touch(from = source.text.length, to = from) {
    if (source.editor) return source.editor.focus();
    if (!source.field) {
      const field = (source.field = make("textarea", { defaultValue: source.text }));
      for (const name of ["autocorrect", "autocapitalize"]) field.setAttribute(name, "off");
      field.setAttribute("aria-label", t("label"));
      field.spellcheck = false;
      field.oninput = () => {
        pre.textContent = `${field.value}\n`;
        source.write(field.value);
      };
      const [start, end] = (from === to && source.stub()) || [from, to];
      field.setSelectionRange(start, end);
      holder.classList.add("tm-open");
      holder.tabIndex = -1;
      holder.append(field);
    }
    source.field?.focus({ preventScroll: !source.passing });
    load().then((pane) => pane?.touch());
  }

  run.onclick = () => {
    root.setAttribute("aria-busy", "true");
    load().then((pane) => (pane ? pane.run() : root.removeAttribute("aria-busy")));
  };

  let pressed = false;
  const on = holder.addEventListener.bind(holder);
  on("mousedown", () => ([pressed, source.passing] = [true, false]));
  on("focusout", () => (pressed &&= holder.contains(document.activeElement)));
  on("focusin", (/** @type {any} */ { target, relatedTarget }) => {
    if (pressed || holder.contains(relatedTarget)) return;
    source.passing = tabbing;
    if (target === holder || target === pre) touch();
  });

  /** @type {(node?: Node | null, offset?: number) => number} */
  function upTo(node, offset = 0) {
    const range = new Range();
    range.setStart(pre, 0);
    range.setEnd(node ?? pre, offset);
    return `${range}`.length;
  }
  on("click", (/** @type {MouseEvent} */ { clientX: x, clientY: y }) => {
    const chosen = /** @type {Selection} */ (getSelection());
    if (source.field || source.editor) return touch();
    if (chosen.type === "Range" && pre.contains(chosen.anchorNode)) {
      const {
        startContainer: a,
        startOffset: i,
        endContainer: b,
        endOffset: j,
      } = chosen.getRangeAt(0);
      return "cell" in place || touch(upTo(a, i), upTo(b, j)); // a cell's is for copying
    }
    const [at, old] = [
      document.caretPositionFromPoint?.(x, y),
      document.caretRangeFromPoint?.(x, y),
    ];
    const [node, offset] = [at?.offsetNode ?? old?.endContainer, at?.offset ?? old?.endOffset];
    const caret = new Range();
    caret.setStart(node ?? pre, offset ?? 0);
    const level = ({ top, bottom } = caret.getBoundingClientRect()) => (top + bottom) / 2;
    const before = level();
    touch(upTo(node, offset));
    // On a phone the code has just grown.
    scrollBy({ top: level() - before, behavior: "instant" });
  });

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { key, shiftKey } = event;
    if (event.isComposing || event.keyCode === 229 || key === "Shift") return;
    if (key !== "Tab") source.passing = key === "Escape";
    if (key === "Enter" && (shiftKey || event.ctrlKey || event.metaKey)) run.click();
    else if (key === "Tab" && source.passing) return event.stopPropagation();
    else if (key === "Tab" && event.target === source.field && !shiftKey)
      document.execCommand("insertText", false, "    ");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  on("keydown", press, true);
  on("keydown", keepKey);
  on("compositionstart", () => (source.composing = true));
  on("compositionend", () => (source.composing = false));

  pre.removeAttribute("data-code");
  holder.dataset.code = "";
  pre.replaceWith(holder);
  holder.append(pre);
  bar.append(run);
  if (seen !== null) pre.textContent = seen;
  const follow = () => kept(place) && load();
  codeStore.watch(follow);
  source.ready = follow();
  return source;
}

/** @type {(element: HTMLElement, marks: Marks) => void} */
export function mark({ dataset }, marks) {
  for (const name of /** @type {const} */ (["verdict", "mistake", "mistakes"])) {
    if (marks[name]) dataset[name] = marks[name];
    else delete dataset[name];
  }
}

/** Bring a cell to life. One with `data-answers` repeats another chapter's exercise. */
export function cell(/** @type {any} */ root) {
  const { cell, answers } = root.dataset;
  const bar = make("div", { className: "tm-bar" });
  root.querySelector(".cell_input").after(bar);
  const failure = make("p", { className: "book-failure", role: "alert" });
  return writable({
    root,
    bar,
    place: cell ? { cell: `${topic}/${cell}` } : { exercise: answers },
    pre: root.querySelector("[data-code]"),
    note({ marks, why }) {
      if (marks) mark(root, marks);
      if (why !== "editor") return;
      const link = make("a", { href: jupyter(), textContent: t("jupyter") });
      failure.replaceChildren(`${t("why.editor")} `, link);
      root.append(failure);
    },
  }).ready;
}
