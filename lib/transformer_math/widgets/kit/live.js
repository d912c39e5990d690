// What figures and exercise boxes share: settings that live in a model, words, and redrawing.
import { patch } from "./dom.js";
import { watchKernel } from "./kernel.js";
import { keepKey } from "./keys.js";
import { say } from "./words.js";

/**
 * Turn `view(f)` into a function that mounts it. The view gets:
 *   f.s       the settings, which are Python's traits; change them with f.set
 *   f.local   passing state that Python need not know; change it with f.note
 *   f.data    data from Python
 *   f.file    a DataView of the figure's large file, if it has one
 *   f.fetchFile()  a promise of the same, for a file that the website fetches only when asked
 *   f.answer  what a kernel last worked out for the figure, if it asks for that
 *   f.hasKernel()  whether that kernel can still answer
 *   f.limits  each setting's range or options
 *   f.t       the words, with {fields} filled in; a rounded one turns "= {x}" into "≈ {x}"
 *   f.keep    f.keep(name, inputs, make) reuses what `make` gave until the inputs change
 *   f.restart f.restart(settings, local) is Reset with those changes, and throws if the view does
 *   f.frame   on the website, what it adds to a figure's frame
 *   f.width   the room available, in pixels
 * @type {(className: string, view: (f: Live) => Child) => Mount}
 */
export function live(className, view) {
  return ({ model, root }) => {
    const { opening, limits, words } = model.get("_fixed");
    const names = Object.keys(opening);
    const watched = [...names, "_fixed", "_answer"];
    const kept = new Map();
    const kernel = watchKernel(model, redraw);
    let settings = null;
    let pending = false;
    const f = {
      root,
      get data() {
        return model.get("_fixed").data;
      },
      get answer() {
        return model.get("_answer");
      },
      hasKernel: kernel.ask,
      file: model.get("_file"),
      fetchFile: async () => model.get("_file") ?? model.get("_fetch")(),
      limits,
      id: `tm-${Math.random().toString(36).slice(2)}`,
      local: {},
      width: 640,
      t: (key, fields) => say(words, key, fields),
      get s() {
        return (settings ??= Object.fromEntries(names.map((name) => [name, model.get(name)])));
      },
      keep(name, inputs, make) {
        const key = JSON.stringify(inputs);
        if (kept.get(name)?.key !== key) kept.set(name, { key, made: make() });
        return kept.get(name).made;
      },
      set(changes) {
        for (const [name, value] of Object.entries(changes)) model.set(name, value);
        model.save_changes();
        redraw();
      },
      note(changes) {
        Object.assign(f.local, changes);
        redraw();
      },
      reset() {
        f.local = {};
        f.set(structuredClone(opening));
      },
      restart(changes, local) {
        f.local = local;
        f.set({ ...structuredClone(opening), ...changes });
        patch(root, view(f));
      },
      frame: model.get("_frame"),
    };

    function redraw() {
      settings = null;
      if (pending) return;
      pending = true;
      queueMicrotask(() => {
        pending = false;
        try {
          patch(root, view(f));
        } catch (error) {
          root.dispatchEvent(new Event("tm-failed")); // so that the page knows whose error it is
          throw error;
        }
      });
    }

    function measure() {
      const { paddingLeft, paddingRight } = getComputedStyle(root);
      // clientWidth is rounded, perhaps upward, so one pixel is kept in hand.
      const width = root.clientWidth - 1 - parseFloat(paddingLeft) - parseFloat(paddingRight);
      if (!(width > 0) || width === f.width) return;
      f.width = Math.max(240, width);
      redraw();
    }

    root.className = `tm ${className} mathjax_ignore`;
    if (words.code) root.lang = words.code; // JupyterLab's page may be in another language
    root.replaceChildren();
    root.dataset.lmSuppressShortcuts = "true";
    root.addEventListener("keydown", keepKey);

    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(root);
    for (const name of watched) model.on(`change:${name}`, redraw);
    measure();
    redraw();
    return () => {
      observer.disconnect();
      kernel.stop();
      for (const name of watched) model.off(`change:${name}`, redraw);
    };
  };
}
