// Brings stored figures and exercises to life, with a stand-in for Jupyter's widget model,
// and starts the modules that serve the whole page.
(async () => {
  const folder = new URL("live/", document.currentScript.src);

  function standIn(state) {
    const listeners = new EventTarget();
    return {
      get: (name) => state[name],
      set(name, value) {
        state[name] = value;
        listeners.dispatchEvent(new Event(`change:${name}`));
      },
      on: (event, listener) => listeners.addEventListener(event, listener),
      off: (event, listener) => listeners.removeEventListener(event, listener),
      save_changes() {},
    };
  }

  // A page opened from disk may not import or fetch files, but may load a script that holds them.
  const scripts = {};
  const run = (name) =>
    (scripts[name] ??= new Promise((loaded, failed) => {
      const script = Object.assign(document.createElement("script"), {
        src: new URL(name, folder),
      });
      script.addEventListener("load", loaded);
      script.addEventListener("error", () => {
        delete scripts[name]; // so that it can be tried again
        failed(new Error(`${script.src} did not load`));
      });
      document.head.append(script);
    }));

  globalThis.bookScript = run;

  async function largeFile(name) {
    await run(`files/${name}.js`);
    const text = atob(bookFiles[name]);
    return new DataView(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)).buffer);
  }

  async function importerFromDisk() {
    await run("sources.js");
    const linker = new Blob([bookSources["link.js"]], { type: "text/javascript" });
    return (await import(URL.createObjectURL(linker))).link(bookSources);
  }

  // The theme's Bootstrap would search the whole page on each click and key, which takes a third of
  // a frame, for menus, tabs and dialogs. Its script runs after this one, and is denied those
  // listeners that have nothing to find.
  /** @type {(type: string, listener: any, options?: any) => void} */
  document.addEventListener = (type, listener, options) => {
    const sought = listener?.delegationSelector;
    if (sought && !document.querySelector(sought)) return;
    EventTarget.prototype.addEventListener.call(document, type, listener, options);
  };
  addEventListener("DOMContentLoaded", () => Reflect.deleteProperty(document, "addEventListener"));
  // Our inputs listen for changes and not for clicks, so theirs need go no further than the window.
  addEventListener(
    "click",
    (event) => event.target.matches?.(".tm input") && event.stopPropagation(),
    true,
  );

  // Paper is white, and cannot be unfolded.
  addEventListener("beforeprint", () => {
    const { dataset } = document.documentElement;
    const [theme, folds] = [
      dataset.theme,
      [...document.querySelectorAll("section > details:not([open])")],
    ];
    dataset.theme = "light";
    for (const fold of folds) fold.open = true;
    function restore() {
      dataset.theme = theme;
      for (const fold of folds) fold.open = false;
    }
    addEventListener("afterprint", restore, { once: true });
  });

  // With no Korean font, one syllable has the same ink as another. Korean pages declare this face.
  const pen = document.createElement("canvas").getContext("2d");
  const ink = (text) => pen.measureText(text).actualBoundingBoxAscent;
  pen.font = "99px serif";
  if (document.documentElement.lang !== "ko" && ink("\ub290") === ink("\ud76b")) {
    const file = `url("${new URL("../fonts/hangul.woff", folder)}")`;
    document.fonts.add(new FontFace("Book Hangul", file, { unicodeRange: "U+3000-D7A3" }));
  }

  // MathJax sizes each formula by the text around it, once, so the text's fonts have to be there.
  async function pageReady() {
    const parts = [document.body, document.querySelector(".bd-article") ?? document.body];
    const fonts = parts.map((part) => `1em ${getComputedStyle(part).fontFamily}`);
    await Promise.allSettled(fonts.map((font) => document.fonts.load(font)));
    return MathJax.startup.defaultPageReady();
  }
  if (globalThis.MathJax) MathJax.startup = { pageReady }; // its script runs after this one

  let fromDisk;
  const load = async (path) =>
    location.protocol === "file:"
      ? (await (fromDisk ??= importerFromDisk()))(path)
      : import(new URL(path, folder));

  /** One that fails goes back to its description, and says so. The others are not held up. */
  async function mount(script) {
    const root = script.parentElement;
    const about = [...root.children].slice(1, -1); // the last says how to run it in Jupyter
    let stop;
    function fail() {
      stop?.();
      const message = document.getElementById("book-failure").content.cloneNode(true);
      root.className = "";
      root.replaceChildren(...about, message);
    }
    root.addEventListener("tm-failed", fail);
    if (root.dataset.exercise) root.id = root.dataset.exercise;
    try {
      const state = JSON.parse(script.textContent);
      if (state._fixed.file) state._file = await largeFile(state._fixed.file);
      if (state._fixed.later) state._fetch = () => largeFile(state._fixed.later);
      const paths = [state._fixed.module, ...(root.dataset.figure ? ["site/link-control.js"] : [])];
      const [own, frame] = await Promise.all(paths.map(load));
      root.model = standIn({ ...state, _frame: frame?.default });
      stop = own.default({ model: root.model, root });
      await null; // it draws, and may then have kept code to show
      await root.ready;
    } catch (error) {
      fail();
      reportError(error);
    }
  }

  const next = (event) => new Promise((done) => addEventListener(event, done, { once: true }));
  const left = history.state?.place; // Sphinx's highlighter is about to clear it
  const reader = new AbortController();
  Promise.race(["wheel", "pointerdown", "keydown"].map(next)).then(() => reader.abort());

  const stored =
    ":is([data-figure], [data-exercise], [data-progress], [data-lab], [data-page-part]) > script";
  const mounted = [...document.querySelectorAll(stored)].map((script) => {
    const fold = script.closest("details[data-on-demand]:not([open])");
    return fold ? fold.addEventListener("toggle", () => mount(script), { once: true }) : mount(script);
  });
  const parsed = next("DOMContentLoaded"); // by then each cell has its copy button
  const cells = document.querySelectorAll("[data-cell], [data-answers]");
  if (
    cells.length &&
    document.querySelector("meta[name=tm-python]") &&
    location.protocol !== "file:"
  )
    mounted.push(
      Promise.all([load("editor/source.js"), parsed])
        .then(([{ cell }]) => Promise.all([...cells].map(cell)))
        .catch(reportError),
    );
  const typeset = parsed.then(() => globalThis.MathJax?.startup?.promise);
  const loaded = Promise.allSettled([...mounted, typeset, next("load")]).then(
    () => document.fonts.ready,
  );

  const page = { left, typeset, loaded, acted: reader.signal };
  const frame = ["site/returning.js", "site/drawers.js", "site/formulas.js", "site/cells.js"];
  const parts = [...frame, "site/link-opening.js", "progress/reading.js"];
  const start = async (path) => (await load(path)).start(page);
  await Promise.all([loaded, ...parts.map((path) => start(path).catch(reportError))]);
  document.documentElement.dataset.live = "ready";
})();
