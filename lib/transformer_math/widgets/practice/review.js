// The review page: what is due today, one question at a time.
import { grade, markup } from "../exercise/asking.js";
import { download, unexported } from "../exercise/backup.js";
import { freshSeed, question } from "../exercise/bank.js";
import { FORMAT } from "../exercise/record.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { BUDGET, plan, timeFor } from "./daily.js";
import { DAY, dayOf } from "./days.js";
import { change, recordOf, unsaved } from "./keeping.js";
import * as run from "./run.js";
import { cards } from "./schedule.js";
import { answered } from "./stored.js";
import { forReview } from "./supplies.js";

/** The seconds that going on adds. */
const MORE = 300;
/** A phone may drop the page while its calculator is in use, so the tab keeps the question. */
const ON_SCREEN = `${FORMAT}-review-1`;

/**
 * @typedef {import("./daily.js").Day & { cards: Card[], now: number }} Day
 * @typedef {object} Asking The question on screen.
 * @property {string} id
 * @property {number} seed
 * @property {string} key Decides the order of its options.
 * @property {string} entered
 * @property {boolean} [hinted]
 * @property {Grade} [result]
 */

/** @type {(f: Live, changes: Partial<Asking> | undefined) => void} */
function hold(f, changes) {
  const asking = changes && { ...f.local.asking, ...changes };
  f.note({ asking });
  try {
    if (!asking) sessionStorage.removeItem(ON_SCREEN);
    else sessionStorage.setItem(ON_SCREEN, JSON.stringify({ ...asking, budget: f.local.budget }));
  } catch {
    // A reload will then ask it afresh.
  }
}

/** @type {(f: Live, book: { fsrs: Fsrs, questions: Indexed[] }) => Day} */
function today(f, { fsrs, questions }) {
  const [record, now] = [recordOf(f), Date.now()];
  const budget = f.local.budget?.day === dayOf(now) ? f.local.budget.seconds : BUDGET;
  // A record is never changed in place, so typing an answer need not work all this out again.
  if (record !== f.local.record) Object.assign(f.local, { record, edition: Math.random() });
  return f.keep("today", [f.local.edition, dayOf(now), budget], () => {
    const all = cards(fsrs, record, questions, now);
    return { ...plan(all, now, budget), cards: all, now };
  });
}

/** @type {(f: Live) => ReturnType<typeof forReview>} */
async function opened(f) {
  const book = await forReview();
  try {
    const { budget, ...asking } = JSON.parse(sessionStorage.getItem(ON_SCREEN) ?? "{}");
    f.local.budget = budget;
    const { queue, done } = today(f, book);
    if ((asking.result?.verdict ? done : queue).some((card) => card.question.id === asking.id))
      f.note({ asking, data: await question(asking.id, asking.seed) });
  } catch {
    // The review then opens at its start.
  }
  return book;
}

/** @type {(f: Live, day: Day) => Promise<void>} */
async function advance(f, { queue: [card, following] }) {
  if (f.local.fetching) return;
  if (!card) {
    hold(f, undefined);
    return run.turn(f, { failed: false });
  }
  const { id, fresh } = card.question;
  const seed = fresh ? freshSeed(recordOf(f), id) : 0;
  f.note({ fetching: true });
  const data = await question(id, seed).catch(() => {});
  f.note({ fetching: false, failed: !data });
  if (!data) return;
  run.turn(f, { asking: undefined, data });
  hold(f, { id, seed, key: String(Math.random()), entered: "" });
  if (following) question(following.question.id).catch(() => {}); // so that it is there in time
}

/** @type {(f: Live, answer: string, result: Grade) => void} */
function settle(f, answer, result) {
  const { id, seed, hinted, result: earlier } = /** @type {Asking} */ (f.local.asking);
  if (earlier?.verdict) return;
  hold(f, { entered: answer, result });
  if (!result.verdict) return;
  const given = { answer, seed, in: "review", ...(hinted && { hinted }) };
  change(f, (record) => answered(record, id, result, given, Date.now()));
  queueMicrotask(() => {
    run.focusOn(f, ".tm-actions .tm-primary");
    f.root.querySelector(".tm-feedback")?.scrollIntoView({ block: "nearest" });
  });
}

/** @type {(f: Live, day: Day, due: number) => string} */
function when(f, { now }, due) {
  const days = due - dayOf(now);
  const date = run.dateOf(due * DAY, { timeZone: "UTC" });
  return days <= 1 ? f.t("review.tomorrow") : f.t("review.in-days", { days, date });
}

