// What anywidget loads.
import { render } from "./board";
import { h } from "./dom/elements";
import { keepInNotebook, type WidgetModel } from "./notebook";

interface WidgetHost {
  model: WidgetModel;
  el: HTMLElement;
}

/** board/widget.py puts a line of advice above a board, in case this script never runs. */
function renderAndHideAdvice({ model, el }: WidgetHost): () => void {
  const hiding = h("style", {}, `.bw-advice-${model.get("layout")?.model_id}{display:none}`);
  document.head.append(hiding);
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
