// A link to the review, when there is something in today's. It never counts a backlog.
import { inBrowser } from "../exercise/stores.js";
import { h, patch } from "../kit/dom.js";
import { say } from "../kit/words.js";
import { plan, timeFor } from "./daily.js";
import { cards } from "./schedule.js";
import { forReview } from "./supplies.js";

/** @type {Mount} */
export default function mount({ model, root }) {
  const { words } = model.get("_fixed");
  async function show() {
    const { record } = inBrowser.read();
    const hasBegun = Object.values(record.exercises).some(({ attempts }) => attempts.length);
    // The page is whole without this link, so a file that fails to load is passed over.
    const book = hasBegun && (await forReview().catch(() => {}));
    const now = Date.now();
    const queue = book ? plan(cards(book.fsrs, record, book.questions, now), now).queue : [];
    const [count, minutes] = [queue.length, Math.ceil(timeFor(queue) / 60)];
    const label = say(words, count === 1 ? "one" : "many", { count, minutes });
    const link = h("a", { href: "review.html" }, label);
    patch(root, [count > 0 && h("p.book-resume", say(words, "today"), " ", link)]);
  }
  Object.assign(root, { ready: show() });
  document.addEventListener("visibilitychange", show);
  return inBrowser.watch(show);
}
