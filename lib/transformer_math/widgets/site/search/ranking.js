// Which places answer a query, the best first.
import { reader, remembering } from "./reading.js";
import { levelled } from "./scripts.js";
import { plain } from "./spelling.js";

/** A chapter teaches. The other pages point to it, and an exercise assumes it. */
const WORTH = { section: 1, page: 0.5, exercise: 0.35, name: 1 };
/** These sections name everything in their chapter, and explain none of it. */
const SUMMARY = /#(recap|where-to-go-next|the-whole-book-on-one-page)$/;
/** These use what the others have taught. */
const USING = /#(lab-|back-to-the-)/;
/** BM25's usual constants: how soon repeats stop counting, and how far length counts against. */
const [K, B] = [1.2, 0.75];
/** A word earns at most 1 in the text, and this much more in a heading or in italics. */
const [IN_TITLE, STRESSED] = [0.6, 0.3];
/** What the section that teaches a term earns, times the term's share of the query. */
const TAUGHT = 1.2;
/** What two neighbours in a query earn for being side by side in the text, and in one sentence. */
const TOGETHER = { "[^.?!]{0,3}": 0.5, "[^.?!]{0,60}": 0.2 };
const NUMBERED = {
  exercise: /^(?:exercises?|ex|problem|question|연습 ?문제|연습|문제)?[ .]*(\d+)[.-](\d+) ?번?$/,
  equation: /^(?:equation|eqn?|formula|수?식)?[ .]*\(?(\d+)\.(\d+)\)?$/,
  chapter: /^(?:chapter|ch|챕터)[ .]*(\d+)$|^제? ?(\d+) ?장$/,
};

/**
 * @typedef {import("./reading.js").Reading & { found: SearchEntry[], defined?: SearchTerm }} Results
 * `defined` is the term that the first place teaches, if the query names it.
 */

/**
 * The exercise, equation or chapter that the query gives the number of.
 * @type {(entries: SearchEntry[], query: string) => SearchEntry[]}
 */
const numbered = (entries, query) =>
  Object.entries(NUMBERED).flatMap(([kind, form]) => {
    const parts = form.exec(plain(query))?.slice(1).filter(Boolean).map(Number);
    return entries.filter((entry) => entry.numbers?.includes(`${kind} ${parts?.join(".")}`));
  });

/** d_k is "dk", as it is in a formula, and n_heads is two words. */
const spelt = (/** @type {string} */ text) =>
  plain(text)
    .replace(/\b([a-z])_([a-z\d])\b/g, "$1$2")
    .replaceAll("_", " ");

