// A code exercise on the website: a place to write it, and a slip to find for whoever cannot.
import { h } from "../kit/dom.js";
import { pythonAddress } from "../kit/words.js";
import { jupyter, make, mark, t, writable } from "./source.js";

/** @type {(f: Live, element: HTMLElement) => void} */
function fill(f, element) {
  const [signature] = f.data.solution.match(/<span.*/);
  const pre = make("pre", {
    className: "highlight",
    innerHTML: `<i></i>${signature}
<i></i>    <span class=k>raise</span> NotImplementedError  <span class=c1># ${t("stub")}</span>`,
  });
  const bar = make("div", { className: "tm-bar" });
  element.append(pre, bar);
  const place = { exercise: `${f.root.dataset.exercise}` };
  const source = writable({ root: f.root, place, pre, bar, note: f.note });
  Object.assign(f.root, { ready: source.ready });
}

/**
 * The exercise's stub, which becomes an editor at a touch.
 * @type {(f: Live) => Tree}
 */
export const workspace = (f) =>
  h("div.tm-work", { html: "", paint: (e) => e.firstChild || fill(f, e) });

/**
 * The box's own verdict is the code's. It is the slip's only where code cannot run.
 * @type {(f: Live, slip: Child, found: Marks) => Child}
 */
export function inBox(f, slip, found) {
  const [python, { marks = {}, asked, draft, offered }] = [pythonAddress(), f.local];
  const why = python ? f.local.why : location.protocol === "file:" ? "disk" : "absent";
  mark(f.root, !python || (why && asked && !marks.verdict) ? found : marks);
  // The fold that a failure opened closes again, unless the reader has begun on it.
  f.local.offered = Boolean(why || (offered && (asked || draft)));
  return [
    python && workspace(f),
    h(
      "p.tm-why",
      { role: python && "alert" },
      why && why !== "python" && [t(`why.${why}`), " ", h("a", { href: jupyter() }, t("jupyter"))],
    ),
    h(
      "details.tm-slip",
      { open: f.local.offered, paint: (e) => mark(e, found) },
      h("summary", t(found.verdict === "right" ? "slip-found" : "slip")),
      slip,
    ),
  ];
}
