// The subscripts and superscripts of a formula, which `prose.py` marks with private characters.

const SCRIPT = /([\ue000\ue001])([^\ue002]*)\ue002/g;

/**
 * As people would type it: "dk", but "d model".
 * @type {(text: string) => string}
 */
export const levelled = (text) =>
  text.replace(SCRIPT, (_, opening, script) =>
    opening === "\ue000" && script.length === 1 ? script : ` ${script} `,
  );

/**
 * Its pieces, each with the tag that it needs, if any.
 * @type {(text: string) => { tag?: string, text: string }[]}
 */
export const pieces = (text) =>
  text.split(SCRIPT).flatMap((part, n, all) => {
    if (n % 3 === 1) return [];
    return { text: part, tag: n % 3 ? (all[n - 1] === "\ue000" ? "sub" : "sup") : undefined };
  });
