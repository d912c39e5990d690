// The types that every script may name in its JSDoc, with no import.

type Vector = number[];
type Matrix = number[][];
/** Words or settings by their names. */
type Table<Entry = any> = Record<string, Entry>;
/** Classes, of which any may be left out with `&&`. */
type Kind = string | false | null | undefined;

/** What `h` makes. */
interface Tree {
  tag: string;
  className: string;
  attributes: Attributes;
  children: Child[];
}
/** What a view may give. `false`, `null` and `undefined` draw nothing. */
type Child = Tree | string | number | false | null | undefined | Child[];

/** An event as its handler in `h` gets it. `target` is taken to be a field, as it nearly always is. */
type Heard<E extends Event> = E & { target: HTMLInputElement; currentTarget: HTMLElement };
type Handlers = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (
    event: Heard<HTMLElementEventMap[Name]>,
  ) => unknown;
};
interface Attributes extends Handlers {
  class?: Kind | Kind[];
  /** The course's own markup, never a reader's text. */
  html?: string;
  /** Called with the element, once it is up to date. */
  paint?: (element: any) => unknown;
  [name: string]: unknown;
}

/** A number as `kit/working.js` prints it. */
interface Printed {
  text: string;
  exact: boolean;
}

/** Those that the setting's kind has. */
interface Limits {
  min: number;
  max: number;
  options: any[];
  longest: number;
}

/** The `f` of a view, which `kit/live.js` describes. A figure names its `Settings` and `Data`. */
interface Live<Settings = any, Data = any> {
  readonly s: Settings;
  readonly data: Data;
  readonly answer: any;
  readonly file: DataView;
  readonly limits: Table<Limits>;
  readonly root: HTMLElement;
  readonly id: string;
  readonly width: number;
  local: Table;
  set(changes: Partial<Settings>): void;
  note(changes: Table): void;
  reset(): void;
  restart(changes: Partial<Settings>, local: Table): void;
  readonly frame?: (f: Live) => { button: Child; notes: Child };
  hasKernel(): boolean;
  fetchFile(): Promise<DataView>;
  /** Words with a formula in them come as a `Tree`, which only `h` can use. */
  t(key: string, fields?: Table<string | number | Partial<Printed> | undefined>): string;
  keep<Made>(name: string, inputs: unknown[], make: () => Made): Made;
}

/** anywidget's model. On the website it is the stand-in of `mount.js`, which has no manager. */
interface Model {
  get(name: string): any;
  set(name: string, value: unknown): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
  /** JupyterLab's own. */
  widget_manager?: any;
}

/** Draws into `root`, and gives a function that stops. */
type Mount = (place: { model: Model; root: HTMLElement }) => () => void;

interface SliderOptions {
  label?: Child;
  text?: string | number;
  value?: number;
  min?: number;
  max?: number;
  step?: number | "any";
  kind?: Kind;
  format?: Format;
  change?: (value: number) => void;
}
type Format = (value: number) => string;

interface Scale {
  (value: number): number;
  invert(pixel: number): number;
  domain: Vector;
  pixels: Vector;
}
interface Axis {
  domain: Vector;
  label: Child;
  ticks?: number[];
  format?: (value: number) => Child;
  whole?: boolean;
  grid?: boolean;
  turned?: number;
}

interface Chart {
  x: Scale;
  y: Scale;
  axes: Tree;
  at(x: number, y: number): Vector;
}

/** What `kit/plane.js` makes. */
interface Plane {
  unit: number;
  grid: Tree;
  numbers: Tree;
  frame: Tree;
  at(point: Vector): Vector;
  holds(point: Vector): boolean;
  label(point: Vector, content: string, kind?: Kind, above?: boolean): Tree;
  vector(components: Vector, kind?: Kind, content?: string | false | null, from?: Vector): Child;
  handle(
    point: Vector,
    options: {
      name: string;
      change(point: Vector): void;
      kind?: Kind;
      parts?: number;
      bounds?: Matrix;
      shown?: Vector;
    },
  ): Tree;
  clip(...marks: Child[]): Tree;
  draw(about: string, marks: Child, ...handles: Child[]): Tree;
}

interface Bar {
  name: Child;
  value: number;
  notes?: Child[];
  text?: Child;
  kind?: Kind;
  chosen?: boolean;
}

interface BarsOptions {
  headings?: Child[];
  top?: number;
  signed?: boolean;
  nameKind?: Kind;
}

interface MatrixOptions {
  name?: string;
  rows?: Child[];
  columns?: Child[];
  kind?: Kind | Kind[];
  format?: Format;
  cell?: (i: number, j: number) => MatrixCell;
  point?: (i: number, j: number) => void;
  press?: (i: number, j: number) => void;
}
interface MatrixCell {
  class?: Kind;
  shade?: number;
  text?: Child;
  label?: string;
  pressed?: boolean;
  input?: Child;
}
