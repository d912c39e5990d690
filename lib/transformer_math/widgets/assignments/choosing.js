// On the teacher's page: the exercises by part and chapter, each with a box to tick.
import { markup } from "../exercise/asking.js";
import { question } from "../exercise/bank.js";
import { inWords } from "../exercise/in-words.js";
import { h } from "../kit/dom.js";

/** @typedef {{ title: string, chapters: { number: number, title: string }[] }} Part */
/** @typedef {Live<object, { listed: Assignable[], parts: Part[] }>} Making */
/** @typedef {(id: string, isChosen: boolean) => void} Tick */

/** Its question is fetched when it is first unfolded. @type {(f: Making, id: string) => Tree} */
function preview(f, id) {
  /** @type {Posed | false | undefined} */
  const posed = f.local[id];
  const ontoggle = async () => posed || f.note({ [id]: await question(id).catch(() => false) });
  const options = posed && posed.kind === "choice" && posed.options;
  return h(
    "details",
    { ontoggle },
    h("summary", f.t("making.preview")),
    posed && markup(posed.prompt),
    options && h("ul", options.map(([, html]) => h("li", { html }))),
    posed === false && h("p.tm-alarm", f.t("making.missing")),
  );
}

/** @type {(f: Making, exercise: Assignable, chosen: string[], tick: Tick) => Tree} */
function row(f, exercise, chosen, tick) {
  const { id, kind, number, title, level, fresh, minutes, claim = "", given = {} } = exercise;
  const earlier = f.data.listed.filter((each) => each.id in given).map((each) => each.number);
  const facts = [
    f.t(`making.kind.${kind}`),
    level && f.t(`level.${level}`),
    kind === "number" && f.t(fresh ? "making.varies" : "making.fixed"),
    earlier.length > 0 && f.t("making.builds-on", { numbers: earlier.join(", ") }),
    f.t("making.minutes", { minutes: Math.ceil(minutes) }),
  ];
  const box = h("input", {
    type: "checkbox",
    value: id,
    checked: chosen.includes(id),
    onchange: ({ target }) => tick(id, target.checked),
    "aria-label": claim.includes("<math") && inWords(claim),
    "aria-describedby": `${f.id}-${id}`,
  });
  return h(
    "li",
    h("label", box, claim ? h("span", { html: claim }) : h("span", h("b", number), ` ${title}`)),
    h("p.tm-facts", { id: `${f.id}-${id}` }, facts.filter(Boolean).join(" · ")),
    !claim && preview(f, id),
  );
}

/** @type {(f: Making, chosen: string[], tick: Tick) => Child} */
export function choosing(f, chosen, tick) {
  /** @type {(chapter: Part["chapters"][0]) => Tree} */
  function chapter({ number, title }) {
    const own = f.data.listed.filter((each) => each.chapter === number);
    const count = own.filter(({ id }) => chosen.includes(id)).length;
    const key = `chapter ${number}`;
    return h(
      "details.tm-chapter",
      { ontoggle: () => f.local[key] || f.note({ [key]: true }) },
      h(
        "summary",
        `${number}. ${title}`,
        count > 0 && h("span.tm-count", f.t("making.count", { count })),
      ),
      f.local[key] && h("ul.tm-choices", own.map((each) => row(f, each, chosen, tick))),
    );
  }
  return f.data.parts.map((part) => [h("h3.tm-kicker", part.title), part.chapters.map(chapter)]);
}
