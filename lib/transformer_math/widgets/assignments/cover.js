// In Jupyter, an assignment's title, its student, and what is still to do.
import { h } from "../kit/dom.js";
import { following, heading, remaining, unsaved } from "./parts.js";

export default following("tm-cover", (f, store) => {
  const { record, problem } = store.read();
  const { assignment, student, tasks } = f.data;
  return [
    heading(assignment),
    h("p.tm-quiet", f.t("student.is"), " ", h("bdi", student)),
    remaining(f, record, tasks, ({ position }) => h("b", position)),
    unsaved(f, problem),
  ];
});
