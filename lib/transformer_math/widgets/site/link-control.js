// What the website adds to a figure's frame: a button that copies a link, and notes about links.
import { h } from "../kit/dom.js";
import { say } from "../kit/words.js";
import { fragment, LONGEST } from "./link-format.js";

/** How long it says that the link was copied, in milliseconds. */
const SAID_FOR = 4000;
/** What `site/links.py` put in a page that has figures. */
const page = JSON.parse(document.getElementById("tm-links")?.textContent ?? "null");
const isLocal = ["", "localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

/** @type {Live["t"] | undefined} */
export const linkWords = page ? (key, fields) => say(page.words, key, fields) : undefined;
const t = /** @type {Live["t"]} */ (linkWords);

const fixedOf = (/** @type {Live} */ f) => /** @type {any} */ (f.root).model.get("_fixed");

/** @type {(f: Live) => Table<import("./link-rules.js").Rule>} */
export const rulesOf = (f) => page.rules[fixedOf(f).module];

/** @type {WeakMap<Element, Live>} */
const drawn = new WeakMap();

/**
 * Call `use` with a figure's `f`, once it has been drawn.
 * @type {(root: Element, use: (f: Live) => void) => void}
 */
export function whenDrawn(root, use) {
  const f = drawn.get(root);
  if (f) use(f);
  else root.addEventListener("tm-drawn", () => whenDrawn(root, use), { once: true });
}

/**
 * It holds only what differs from the book's.
 * @type {(f: Live) => string}
 */
function fragmentOf(f) {
  const { opening } = fixedOf(f);
  const moved = Object.entries(rulesOf(f))
    .map(([name, { noted }]) => [name, noted ? f.local[name] : f.s[name]])
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(opening[name]));
  return fragment(f.root, Object.fromEntries(moved));
}

const addressOf = (/** @type {Live} */ f) => location.href.replace(/[?#].*/, "") + fragmentOf(f);

/** @param {Live} f */
async function copy(f) {
  const copying = { outcome: "copied" };
  if (fragmentOf(f).length > LONGEST) copying.outcome = "too-much";
  else {
    try {
      await navigator.clipboard.writeText(addressOf(f));
    } catch {
      copying.outcome = "copy-this";
    }
  }
  f.note({ copying });
  if (copying.outcome === "copy-this") {
    queueMicrotask(() => f.root.querySelector("input")?.focus());
  } else setTimeout(() => f.local.copying === copying && f.note({ copying: null }), SAID_FOR);
}

/**
 * It lies over the figure, so that nothing moves.
 * @type {(f: Live, outcome: string) => Tree}
 */
function said(f, outcome) {
  function close() {
    f.note({ copying: null });
    /** @type {HTMLElement} */ (f.root.querySelector(".book-link")).focus();
  }
  const select = (/** @type {Heard<Event>} */ { target }) =>
    target.setSelectionRange(0, target.value.length);
  return h(
    "div.book-link-said",
    { onkeydown: (event) => event.key === "Escape" && close() },
    h("p", t(outcome), isLocal && outcome !== "too-much" && [" ", t("local")]),
    outcome === "copy-this" &&
      h(
        "div",
        h("input", {
          readonly: true,
          "aria-label": t("copy"),
          value: addressOf(f),
          onfocus: select,
          onclick: select,
        }),
        h("button.tm-button", { type: "button", onclick: close }, t("close")),
      ),
  );
}

/** @type {NonNullable<Live["frame"]>} */
export default function frame(f) {
  if (!drawn.has(f.root)) {
    drawn.set(f.root, f);
    queueMicrotask(() => f.root.dispatchEvent(new Event("tm-drawn")));
  }
  const { copying, linked } = f.local;
  const attributes = { type: "button", "aria-label": t("about"), title: t("about") };
  return {
    button: h("button.book-link", { ...attributes, onclick: () => copy(f) }, h("span", t("copy"))),
    notes: [
      h("div.book-link-place", { "aria-live": "polite" }, copying && said(f, copying.outcome)),
      linked && h("p.book-link-note", { role: linked.isBad && "alert", tabindex: -1 }, linked.text),
    ],
  };
}
