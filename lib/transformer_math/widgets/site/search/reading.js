// Reading a query: which of the glossary's terms it names, and which other words it has.
/* global Stemmer */
import { american, isEnding, isKorean, keyOf, nearest } from "./spelling.js";
import { otherForms, stems, wordsIn } from "./spelling.js";

/** Words that make a question of a term, and say nothing of where its answer is. */
const ASKING = new Set(
  `a about an and are as at be by can define definition do does explain explained for from how i in
  is it its meaning my of on or s that the to use used vs we what whats when where which why with
  work works you 왜 어떻게 무엇 뭐 뭐야 뭐예요 뭔가 뭔지 뜻 의미 정의 설명 개념 이유 원리 동작 작동 방법
  대해 대한 것 쓰는`.split(/\s+/),
);

/** @type {<Made>(make: (key: string) => Made) => (key: string) => Made} */
export function remembering(make) {
  const made = new Map();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}

/** No term has more words than this. */
const LONGEST = 7;

/**
 * One syllable is seldom the whole stem, unless a sure particle follows: 키를, but not 길이.
 * @type {(stem: string, word: string) => boolean}
 */
const isLikely = (stem, word) => stem.length > 1 || stem === word || /[을를은는의에]/.test(word[1]);

/**
 * @typedef {object} Reading
 * @property {Sought[]} sought
 * @property {SearchTerm} [term] if the query is that term and no more
 * @property {{ typed: string, meant: string }[]} corrected
 * @property {string[]} absent
 */

/**
 * A function that reads queries. `book` is all the text, in lower case.
 * @type {(terms: SearchTerm[], book: string) => (query: string) => Reading}
 */
