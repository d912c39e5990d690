// What a pane says about the code that is kept: where it came from, and its other versions.
import { download } from "../exercise/backup.js";
import { forget } from "../exercise/choices.js";
import { codeStore } from "../exercise/code.js";
import { inBrowser } from "../exercise/stores.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { coloured } from "./colours.js";
import { t } from "./source.js";

/** @type {(at: string) => string} */
function when(at) {
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
  const date = new Date(at);
  return Number.isNaN(+date) ? "?" : date.toLocaleString(document.documentElement.lang, style);
}

/** @type {(pane: Pane, code: Kept | undefined) => Child} */
export function keeping({ source: { place, problem }, take, undone }, code) {
  const isExportable = codeStore === inBrowser && (problem === "blocked" || problem === "full");
  /** @param {Kept["others"][0]} other */
  const version = ({ text, at, imported, aside }) =>
    h(
      "details.tm-other",
      h(
        "summary",
        t(imported ? "other-imported" : aside ? "other-aside" : "other", { when: when(at) }),
      ),
      h("pre.highlight", { tabindex: 0 }, coloured(text)),
      h(
        "div.tm-buttons",
        button(t("take"), () => take(text)),
        button(t("drop"), () => forget(place, text)),
      ),
    );
  return [
    code?.imported && h("p.tm-imported", t("imported")),
    h(
      "div.tm-keeping",
      problem && h("p.tm-bad", { role: "alert" }, t(`unsaved.${problem}`)),
      isExportable && button(t("export"), download),
    ),
    code?.others.filter(({ text }) => text !== undone?.text).map(version), // that has its button
  ];
}
