// What anywidget loads.
import { render } from "./board";
import { h } from "./dom/elements";
import { keepInNotebook, type WidgetModel } from "./notebook";

interface WidgetHost {
  model: WidgetModel;
  el: HTMLElement;
}

/** About what the bars of a browser or an editor take of its window, in pixels. */
const WINDOW_BARS = 110;

/**
 * The frame of an output is not the window. VS Code's is many screens tall, and Colab's grows with
 * its contents. A JupyterLab that is in a frame does have that as its window.
 */
function measureWindow(el: HTMLElement): void {
  if (window.parent === window || document.body.dataset.jpThemeLight) return;
  el.style.setProperty("--bw-window", `${window.outerHeight - WINDOW_BARS}px`);
}

/** board/widget.py puts a line of advice above a board, in case this script never runs. */
function renderAndHideAdvice({ model, el }: WidgetHost): () => void {
  const hiding = h("style", {}, `.bw-advice-${model.get("layout")?.model_id}{display:none}`);
  document.head.append(hiding);
  measureWindow(el);
  const remove = render({ model, el });
  return () => {
    remove();
    hiding.remove();
  };
}

export default {
  initialize: ({ model }: WidgetHost) => keepInNotebook(model),
  render: renderAndHideAdvice,
};
