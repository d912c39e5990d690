// Reading and changing the record, for a page that has to work even if that cannot be saved.
import { askToKeep, download } from "../exercise/backup.js";
import { inBrowser } from "../exercise/stores.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";

/** @type {(f: Live) => Progress} */
export function recordOf(f) {
  f.keep("watching", [], () => {
    inBrowser.watch(() => f.note({}));
    document.addEventListener("visibilitychange", () => f.note({})); // it may be another day
  });
  return f.local.standIn ?? inBrowser.read().record;
}

/** @type {(f: Live, edit: (record: Progress) => Progress) => void} */
export function change(f, edit) {
  const problem = inBrowser.change(edit);
  // A newer version's record is left alone, so the page keeps one of its own while it is open.
  f.note({ problem, standIn: problem === "newer" ? edit(recordOf(f)) : undefined });
  askToKeep();
}

/**
 * Why answers are not being kept, if they are not.
 * @type {(f: Live) => Tree}
 */
export function unsaved(f) {
  const { problem } = f.local;
  return h(
    "div.tm-keeping",
    problem && h("p.tm-bad", { role: "alert" }, f.t(`unsaved.${problem}`)),
    problem && problem !== "newer" && button(f.t("export"), download),
  );
}
