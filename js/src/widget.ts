// What anywidget loads.
import { render } from "./board";
import { h } from "./dom/elements";
import type { Model } from "./protocol";

interface WidgetHost {
  model: Model & { get(name: "layout"): { model_id?: string } | undefined };
  el: HTMLElement;
}

/** widgets/fallback.py puts a line of advice above a board, in case this script never runs. */
function renderAndHideAdvice({ model, el }: WidgetHost): () => void {
  const hiding = h("style", {}, `.bw-advice-${model.get("layout")?.model_id}{display:none}`);
  document.head.append(hiding);
  const remove = render({ model, el });
  return () => {
    remove();
    hiding.remove();
  };
}

export default { render: renderAndHideAdvice };
