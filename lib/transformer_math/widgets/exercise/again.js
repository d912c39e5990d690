// Asking a box's question again, with new numbers. The kernel sends them, or else the bank has them.
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { asked, recall } from "./answers.js";
import { freshSeed, question } from "./bank.js";
import { inBrowser } from "./stores.js";

/** @type {(f: Box) => Promise<void>} */
async function askAgain(f) {
  const { store, dataset } = f.root;
  const seed = freshSeed(store.read().record, dataset.exercise, f.s.seed);
  f.note({ failed: false });
  if (store !== inBrowser) return f.set({ seed });
  try {
    f.set({ seed, _answer: await question(dataset.exercise, seed) });
  } catch {
    f.note({ failed: true });
  }
}

/**
 * Once other numbers have arrived, nothing stays of the last ones, and least of all a solution.
 * @type {(f: Box) => void}
 */
export function turnThePage(f) {
  const { seed = 0 } = asked(f);
  if (seed === (f.local.showing ?? 0)) return;
  f.note({ showing: seed, draft: "", asked: false });
  recall(f);
  for (const fold of f.root.querySelectorAll("details")) fold.open = false;
  if (f.root.contains(document.activeElement)) f.root.querySelector("input")?.focus();
}

/** @type {(f: Box) => Child} */
export function again(f) {
  if (!f.data.fresh) return null;
  const { seed = 0 } = asked(f);
  const waiting = seed !== f.s.seed && f.t(f.hasKernel() ? "fresh.waiting" : "fresh.no-kernel");
  return h(
    "div.tm-buttons.tm-again",
    button(f.t("fresh.again"), () => askAgain(f)),
    seed > 0 && button(f.t("fresh.back"), () => f.set({ seed: 0 })),
    h("span.tm-note", { "aria-live": "polite" }, f.local.failed ? f.t("fresh.failed") : waiting),
  );
}