/** @type {(f: Live, day: Day, card: Card) => Child} */
function asked(f, day, card) {
  /** @type {{ asking: Asking, data: Posed }} */
  const { asking, data } = /** @type {any} */ (f.local);
  const { entered, hinted, key, result = {} } = asking;
  const isOver = Boolean(result.verdict);
  const past = day.done.flatMap((each) => each.asked);
  past.sort((a, b) => Date.parse(`${a.at}`) - Date.parse(`${b.at}`));
  const place = past.length + Number(!isOver);
  const count = Math.max(place, past.length + day.queue.length);
  const ahead = Array.from({ length: count - past.length }, (_, i) => (i || isOver ? "" : "now"));
  const isRepeat = card.asked.length > Number(isOver);
  const comesBack = day.queue.includes(card)
    ? f.t(card.question.fresh ? "review.again-fresh" : "review.again")
    : f.t("review.comes-back", { when: when(f, day, card.due) });
  function openHint() {
    hold(f, { hinted: true });
    queueMicrotask(() => run.focusOn(f, ".tm-nudge"));
  }
  const answering = {
    entered,
    ondraft: (/** @type {string} */ text) => hold(f, { entered: text, result: undefined }),
    onsubmit: (/** @type {string} */ text) => settle(f, text, grade(data, text)),
    label: !isOver && f.t("check"),
  };
  return [
    run.steps([...past.map(({ verdict }) => verdict), ...ahead]),
    run.heading(
      f,
      f.t(isRepeat ? "review.second-try" : "run.place", { place, count }),
      run.titleOf(f, data),
      f.t("run.chapter", { chapter: card.question.chapter }),
    ),
    run.prompt(f, data),
    run.form(f, data, key, answering, isOver),
    hinted &&
      h(
        "div.tm-nudge",
        { tabindex: -1 },
        h("b", f.t("hint")),
        markup(`${data.hint}`),
        run.equations(data, "hint"),
      ),
    run.verdictOn(f, data, result, entered),
    isOver && run.solution(f, data),
    isOver && h("p.tm-taught", f.t("run.taught-in"), " ", run.sectionLink(f, card.question)),
    isOver
      ? run.actions(
          run.primary(f.t(day.queue.length ? "run.next" : "review.finish"), () => advance(f, day)),
          h("span.tm-quiet", comesBack),
        )
      : run.actions(
          button(f.t("run.unknown"), () => settle(f, "", { verdict: "wrong" })),
          data.hint && !data.spot && !hinted && button(f.t("review.hint"), openHint),
        ),
  ];
}

/** @type {(f: Live, day: Day) => Child} */
function invitation(f, day) {
  const { queue, done, left } = day;
  const minutes = Math.ceil(timeFor(queue) / 60);
  const chapters = [...new Set(queue.map(({ question }) => question.chapter))].sort(
    (a, b) => a - b,
  );
  const missed = queue.filter((card) => card.missed).length;
  const ofMisses = missed < queue.length ? "review.missed" : "review.all-missed";
  return [
    run.heading(
      f,
      f.t(done.length ? "review.still-today" : "review.today"),
      run.counted(f, "review.size", queue.length, { minutes }),
    ),
    h(
      "p",
      run.counted(f, "review.from", chapters.length, { chapters: chapters.join(", ") }),
      missed > 0 && !done.length && ` ${run.counted(f, ofMisses, missed)}`,
      left.length > 0 && ` ${f.t("review.the-rest")}`,
    ),
    run.actions(run.primary(f.t(done.length ? "run.go-on" : "run.start"), () => advance(f, day))),
  ];
}

/** @type {(f: Live, day: Day, goOn: () => void) => Child} */
function rest(f, day, goOn) {
  const { done, left, next } = day;
  if (!next) {
    const first = h("a", { href: f.data.first }, f.t("review.begin"));
    return [run.heading(f, null, f.t("review.none-yet")), h("p", f.t("review.how"), " ", first)];
  }
  const missed = day.cards.filter(({ asked }) => asked[0]?.verdict === "wrong");
  const score = { right: done.length - missed.length, count: done.length };
  const count = unexported(recordOf(f));
  return [
    run.heading(f, null, f.t(done.length ? "review.done" : "review.none-due")),
    h("p", done.length ? f.t("review.score", score) : f.t("review.why-wait")),
    h(
      "p",
      left.length
        ? run.counted(f, "review.left", left.length)
        : run.counted(f, "review.next", next.count, { when: when(f, day, next.day) }),
    ),
    left.length > 0 && run.actions(button(f.t("review.more"), goOn)),
    run.toReadAgain(
      f,
      missed.map(({ question }) => question),
    ),
    done.length > 0 &&
      count > 0 &&
      h("div.tm-keeping", h("p", f.t("back-up", { count })), button(f.t("export"), download)),
  ];
}

export default live("tm-practice", (f) => {
  if (!f.data.scheduler) return h("p", f.t("review.left-out"));
  const { loaded: book, instead } = run.awaited(f, [], () => opened(f));
  if (!book) return instead;
  const day = today(f, book);
  const goOn = () => {
    f.note({ budget: { day: dayOf(day.now), seconds: day.spent + MORE } });
    advance(f, today(f, book));
  };
  // After a reset in another tab, the question on screen has no card.
  const card = day.cards.find(({ question }) => question.id === f.local.asking?.id);
  return [
    h(
      "div",
      card ? asked(f, day, card) : day.queue.length ? invitation(f, day) : rest(f, day, goOn),
    ),
    f.local.failed && run.failure(f),
    unsaved(f),
  ];
});
