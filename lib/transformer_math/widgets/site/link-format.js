// A figure and its settings as the fragment of an address, which docs/links.md describes.
import { allows } from "./link-rules.js";

const VERSION = "1";
/** In characters. */
export const LONGEST = 32_000;

/** Why a link's settings are not used. Its message is the key of its words. */
export class BadLink extends Error {
  /** @param {string} reason @param {string} [setting] */
  constructor(reason, setting = "") {
    super(reason);
    this.setting = setting.replace(/^(.{24}).+/su, "$1…");
  }
}

export const isFigureLink = (/** @type {string} */ hash) => hash.startsWith("#figure=");

/** @type {(name: string | null | undefined) => HTMLElement[]} */
const named = (name) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-figure]")]).filter(
    (root) => root.dataset.figure === name,
  );

/**
 * The figure that a fragment names, if the page has it.
 * @type {(hash: string) => HTMLElement | undefined}
 */
export function figureAt(hash) {
  if (!isFigureLink(hash)) return undefined;
  const parts = new URLSearchParams(hash.slice(1));
  return named(parts.get("figure"))[Number(parts.get("n") ?? 1) - 1];
}

/**
 * Base 64 has no brackets or quotation marks, at which a messenger would end the link.
 * @type {(root: HTMLElement, settings: Table) => string}
 */
export function fragment(root, settings) {
  const { figure } = root.dataset;
  const n = named(figure).indexOf(root) + 1;
  const bytes = new TextEncoder().encode(JSON.stringify(settings));
  const packed = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#figure=${figure}${n > 1 ? `&n=${n}` : ""}&v=${VERSION}&s=${safe}`;
}

/** @type {(packed: string) => unknown} */
function unpacked(packed) {
  try {
    const text = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw new BadLink("damaged");
  }
}

/**
 * All of a fragment's settings, or else it throws a `BadLink`.
 * @type {(hash: string, rules: Table<import("./link-rules.js").Rule>) => Table}
 */
export function settingsIn(hash, rules) {
  if (hash.length > LONGEST) throw new BadLink("long");
  const parts = new URLSearchParams(hash.slice(1));
  if (parts.get("v") !== VERSION) throw new BadLink(parts.get("v") ? "version" : "damaged");
  const settings = unpacked(parts.get("s") ?? "");
  if (!settings || typeof settings !== "object" || Array.isArray(settings)) {
    throw new BadLink("damaged");
  }
  for (const [name, value] of Object.entries(settings)) {
    if (!Object.hasOwn(rules, name)) throw new BadLink("unknown", name);
    if (!allows(rules[name], value)) throw new BadLink("value", name);
  }
  return settings;
}