const isCode = (/** @type {string} */ query) => /[_.(]/.test(query);

/**
 * The library's names that end in the query, those at the top of a module first. A plain word is
 * not taken for a module's or a method's.
 * @type {(entries: SearchEntry[], query: string) => SearchEntry[]}
 */
function called(entries, query) {
  const name = `.${query.replace(/^transformer_math\.|\(.*\)$/g, "")}`;
  const depth = (/** @type {SearchEntry} */ entry) => entry.title.split(".").length;
  return entries
    .filter(({ kind, title }) => kind === "name" && `.${title}`.endsWith(name))
    .filter(({ address }) => isCode(query) || !/#module-|\.[A-Z]\w*\.\w+$/.test(address))
    .sort((a, b) => depth(a) - depth(b));
}

/**
 * A function from a query to its results.
 * @type {(index: SearchIndex) => (query: string) => Results}
 */
export function searcher({ entries, terms }) {
  const texts = entries.map(({ address, title, text, stressed = "", unquoted = "" }) => ({
    stressed: plain(stressed),
    // A Korean section's id is its English heading.
    title: spelt(`${title}. ${address.match(/#([a-z\d-]+)$/)?.[1].replaceAll("-", " ") ?? ""}`),
    body: spelt(`${levelled(text)} ${unquoted}`),
  }));
  const read = reader(terms, texts.map(({ title, body }) => `${title} ${body}`).join(" "));
  const sections = texts.filter((_, n) => entries[n].kind === "section");
  const usual = sections.reduce((total, { body }) => total + body.length, 0) / sections.length;

  /** A link to a whole chapter leads to its opening. */
  const teaching = (/** @type {SearchTerm} */ { taught }) =>
    entries.find(({ address }) => address === taught || address.startsWith(`${taught}#`));

  /**
   * What a pattern earns each entry, and its weight, which is more if it is rare.
   * @type {(pattern: string) => { earned: Vector, weight: number }}
   */
  const earnings = remembering((pattern) => {
    const expression = new RegExp(pattern, "g");
    const earned = texts.map(({ title, stressed, body }) => {
      const times = body.match(expression)?.length ?? 0;
      const inText = times / (times + K * (1 - B + B * Math.max(0.5, body.length / usual)));
      const inTitle = title.match(expression) ? IN_TITLE : 0;
      return inText + inTitle + (stressed.match(expression) ? STRESSED : 0);
    });
    const having = earned.filter((each, n) => each && entries[n].kind === "section").length;
    const weight = Math.log(1 + sections.length / (1 + having));
    return { earned, weight };
  });

  /** @type {(sought: Sought[]) => SearchEntry[]} */
  function ranked(sought) {
    const each = sought.map(({ pattern, term }) => ({
      ...earnings(pattern),
      taught: term && teaching(term),
    }));
    const whole = each.reduce((total, { weight }) => total + weight, 0);
    const pairs = sought.slice(1).flatMap(({ pattern }, n) =>
      Object.entries(TOGETHER).map(([gap, worth]) => ({
        expression: new RegExp(`(?:${sought[n].pattern})${gap}(?:${pattern})`),
        worth: (worth * whole) / (sought.length - 1),
      })),
    );
    const scored = entries.map((entry, n) => {
      let [score, share] = [0, 0];
      for (const { earned, weight, taught } of each) {
        const all = earned[n] + (entry === taught ? (TAUGHT * weight) / whole : 0);
        score += weight * all;
        share += all && weight / whole;
      }
      for (const { expression, worth } of share ? pairs : []) {
        if (expression.test(`${texts[n].title}. ${texts[n].body}`)) score += worth;
      }
      const { kind, address } = entry;
      const worth = WORTH[kind] * (SUMMARY.test(address) ? 0.6 : USING.test(address) ? 0.85 : 1);
      return { entry, share, score: score * share * worth };
    });
    const most = Math.max(...scored.map(({ share }) => share));
    return scored
      .filter(({ share }) => share > 0.45 * most)
      .sort((a, b) => b.score - a.score)
      .map(({ entry }) => entry);
  }

  return (typed) => {
    const query = typed.trim();
    const byNumber = numbered(entries, query);
    if (byNumber.length) return { found: byNumber, sought: [], corrected: [], absent: [] };

    const reading = read(spelt(query));
    const [rest, names] = [ranked(reading.sought), called(entries, query)];
    const taught = reading.term && teaching(reading.term);
    const prose = rest.filter(({ kind }) => kind !== "name");
    // "softmax" and "training" are ideas before they are names. "softmax()" is only a name.
    const heading = prose.find(
      ({ kind, address }) => kind === "section" && address.split("#")[1].includes(plain(query)),
    );
    const idea = isCode(query) && names.length ? undefined : (taught ?? heading);
    const first = names.length ? [idea, names[0]] : [taught];
    const order = [...first, ...(idea ? [] : names), ...prose, ...names, ...rest];
    const found = [...new Set(order)].filter((entry) => entry !== undefined);
    const named = reading.sought.map(({ term }) => term);
    const defined = named.find((term) => term && found.length && teaching(term) === found[0]);
    return { ...reading, ...(names.length && { corrected: [], absent: [] }), found, defined };
  };
}
