// The files that `site/practice.py` writes, which are fetched only when they are needed.
import { SETTINGS } from "./schedule.js";

const page = /** @type {any} */ (globalThis);

/** @type {(name: string) => Promise<any>} */
export async function supplied(name) {
  await page.bookScript(`files/${name}.js`);
  return page.bookPractice[name];
}

/** @type {() => Promise<{ fsrs: Fsrs, questions: Indexed[] }>} */
export async function forReview() {
  const [questions] = await Promise.all([supplied("questions"), page.bookScript("files/fsrs.js")]);
  return { fsrs: new page.bookFsrs(SETTINGS), questions };
}