export function reader(terms, book) {
  /** @type {Map<string, SearchTerm>} */
  const named = new Map();
  for (const term of terms) for (const name of term.spellings) named.set(keyOf(name), term);
  for (const term of terms) named.set(keyOf(term.twin), term).set(keyOf(term.name), term);

  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const word of book.match(/[a-z][a-z\d]*|[가-힣]+/g) ?? []) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const vocabulary = [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
  const stemmer = new Stemmer();
  /** The stemmer would take "instalment" for a form of "install". */
  const root = (/** @type {string} */ word) =>
    /^instalments?$/.test(word) ? "instalment" : stemmer.stemWord(american(word));
  const occurs = remembering((pattern) => new RegExp(pattern).test(book));

  /** In a long Korean word, spacing may differ: 셀프어텐션 finds 셀프 어텐션. */
  const spaced = (/** @type {string} */ word) => [...word].join(word.length > 3 ? " ?" : "");

  /**
   * 온도 only seems to end in a particle: the book has 온도를, so it is a noun as it stands.
   * @type {(word: string) => string}
   */
  function koreanStem(word) {
    const all = stems(word);
    const isNoun = (/** @type {string} */ each) => occurs(`${spaced(each)}[을를이가](?![가-힣])`);
    const usable = all.filter((each) => isLikely(each, word));
    const stem = usable.find(isNoun) ?? usable.findLast((each) => occurs(spaced(each)));
    return stem ?? all.find(isNoun) ?? word;
  }

  /**
   * A Korean word is found inside longer ones, and an English one in any of its forms.
   * @type {(word: string) => string}
   */
  const patternOf = remembering((word) => {
    if (isKorean(word)) return spaced(koreanStem(word));
    if (!/^[a-z\d]+$/.test(word)) return word;
    const [start, stem] = [word.slice(0, 3), root(word)];
    const forms = vocabulary.filter((each) => each.startsWith(start) && root(each) === stem);
    return `\\b(?:${[...new Set([word, ...forms])].join("|")})(?![a-z\\d])`;
  });

  /** @type {(words: string[]) => string} */
  const phrase = (words) => words.map(patternOf).join("[ ’'_@–-]{0,2}");

  /**
   * The keys that these words may stand for, less a plural's ending or a particle.
   * @type {(words: string[]) => string[]}
   */
  function keysOf(words) {
    const [last, key] = [words[words.length - 1], keyOf(words.join(""))];
    if (!isKorean(last)) return otherForms(key);
    const kept = stems(last).filter((stem) => isLikely(stem, last) || stem === koreanStem(last));
    return kept.map((stem) => keyOf([...words.slice(0, -1), stem].join("")));
  }

  /** @type {(words: string[]) => SearchTerm | undefined} */
  const termOf = (words) => named.get(keysOf(words).find((key) => named.has(key)) ?? "");

  /** @type {(words: string[]) => SearchTerm | undefined} */
  function termNear(words) {
    if (words.every((word) => occurs(patternOf(word)))) return undefined;
    const near = keysOf(words).map((key) => nearest(key, named.keys()));
    return named.get(near.find(Boolean) ?? "");
  }

  /** @type {(words: string[], term: SearchTerm) => Sought} */
  function asTerm(words, term) {
    const name = wordsIn(term.name.replace(/['’]s\b/, ""));
    const own = isKorean(term.name) ? name.map(spaced).join("[ -]?") : phrase(name);
    const isWritten = words.every((word) => occurs(patternOf(word)));
    return { term, pattern: isWritten ? `${own}|${phrase(words)}` : own };
  }

  /**
   * Most of a Korean compound that the book does not have: 극좌표 for 극좌표계.
   * @type {(word: string) => string | undefined}
   */
  function longestPart(word) {
    const stem = isKorean(word) && word.length <= 12 ? koreanStem(word) : "";
    for (let length = stem.length - 1; length >= Math.max(2, 0.6 * stem.length); length--) {
      const ends = [stem.slice(0, length), stem.slice(-length)];
      const found = ends.find((part) => occurs(spaced(part)));
      if (found) return found;
    }
    return undefined;
  }

  const isAsking = (/** @type {string} */ word) => stems(word).some((stem) => ASKING.has(stem));

  return (query) => {
    const typed = wordsIn(query);
    // A particle stands alone after Latin letters, as in "LoRA가".
    const all = typed.filter((word, n) => !(n && !isKorean(typed[n - 1]) && isEnding(word)));
    const isIdle = all.map((word) => isAsking(word) && !all.every(isAsking));
    /** @type {Reading} */
    const reading = { sought: [], corrected: [], absent: [] };
    if (!all.length) return reading;

    /** @type {(words: string[]) => SearchTerm | undefined} */
    function mistyped(words) {
      const term = termNear(words);
      if (term) reading.corrected.push({ typed: words.join(" "), meant: term.name });
      return term;
    }

    const core = all.slice(isIdle.indexOf(false), isIdle.lastIndexOf(false) + 1);
    const tails = all.slice(0, isIdle.indexOf(false) + 1).map((_, n) => all.slice(n));
    const whole = [typed, ...tails, core].map(termOf).find(Boolean) ?? mistyped(core);
    if (whole) return { ...reading, term: whole, sought: [asTerm(core, whole)] };

    for (let at = 0, length; at < all.length; at += length) {
      length = Math.min(LONGEST, all.length - at);
      while (length > 1 && !termOf(all.slice(at, at + length))) length--;
      const words = all.slice(at, at + length);
      if (length === 1 && isIdle[at]) continue;
      const [word, term] = [words[0], termOf(words) ?? mistyped(words)];
      if (term) reading.sought.push(asTerm(words, term));
      else if (occurs(patternOf(word))) reading.sought.push({ pattern: patternOf(word) });
      else {
        const meant = nearest(word, vocabulary) ?? longestPart(word);
        if (meant) reading.sought.push({ pattern: patternOf(meant) });
        if (meant) reading.corrected.push({ typed: word, meant });
        else reading.absent.push(word);
      }
    }
    return reading;
  };
}
