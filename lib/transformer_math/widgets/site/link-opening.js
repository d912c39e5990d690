// Giving a figure the settings in the address, when the page opens and when the fragment changes.
import { linkWords, rulesOf, whenDrawn } from "./link-control.js";
import { BadLink, figureAt, isFigureLink, settingsIn } from "./link-format.js";

/** How a sum that went wrong shows in a drawing. */
const NONSENSE = /NaN|Infinity|undefined/;

/**
 * Settings that are each allowed may still be more than the figure can draw together.
 * @type {(f: Live, given: Table) => void}
 */
function show(f, given) {
  const rules = rulesOf(f);
  const those = (/** @type {boolean} */ noted) =>
    Object.fromEntries(Object.entries(given).filter(([name]) => !!rules[name].noted === noted));
  try {
    f.restart(those(false), those(true));
  } catch {
    throw new BadLink("fails");
  }
  const isQuoted = new RegExp(NONSENSE, "i").test(JSON.stringify(given));
  if (!isQuoted && NONSENSE.test(f.root.innerHTML)) throw new BadLink("fails");
}

/** @type {(f: Live, hash: string, t: Live["t"]) => void} */
function open(f, hash, t) {
  try {
    show(f, settingsIn(hash, rulesOf(f)));
    f.note({ linked: { text: t("opened") } });
  } catch (problem) {
    if (!(problem instanceof BadLink)) throw problem;
    const because = t(`because.${problem.message}`, { name: problem.setting });
    f.reset();
    f.note({ linked: { text: `${t("refused")} ${because}`, isBad: true } });
  }
  queueMicrotask(() => {
    const note = /** @type {HTMLElement} */ (f.root.querySelector(".book-link-note"));
    note.focus({ preventScroll: true }); // so that it is read out, and Tab goes on from here
  });
}

/**
 * After Reset, a reload has to show the book's settings too.
 * @param {MouseEvent} event
 */
function forgetOnReset({ target }) {
  const root = figureAt(location.hash);
  if (!(target instanceof Element && target.matches(".tm-reset") && root?.contains(target))) return;
  history.replaceState(history.state, "", `#${root.closest("section")?.id ?? ""}`);
}

/** `returning.js` scrolls to the figure while the page loads. After that it is done here. */
export function start() {
  const t = linkWords;
  if (!t) return;
  const missing = Object.assign(document.createElement("p"), { className: "book-link-note" });
  missing.setAttribute("role", "alert");
  missing.textContent = t("no-figure");

  const follow = (/** @type {boolean} */ scrolls) => {
    const { hash } = location;
    const root = figureAt(hash);
    missing.remove();
    if (!isFigureLink(hash)) return;
    if (root) whenDrawn(root, (f) => location.hash === hash && open(f, hash, t));
    else document.querySelector(".bd-article")?.prepend(missing);
    if (scrolls) (root ?? missing).scrollIntoView({ behavior: "instant" });
  };
  follow(false);
  // Unlike hashchange, this also comes when the same link is followed a second time.
  addEventListener("popstate", () => follow(true));
  addEventListener("click", forgetOnReset);
}
