// What anywidget loads.
import { render } from "./board";

export default { render };
