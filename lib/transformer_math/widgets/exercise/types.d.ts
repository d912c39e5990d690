// The record, which docs/record.md describes, and the grading of a box.

interface Attempt {
  kind: string;
  verdict: string;
  mistakes: string[];
  at?: string;
  answer?: string;
  fingerprint?: string;
  seed?: unknown;
  /** Where it was made, if not in the chapter: "review", "test" or "assignment". */
  in?: unknown;
  /** The hint had been opened, in a review. */
  hinted?: unknown;
}
interface Entry {
  attempts: Attempt[];
  code?: Code;
  /** The last verdict, for the box to show again. */
  checked?: any;
}
/** One text of a piece of code. Null stands for the book's own. */
interface Version {
  text: string | null;
  at: string;
  imported: boolean;
  /** The page or the import that wrote it. */
  by: string;
  /** Its writer's time in milliseconds, or else just after all that the writer had seen. */
  tick: number;
  /** "Put back" took it away, and it had passed or it had not. */
  aside?: "passed" | "draft";
}
/** The version that stands, and those that were written without sight of it. */
interface Code extends Version {
  others: Version[];
  /** Each writer's latest tick. A version up to that which is not here has been replaced. */
  seen: Table<number>;
}
/** A cell is named "TOPIC/ID". */
type Place = { exercise: string } | { cell: string };
interface Kept {
  /** Null if the book's code has been put back, and there are still `others`. */
  text: string | null;
  imported: boolean;
  others: { text: string; at: string; imported: boolean; aside?: Version["aside"] }[];
}
interface Progress {
  format: string;
  version: number;
  exercises: Table<Entry>;
  /** The cells that the reader has changed, by "TOPIC/ID". */
  edited?: Table<Code>;
  name?: string;
  named?: string;
  exported?: string;
  erased?: string;
  /** Only in the work for an assignment. */
  assignment?: Table;
  place?: { chapter: string; section: string; at?: string };
}

/** Where the record is kept. */
interface Store {
  read(): { record: Progress; problem?: string; text?: string | null };
  /** Replaces the record by `edit(record)`, and gives the problem if that is not saved. */
  change(edit: (record: Progress) => Progress): string | undefined;
  /** Calls `show` at each change, from anywhere, and gives a function that stops it. */
  watch(show: () => void): () => void;
}

interface BrowserStore extends Store {
  clear(): void;
  /** Calls those who watch. */
  tell(): void;
}

/** A verdict, or else the name of a question to `ask` the reader. */
interface Grade {
  verdict?: "right" | "wrong";
  mistake?: string;
  ask?: string;
}
interface NumberQuestion {
  kind: "number";
  answer: number;
  decimals: number;
  /** Each named mistake's. */
  values: Table<number>;
  units?: string[];
}
interface ChoiceQuestion {
  kind: "choice" | "code" | "claim";
  answer: string;
}
/** A box's data, from `widgets/boxes.py`. Its texts are HTML. A claim has only the first three. */
type Posed = (NumberQuestion | ChoiceQuestion) & {
  prompt: string;
  solution: string;
  number?: string;
  title?: string;
  level?: string;
  hint?: string;
  mistakes?: Table<string>;
  /** Each is a name and its text. */
  options?: string[][];
  /** A code exercise's find-the-slip question, and what is said when the slip is found. */
  spot?: string;
  praise?: string;
  /** In the bank: the number and the formula of each equation that these two cite. */
  equations?: Record<"prompt" | "hint", string[][]>;
  /** It can be asked with other numbers. */
  fresh?: boolean;
  /** Absent for the book's own numbers. */
  seed?: number;
};
/** A number that a reader typed. */
interface Typed {
  value: number;
  /** It is made of whole numbers, as 4/7 and √2 are, so that nothing was rounded. */
  exact?: boolean;
  /** The decimal places that it is written to, if it is a single decimal. */
  places?: number;
}

/** The `f` of an exercise's box. */
interface Box extends Live<
  { answer: string; verdict: string; mistake: string; seed: number; _answer?: Posed },
  Posed
> {
  readonly root: HTMLElement & { store: Store; dataset: { exercise: string } };
}
