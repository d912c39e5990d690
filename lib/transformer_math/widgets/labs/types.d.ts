// exercises/panels.py, as `page/labs.py` sends it. A number that is not finite is null.

declare namespace Lab {
  type Numbers = (number | null)[];

  interface Points {
    x: Numbers;
    y: Numbers;
    colour: string;
    label: string;
  }
  interface Line extends Points {
    kind: "Line";
    stroke: string;
    dots: string | null;
  }
  interface Dots extends Points {
    kind: "Dots";
    size: string;
  }
  interface Bars {
    kind: "Bars";
    values: Numbers;
    colour: string;
    across: boolean;
    notes: string[];
  }
  interface HeatMap {
    kind: "HeatMap";
    rows: number;
    columns: number;
    /** A signed byte for each entry, in base 64. 127 stands for `reach`. */
    shades: string;
    colour: string;
    reach: number | null;
    first: number;
    square: boolean;
    scale: boolean;
  }
  interface Note {
    kind: "Note";
    x: number | null;
    y: number | null;
    text: string;
  }
  type Mark = Line | Dots | Bars | HeatMap | Note;

  interface Axis {
    label: string;
    low: number | null;
    high: number | null;
    log: boolean;
    ticks: number[];
    names: string[];
    crowded: boolean;
  }
  interface Plot {
    kind: "Plot";
    marks: Mark[];
    x: Axis;
    y: Axis;
    title: string;
    subtitle: string;
  }
  interface Listing {
    kind: "Listing";
    lines: string[];
    title: string;
  }
  interface Picture {
    panels: (Plot | Listing)[];
    widths: number[] | null;
    remark: string;
  }

  /** One whose function the lab runs on. */
  interface Exercise {
    id: string;
    name: string;
    number: string;
    address: string;
  }
  /** What `site/labs.py` writes. */
  interface Data {
    name: string;
    description: string;
    exercises: Exercise[];
    controls: Table<{
      kind: "Slider" | "Stops" | "Switch" | "Text" | "Menu";
      step: number;
      /** What a menu shows for each of its options. */
      labels: string[];
    }>;
    slow: boolean;
    files: string[];
    /** The size of those files. */
    bytes: number;
    picture: Picture;
  }
  type Settings = Table<number | string | boolean>;
  type F = Live<Settings, Data>;

  /** What came of some settings: a picture, or else a reason. */
  interface Outcome {
    /** As JSON. */
    settings: string;
    /** The names of the reader's functions that were used. */
    yours: string[];
    /** The reader's answers at the time, by name, whether or not they passed. */
    answers: Table<string>;
    picture?: Picture;
    /** How the reader's function failed. */
    problem?: string;
    /** Which of them it may have been. */
    suspects?: string[];
    /** Why Python gave nothing, when that may be no fault of the function's. */
    excuse?: string;
    /** Python did not load, which its own message says. */
    unavailable?: boolean;
  }

  /** What `following.js` keeps, and `lab.js` shows. */
  interface State {
    shown: Outcome;
    /** Something has been asked for, and has yet to be shown. */
    working: boolean;
    /** A slow lab's slider has not been let go. */
    held: boolean;
    /** Where Python's progress bar goes. */
    status?: HTMLElement;
  }
}
