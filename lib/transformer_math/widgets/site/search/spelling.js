// What makes two spellings the same word: case, spaces, -ise and -ize, endings, and a slip or two.

const ENDINGS = `은 는 이 가 을 를 의 에 와 과 로 도 만 란 나 랑 들 으로 에서 에게 부터 까지 보다 처럼
  마다 이란 이나 이랑 라는 이라는 이다 인가 일까 요 하다 하기 하는 한다 하면 하나 할까 된 된다 되는
  시키기`.split(/\s+/);

export const isKorean = (/** @type {string} */ word) => /[가-힣]/.test(word);

export const plain = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();

/**
 * Its words. A change of script ends one, as in "adam은".
 * @type {(text: string) => string[]}
 */
export const wordsIn = (text) =>
  plain(text)
    .replace(/['’]s\b/g, "s")
    .match(/[가-힣]+|(?:(?![가-힣])[\p{L}\p{N}])+/gu) ?? [];

/** @type {(word: string) => string} */
export const american = (word) =>
  word
    .replace(/([a-z]{3}[iy])s(?=e|ing|ation)/g, "$1z")
    .replace(/([a-z]{3})our/g, "$1or")
    .replace(/centre/g, "center");

/** The same for "KV-cache", "kv cache" and "KVcache". */
export const keyOf = (/** @type {string} */ text) => american(wordsIn(text).join(""));

/**
 * The key, and what it would be less the ending of a plural or of a verb, or with -ing.
 * @type {(key: string) => string[]}
 */
export const otherForms = (key) => [
  key,
  ...(key.length > 3 ? [key.replace(/s$/, ""), key.replace(/es$/, "")] : []),
  key.replace(/ies$/, "y"),
  ...(key.length > 7 ? ["", "e", "ing"].map((ending) => key.replace(/(ing|ed)$/, ending)) : []),
  ...(key.length > 4 ? [`${key}ing`, `${key}${key.at(-1)}ing`] : []),
];

/**
 * A Korean word, and then all that can be left of it as endings come off, the longest first.
 * @type {(word: string) => string[]}
 */
export function stems(word) {
  const found = new Set([word]);
  for (const stem of found) {
    for (const ending of ENDINGS) {
      if (stem.endsWith(ending) && stem !== ending) found.add(stem.slice(0, -ending.length));
    }
  }
  return [...found].sort((a, b) => b.length - a.length);
}

export const isEnding = (/** @type {string} */ word) =>
  stems(word).some((stem) => ENDINGS.includes(stem) && (stem === word || stem.length === 1));

/**
 * How many letters have to be added, dropped, changed or swapped to turn one into the other.
 * @type {(a: string, b: string) => number}
 */
function distance(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const [row, above] = [[i], rows[i - 1]];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
      }
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/**
 * The first of the `known` words that is nearest to a mistyped one, if any is near. A Hangul
 * syllable counts as its two or three letters. The first letter has to be right, or "invariance"
 * would be read as "variance".
 * @type {(typed: string, known: Iterable<string>) => string | undefined}
 */
export function nearest(typed, known) {
  const letters = typed.normalize("NFD");
  let most = letters.length < 5 || /\d/.test(typed) ? 0 : letters.length < 10 ? 1 : 2;
  let best;
  for (const word of known) {
    if (!most) break;
    const other = word.normalize("NFD");
    if (other[0] !== letters[0] || Math.abs(other.length - letters.length) > most) continue;
    const slips = distance(letters, other);
    if (slips <= most) [best, most] = [word, Math.max(0, slips - 1)];
  }
  return best;
}
