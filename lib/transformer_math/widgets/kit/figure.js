// The frame around every figure, and the pieces of its layout.
import { h } from "./dom.js";
import { live } from "./live.js";
import { undoneByScrolling } from "./pointer.js";

const GAP = 24;

/** @type {<Settings = any, Data = any>(view: (f: Live<Settings, Data>) => Child) => Mount} */
export function figure(view) {
  /** @type {(f: Live, added?: { button: Child, notes: Child }) => Child} */
  const framed = (f, added) => [
    h(
      "div.tm-head",
      h("div.tm-title", { id: `${f.id}-title` }, f.t("title")),
      added?.button,
      h("button.tm-button.tm-reset", { type: "button", onclick: f.reset }, f.t("reset")),
    ),
    added?.notes,
    h(
      "div.tm-body",
      {
        role: "group",
        "aria-labelledby": `${f.id}-title`,
        "aria-describedby": `${f.id}-about`,
        ...undoneByScrolling(f),
      },
      view(f),
    ),
    h("p.tm-unseen", { id: `${f.id}-about` }, f.t("description")),
    f.data.byHand && h("p.tm-note", f.t("by-hand", { what: f.t("what-is-by-hand") })),
  ];
  return live("tm-figure", (f) => framed(f, f.frame?.(f)));
}

/**
 * Widths in the given proportions if each can have `least` pixels, else the full width each.
 * @type {(f: Live, shares: Vector, least?: number) => Vector}
 */
export function columns(f, shares, least = 240) {
  const room = f.width - GAP * (shares.length - 1);
  const total = shares.reduce((a, b) => a + b);
  const widths = shares.map((share) => Math.floor((room * share) / total));
  return Math.min(...widths) >= least ? widths : shares.map(() => f.width);
}

/** @type {(...panels: Child[]) => Tree} */
export const row = (...panels) => h("div.tm-row", panels);

/** @type {(width: number | null, caption: Child, ...content: Child[]) => Tree} */
export const panel = (width, caption, ...content) =>
  h(
    "div.tm-panel",
    { style: width && `width:${width}px` },
    caption && h("div.tm-caption", caption),
    content,
  );

/**
 * A short panel that sits level with the middle of a tall neighbour.
 * @type {typeof panel}
 */
export const aside = (...parts) => ({ ...panel(...parts), className: "tm-panel tm-aside" });

/**
 * What the figure shows just now, in words.
 * @type {(...content: Child[]) => Tree}
 */
export const readout = (...content) => h("p.tm-readout", { role: "status" }, content);

/**
 * Entries are [class, text]; the class sets the colour and style of a sample line.
 * @type {(...entries: Child[][]) => Tree}
 */
export const legend = (...entries) =>
  h(
    "div.tm-legend",
    entries.map(([kind, text]) => h("span", h("i", { class: kind }), text)),
  );
