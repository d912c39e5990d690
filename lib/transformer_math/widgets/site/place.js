// The reader's place in a page, told by its blocks, since their heights change as it loads.
//
// The editions have the same sections, folds and code cells, but may cut the prose between two
// cells into different paragraphs. So a section is a row of runs: prose, a cell, prose, and so on.
import { figureAt } from "./link-format.js";

/**
 * @typedef {object} Place
 * @property {string} section its id
 * @property {number} run which of the section's runs
 * @property {number} along how far through that run's blocks, from 0 to 1
 * @property {number} y how far that point is below the top of the window
 * @property {number[]} open which of the page's folds are open
 */

/** Just below the header, in pixels. */
const LINE = 80;
/** The glossary's letters are left out, since each edition has its own. */
const BLOCKS = ".bd-article section > :not(section, #glossary > section > h2)";
const FOLDS = ".bd-article section > details";

const folds = () => /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(FOLDS)]);

/** @type {(section: Element) => Element[][]} */
function runsOf(section) {
  /** @type {Element[][]} */
  const runs = [[]];
  for (const block of section.querySelectorAll(":scope > :not(section)")) {
    if (block.matches(".cell")) runs.push([block], []);
    else runs[runs.length - 1].push(block);
  }
  return runs;
}

/** The element that the address points to, if there is one. */
export const target = () =>
  figureAt(location.hash) ?? document.getElementById(location.hash.slice(1));

/** The first block in view, or what a link led to, which near the page's end may be lower. */
function blockBeingRead() {
  const blocks = [...document.querySelectorAll(BLOCKS)];
  const inView = blocks.filter((block) => {
    const { top, bottom } = block.getBoundingClientRect();
    return bottom > LINE && top < innerHeight;
  });
  const linked = target();
  const led = blocks.find((block) => linked?.contains(block) || block.contains(linked));
  return led && inView.includes(led) ? led : inView[0];
}

/** @returns {Place | null} where the reader is, or null at the top of the page */
export function here() {
  const block = scrollY > 0 && blockBeingRead();
  if (!block || !block.parentElement) return null;
  const runs = runsOf(block.parentElement);
  const run = runs.findIndex((blocks) => blocks.includes(block));
  const { top, height } = block.getBoundingClientRect();
  const y = Math.max(LINE, top);
  return {
    section: block.parentElement.id,
    run,
    along: (runs[run].indexOf(block) + (y - top) / height) / runs[run].length,
    y,
    open: folds().flatMap((fold, n) => (fold.open ? [n] : [])),
  };
}

/**
 * Scroll to a `Place`, which may have been taken in the other edition, or at another width.
 * @type {(place: Place) => void}
 */
export function goTo({ section: id, run, along, y, open }) {
  const section = document.getElementById(id);
  if (!section) return;
  folds().forEach((fold, n) => (fold.open ||= open.includes(n)));
  const blocks = runsOf(section)[run] ?? [];
  const position = along * blocks.length + 1e-9; // the start of a block is not the end of the last
  const block = blocks[Math.floor(position)];
  const { top, height } = (block ?? section).getBoundingClientRect();
  scrollBy({ top: top + (block ? position % 1 : 0) * height - y, behavior: "instant" });
}
