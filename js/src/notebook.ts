// Keeps a board's moves in its notebook, for `boardwidgets export`.
//
// JupyterLab saves the state of widgets only if it is told to, and only of those that are live. So
// a board puts what a replay needs in an empty output of its cell. That lasts until the cell is run
// again or cleared. The kernel cannot do this, as it reaches no output once the page is reloaded.
import { REPLAY } from "./protocol";
import { Timer } from "./state/timer";
import type { Model } from "./state/view";

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const DELAY_MS = 1000;

/** publishing/notebooks.py reads this. */
interface Saved {
  /** The id of the widget that the cell shows: the board, or a box around it. */
  shown_in: string;
  /** The board's layout. A script is not told its own id, so this names the board. */
  layout: string;
  /** As JSON, which the notebook's file keeps on one line. */
  values: string;
}

interface Outputs {
  length: number;
  get(index: number): {
    data: { [WIDGET_VIEW]?: { model_id: string } };
    metadata: { boardwidgets?: Saved };
  };
  set(index: number, output: object): void;
  add(output: object): void;
}

type SaveListener = (sender: unknown, state: string) => void;
type Widgets = Record<string, { state: { layout?: string; children?: string[] } } | undefined>;

/** The parts of JupyterLab's widget manager that are used. Other hosts have no `context`. */
interface Manager {
  get_state_sync(): { state: Widgets };
  context?: {
    model: { cells?: Iterable<{ outputs?: Outputs }> };
    saveState: Record<"connect" | "disconnect", (listener: SaveListener) => void>;
  };
}

export type WidgetModel = Model & {
  get(name: "layout"): { model_id?: string } | undefined;
  widget_manager?: Manager;
};

/** Write the board into the notebook after each change, and before a save. Returns what stops it. */
export function keepInNotebook(model: WidgetModel): (() => void) | undefined {
  const manager = model.widget_manager;
  const context = manager?.context;
  if (!context?.model.cells) return undefined;
  const timer = new Timer();
  let isWritten = false;

  const write = (): void => {
    if (isWritten) return;
    const layout = `IPY_MODEL_${model.get("layout")?.model_id}`;
    const replay = Object.fromEntries(REPLAY.map((name) => [name, model.get(name)]));
    // The rest of the status may hold a downloaded record, with its seed.
    const _status = { coaching: model.get("_status")?.coaching };
    const values = JSON.stringify({ ...replay, _status });
    const widgets = manager?.get_state_sync().state ?? {};
    for (const { outputs } of context.model.cells ?? []) {
      const shown_in = outputs && shownIn(outputs, widgets, layout);
      if (!shown_in) continue;
      put(outputs, { shown_in, layout, values });
      isWritten = true;
    }
  };
  const writeSoon = (): void => {
    isWritten = false;
    timer.start(DELAY_MS, write);
  };
  const onSave: SaveListener = (_, state) => state === "started" && write();

  writeSoon();
  for (const name of [...REPLAY, "_status"]) model.on(`change:${name}`, writeSoon);
  context.saveState.connect(onSave);
  return () => {
    timer.stop();
    context.saveState.disconnect(onSave);
  };
}

function listed(outputs: Outputs): ReturnType<Outputs["get"]>[] {
  return Array.from({ length: outputs.length }, (_, index) => outputs.get(index));
}

function shownIn(outputs: Outputs, widgets: Widgets, layout: string): string | undefined {
  const holdsBoard = (id = ""): boolean => {
    const state = widgets[id.replace("IPY_MODEL_", "")]?.state;
    return state?.layout === layout || !!state?.children?.some((child) => holdsBoard(child));
  };
  return listed(outputs)
    .map(({ data }) => data[WIDGET_VIEW]?.model_id)
    .find((id) => holdsBoard(id));
}

function put(outputs: Outputs, saved: Saved): void {
  const known = listed(outputs).map(({ metadata }) => metadata.boardwidgets);
  const index = known.findIndex((each) => each?.layout === saved.layout);
  const data = { "text/html": "", "text/plain": "" };
  const output = { output_type: "display_data", data, metadata: { boardwidgets: saved } };
  if (index < 0) outputs.add(output);
  else if (known[index]?.values !== saved.values) outputs.set(index, output);
}
