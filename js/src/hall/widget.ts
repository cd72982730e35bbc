// What anywidget loads for a hall.
import { h } from "../dom/elements";
import { followTheme } from "../dom/theme";
import { randomId } from "../numbers";
import { createDesk } from "./desk";
import type { HallMessage, PageMessage } from "./messages";

interface DeskModel {
  get(name: "_news"): HallMessage;
  set(name: "_request", value: { id: string; message: PageMessage }): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}

function render({ model, el }: { model: DeskModel; el: Element }): () => void {
  const lifetime = new AbortController();
  const alert = h("p.hall-alert", { role: "alert" });
  const body = h("div.hall-body");
  const root = h("div.hall", {}, alert, body);
  const showDesk = createDesk(body, (message) => {
    model.set("_request", { id: randomId(), message });
    model.save_changes();
  });

  function show(): void {
    const { desk, refusal = "" } = model.get("_news");
    alert.textContent = refusal;
    if (desk) showDesk(desk);
  }

  followTheme(root, { isFlipped: false }, lifetime.signal);
  model.on("change:_news", show);
  show();
  el.append(root);
  return () => {
    model.off("change:_news", show);
    lifetime.abort();
    root.remove();
  };
}

export default { render };
