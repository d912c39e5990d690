// The search's index, which `site/search/` writes.

interface SearchEntry {
  /** A chapter's section, another page's, an exercise, or something in the library's reference. */
  kind: "section" | "page" | "exercise" | "name";
  address: string;
  page: string;
  title: string;
  /** Its prose, a paragraph to a line. `scripts.js` reads its subscripts and superscripts. */
  text: string;
  /** What it has in italics or bold, as a name is where it is introduced. */
  stressed?: string;
  /** The words of its code, tables, figures and claims, which count but make no excerpt. */
  unquoted?: string;
  /** Such as "equation 5.3", "exercise 5.3" or "chapter 5". */
  numbers?: string[];
}

interface SearchTerm {
  name: string;
  /** Its name in the other edition. */
  twin: string;
  spellings: string[];
  definition: string;
  /** The addresses of its entry in the glossary, and of the section that teaches it. */
  entry: string;
  taught: string;
}

interface SearchIndex {
  words: Table<string>;
  entries: SearchEntry[];
  terms: SearchTerm[];
}

/** One thing that a query asks for. */
interface Sought {
  /** The source of a regular expression for all the ways in which the book may write it. */
  pattern: string;
  term?: SearchTerm;
}

declare const bookIndex: SearchIndex;
/** Porter's, from Sphinx's `language_data.js`. */
declare const Stemmer: new () => { stemWord(word: string): string };
