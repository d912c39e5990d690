// The search page: the results for the query in its address.
/* global bookIndex */
import { h, patch } from "../../kit/dom.js";
import { say } from "../../kit/words.js";
import { excerpt, typeset } from "./excerpt.js";
import { searcher } from "./ranking.js";

/** In characters. The rest of a query is left out. */
const LONGEST = 200;
const AT_FIRST = 20;

/** @type {Live["t"]} */
const t = (key, fields) => say(bookIndex.words, key, fields);

/** @type {(term: SearchTerm) => Tree} */
function definition({ name, twin, definition, entry }) {
  const isKorean = document.documentElement.lang === "ko";
  return h(
    "div.book-defined",
    h("p", h("dfn", name), isKorean && twin !== name && [" ", h("i", { lang: "en" }, twin)]),
    h("p", typeset(definition), " ", h("a", { href: entry }, t("glossary"))),
  );
}

/** @type {(entry: SearchEntry, sought: Sought[], term?: SearchTerm) => Tree} */
function result({ kind, address, page, title, text }, sought, term) {
  const isName = kind === "name" && title !== page;
  const where = [term && t("taught"), page !== title && page].filter(Boolean).join(" · ");
  return h(
    "li",
    { class: term && "book-taught" },
    term && definition(term),
    where && h("p.book-where", where),
    h("a.book-found", { href: address }, isName ? h("code", title) : typeset(title)),
    text && h("p.book-excerpt", { lang: isName && "en" }, excerpt(text, sought)),
  );
}

/** @param {{ root: HTMLElement }} place */
export default function show({ root }) {
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim().slice(0, LONGEST);
  const { found, sought, defined, corrected, absent } = searcher(bookIndex)(query);
  const summary = [
    ...corrected.map((words) => t("corrected", words)),
    found.length > 0 && absent.length > 0 && t("absent", { typed: absent.join(", ") }),
    t(!query ? "prompt" : found.length ? "found" : "nothing", { count: found.length }),
  ];

  /** @param {number} count */
  function draw(count) {
    function showAll() {
      draw(found.length);
      /** @type {HTMLElement} */ (root.querySelectorAll(".book-found")[count]).focus();
    }
    const shown = found.slice(0, count);
    patch(root, [
      h("p.book-summary", { role: "status" }, summary.filter(Boolean).join(" ")),
      h(
        "ol.book-results",
        shown.map((entry, n) => result(entry, sought, n ? undefined : defined)),
      ),
      found.length > count &&
        h("button.book-more", { onclick: showAll }, t("more", { count: found.length - count })),
    ]);
  }

  draw(AT_FIRST);
  for (const field of document.querySelectorAll("input")) {
    if (field.name === "q") field.value = query;
  }
  if (!query) root.parentElement?.querySelector("input")?.focus();
}
