// Menus with English glosses, from which a reader with no Korean can build a Korean sentence.
import { h } from "../kit/dom.js";
import { tidy } from "../maths/vocabulary.js";

/** @typedef {Table<{ english: string, korean: any }[]>} Menus a verb's Korean is [speech][form] */
/** @typedef {Table<number>} Picked the number of the choice in each menu */
/** @typedef {Live<{ text: string, view: string }, { menus: Menus }>} Translator */

const SLOTS = ["subject", "time", "place", "adjective", "object", "verb", "form", "speech"];
const OPTIONAL = ["time", "place", "adjective"];
/** In place of a choice, where the text has something that the menu lacks. */
const OTHER = -1;

/**
 * A pronoun, which comes as a list of forms, takes no adjective. "You" has no polite form.
 * @type {(all: Menus, picked: Picked) => Table<boolean>}
 */
function usable(all, picked) {
  const [subject, object] = ["subject", "object"].map((slot) => all[slot][picked[slot]].korean);
  const plainOnly = [subject, object].some((forms) => Array.isArray(forms) && forms.length === 1);
  return { adjective: !Array.isArray(object), speech: !plainOnly };
}

/**
 * The sentence for a choice from each menu. Every phrase already has its particle.
 * @type {(all: Menus, picked: Picked) => string}
 */
function compose(all, picked) {
  /** @type {(slot: string) => any} */
  const phrase = (slot) => all[slot][picked[slot]].korean;
  /** @type {(slot: string) => string} */
  const word = (slot) => [phrase(slot)].flat().at(-picked.speech);
  const verb = phrase("verb")[picked.speech][picked.form];
  return [...SLOTS.slice(0, 5).map(word), verb].filter(Boolean).join(" ");
}

/**
 * Every phrase of the menus with the choices that make it, longest first: 안 먹어, then 먹어.
 * @type {(all: Menus) => [string, Picked][]}
 */
function phrases(all) {
  /** @type {(word: string, choices: Picked) => [string, Picked]} */
  const entry = (word, choices) => [word, choices];
  const words = SLOTS.slice(0, 5).flatMap((slot) =>
    all[slot].flatMap(({ korean }, n) => [korean].flat().map((word) => entry(word, { [slot]: n }))),
  );
  const verbs = all.verb.flatMap(({ korean }, verb) =>
    /** @type {string[][]} */ (korean).flatMap((forms, speech) =>
      forms.map((word, form) => entry(word, { verb, form, speech })),
    ),
  );
  return [...words, ...verbs].filter(([word]) => word).sort(([a], [b]) => b.length - a.length);
}

/**
 * The choices that `text` has in it, in whatever order.
 * @type {(known: [string, Picked][], text: string) => Picked}
 */
function recognise(known, text) {
  let rest = ` ${tidy(text).replace(/[.!]+$/, "")} `;
  /** @type {Picked} */
  const found = {};
  for (const [phrase, choices] of known) {
    if (!rest.includes(` ${phrase} `) || Object.keys(choices)[0] in found) continue;
    rest = rest.replace(` ${phrase} `, " ");
    Object.assign(found, choices);
  }
  /** @type {(slot: string) => number} */
  const missing = (slot) => (OPTIONAL.includes(slot) && !rest.trim() ? 0 : OTHER);
  return Object.fromEntries(SLOTS.map((slot) => [slot, found[slot] ?? missing(slot)]));
}

/**
 * The menus show what is in the text, whether it was built, typed or taken from a preset.
 * @type {(f: Translator) => Tree}
 */
export function menus(f) {
  // Two choices may be spelt alike, so the reader's own come first.
  const built = f.local.built && Object.fromEntries(SLOTS.map((s, n) => [s, f.local.built[n]]));
  const known = f.keep("phrases", [], () => phrases(f.data.menus));
  const shown =
    built && compose(f.data.menus, built) === f.s.text ? built : recognise(known, f.s.text);
  return f.keep("menus", [shown], () => showing(f, shown));
}

/** @type {(f: Translator, shown: Picked) => Tree} */
function showing(f, shown) {
  const all = f.data.menus;
  const picked = Object.fromEntries(SLOTS.map((slot) => [slot, Math.max(0, shown[slot])]));
  /** @type {(slot: string) => Tree} */
  function menu(slot) {
    /** @type {(event: Heard<Event>) => void} */
    function onchange({ target }) {
      const changed = { ...picked, [slot]: Math.max(0, Number(target.value)) };
      for (const [name, can] of Object.entries(usable(all, changed))) if (!can) changed[name] = 0;
      f.note({ built: SLOTS.map((each) => changed[each]) });
      f.set({ text: compose(all, changed) });
    }
    /** @type {(entry: Menus[string][number]) => string} */
    const label = ({ english, korean }) =>
      english ? f.t("entry", { english, korean: [korean].flat(2)[0] }) : f.t("none");
    const labels = all[slot]?.map(label) ?? f.t(`${slot}-names`).split("|");
    /** @type {(text: string, value: number) => Tree} */
    const option = (text, value) => h("option", { value, disabled: value === OTHER }, text);
    /** @type {(select: HTMLSelectElement) => void} */
    const paint = (select) => (select.value = String(shown[slot]));
    return h(
      "label.tm-field",
      h("span.tm-label", f.t(`slots.${slot}`)),
      h(
        "select",
        { onchange, paint, disabled: usable(all, picked)[slot] === false },
        labels.map(option),
        shown[slot] === OTHER && option(f.t("other"), OTHER),
      ),
    );
  }
  return h(
    "details.tm-fold",
    { open: f.keep("open", [], () => f.s.view === "plain") },
    h("summary", f.t("build")),
    h("div.tm-menus", SLOTS.map(menu)),
  );
}
