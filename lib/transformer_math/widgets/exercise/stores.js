// Where the website keeps the record.
import { alike, reconciled } from "./merging.js";
import { FORMAT, allCode, asStored, blank, parsed } from "./record.js";
import { versions } from "./versions.js";

/** The key under which a record that cannot be read is set aside. */
export const DAMAGED = `${FORMAT}-damaged`;

/**
 * "full" or "blocked", for an error from the browser's storage.
 * @type {(error: any) => string}
 */
export const refusal = (error) => (error.name === "QuotaExceededError" ? "full" : "blocked");

/**
 * A record in the browser's storage. It is read afresh, since other tabs change it too.
 * @type {(key: string) => BrowserStore}
 */
export function storeAt(key) {
  const aside = `${key}-damaged`;
  /** @type {ReturnType<Store["read"]>} */
  let latest = { text: null, record: blank() }; // parsed once, for all the boxes that read it
  /** @type {Progress | null} */
  let ours = null; // all that this page has saved, or tried to, and has read since
  /** @type {string | undefined} */
  let refused; // while storage is blocked or full, the record lasts as long as the page

  /** @type {Store["read"]} */
  function stored() {
    try {
      const text = localStorage.getItem(key);
      // The storage's own string is compared at once next time, where an equal one is read through.
      if (text === latest.text) return Object.assign(latest, { text });
      latest = { text, record: blank(), ...(text !== null && parsed(text)) };
      // Tabs cannot lock the storage, so another may have written just as this one did.
      ours = ours && text !== null ? reconciled(latest.record, ours) : null;
      return latest;
    } catch {
      return { record: blank(), problem: "blocked" };
    }
  }

  /** @type {(record: Progress, damaged?: string | null) => string | undefined} */
  function save(record, damaged) {
    const text = asStored((ours = record));
    try {
      if (typeof damaged === "string") localStorage.setItem(aside, damaged);
      localStorage.setItem(key, text);
      [latest, refused] = [{ text, record }, undefined];
    } catch (error) {
      refused = refusal(error);
    }
    store.tell();
    return refused;
  }

  /** @type {BrowserStore} */
  const store = {
    read() {
      const { record, problem, text } = stored();
      if (!ours || problem === "newer") return { record, problem, text };
      return { record: ours, problem: refused ?? problem };
    },
    change(edit) {
      const { record, problem } = this.read();
      if (problem === "newer") return problem;
      const edited = edit(record);
      if (!refused && alike(edited, latest.record)) return undefined;
      return save(edited, latest.problem === "damaged" ? latest.text : undefined);
    },
    watch(show) {
      const events = [key, "storage", "pageshow"];
      for (const event of events) addEventListener(event, show);
      return () => events.forEach((event) => removeEventListener(event, show));
    },
    tell: () => dispatchEvent(new Event(key)),
    /** The time of the reset is all that is kept, so that no other copy brings the rest back. */
    clear() {
      const { record } = this.read();
      try {
        for (const each of [key, aside]) localStorage.removeItem(each);
      } catch {
        // Storage that is blocked holds nothing to clear.
      }
      stored();
      // The clock may have been put back since any of these.
      const times = allCode(record).flatMap(([, code]) => versions(code).map(({ at }) => at));
      const last = [record.erased ?? "", ...times].map((at) => Date.parse(at) + 1 || 0);
      save({ ...blank(), erased: new Date(Math.max(Date.now(), ...last)).toISOString() });
    },
  };

  // Put back whatever another tab has left out.
  addEventListener("storage", (event) => {
    if (event.key === key && !stored().problem && ours) store.change((record) => record);
  });
  return store;
}

/** On the website, the reader's own record. */
export const inBrowser = storeAt(FORMAT);
