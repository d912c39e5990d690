// In Jupyter, the notebook's record takes the assignment and the name that its first cell gives.
import inNotebook from "../exercise/in-notebook.js";
import { signed } from "./work.js";

/** @type {(widget: { model: Model }) => () => void} */
export default function start({ model }) {
  const { assignment, student } = model.get("_fixed").data;
  // A notebook that is opened again starts each cover that its kernel has, the old ones too.
  if (model.get("is_current")) inNotebook(model).change((x) => signed(x, assignment, student));
  return () => {};
}
