// Opening a page at the right place, after a reload, Back, Forward, a link or a change of edition.
import { isFigureLink } from "./link-format.js";
import { goTo, here, target } from "./place.js";

/** @typedef {import("./place.js").Place} Place */

/** The part of an address that carries a place to the other edition, less its section. */
const PARAMETER = "place";
/** The part that carries the section, if a figure's settings have the fragment. */
const SECTION = "section";

const nextFrame = () => new Promise(requestAnimationFrame);

/** @type {(page: string, place: Place | null) => string} */
function addressAt(page, place) {
  const address = new URL(page);
  address.search = location.search;
  if (place) {
    address.searchParams.set(PARAMETER, [place.run, place.along, place.y, ...place.open].join("_"));
    address.hash = place.section;
  }
  if (isFigureLink(location.hash)) {
    if (place) address.searchParams.set(SECTION, place.section);
    address.hash = location.hash;
  }
  return address.href;
}

/** The place that the address carries, which is then taken out of it. */
function takeFromAddress() {
  const address = new URL(location.href);
  const numbers = address.searchParams.get(PARAMETER)?.split("_").map(Number);
  if (!numbers) return undefined;
  const section = address.searchParams.get(SECTION) ?? address.hash.slice(1);
  address.searchParams.delete(PARAMETER);
  address.searchParams.delete(SECTION);
  history.replaceState(history.state, "", address);
  const [run, along, y, ...open] = numbers;
  return { section, run, along, y, open };
}

/**
 * The link is brought up to date before any way of following it, such as in a new tab.
 * @type {(link: HTMLAnchorElement, current: () => Place | null) => void}
 */
function leadToTwin(link, current) {
  const page = link.href;
  for (const event of ["pointerdown", "contextmenu", "click"]) {
    link.addEventListener(event, () => (link.href = addressAt(page, current())));
  }
}

/**
 * Each entry of the history keeps its own place.
 * @type {(current: () => Place | null) => void}
 */
function keepInHistory(current) {
  let timer = 0;
  const save = () => history.replaceState({ ...history.state, place: current() }, "");
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(save, 350); // Safari allows only a few changes of the history a second
  }
  addEventListener("scroll", saveSoon);
  addEventListener("toggle", saveSoon, true);
  const isLink = (/** @type {unknown} */ part) =>
    part instanceof Element && part.closest("a[href]");
  addEventListener("click", (event) => isLink(event.target) && save(), true);
  addEventListener("beforeunload", save);
}

/**
 * Call `go` whenever the text changes height, until the page has loaded or the reader acts.
 * @type {(go: () => void, loaded: Promise<unknown>, acted: AbortSignal) => Promise<void>}
 */
async function hold(go, loaded, acted) {
  const again = () => acted.aborted || go();
  const observer = new ResizeObserver(again);
  observer.observe(document.getElementById("main-content") ?? document.body);
  await loaded;
  await nextFrame(); // figures measure their room, and then draw themselves again
  await nextFrame();
  observer.disconnect();
  again();
}

/**
 * Put the reader where they were, or where they were sent, and keep track from then on.
 * @param {object} page
 * @param {Place | null | undefined} page.left what the history had kept
 * @param {Promise<unknown>} page.loaded settles when nothing more will change height
 * @param {AbortSignal} page.acted aborts when the reader first does anything
 */
export async function start({ left, loaded, acted }) {
  const wanted = takeFromAddress() ?? left;
  let holding = true;
  const current = () => (holding && !acted.aborted && wanted ? wanted : here());
  for (const link of document.querySelectorAll(".book-twin"))
    if (link instanceof HTMLAnchorElement) leadToTwin(link, current);
  keepInHistory(current);

  function go() {
    if (wanted) goTo(wanted);
    else if (wanted === undefined) target()?.scrollIntoView({ behavior: "instant" });
  }
  await hold(go, loaded, acted);
  holding = false;
}
