// What anywidget loads for a hall.
import { h } from "../dom/elements";
import { followTheme } from "../dom/theme";
import { randomId } from "../numbers";
import { createDesk } from "./desk";
import type { HallMessage, PageMessage } from "./messages";

interface DeskModel {
  set(name: "_request", value: { id: string; message?: PageMessage }): void;
  save_changes(): void;
  on(event: "msg:custom", listener: (message: HallMessage) => void): void;
  off(event: "msg:custom", listener: (message: HallMessage) => void): void;
}

/** A saved notebook holds no links, so this is all that it shows. */
const NOT_RUNNING = "The join link and the tables show here while the hall is open.";

function render({ model, el }: { model: DeskModel; el: Element }): () => void {
  const lifetime = new AbortController();
  const alert = h("p.hall-alert", { role: "alert" });
  const body = h("div.hall-body", {}, h("div.hall-desk", {}, NOT_RUNNING));
  const root = h("div.hall", {}, alert, body);
  let showDesk: ReturnType<typeof createDesk> | undefined;

  function send(message?: PageMessage): void {
    alert.textContent = "";
    model.set("_request", { id: randomId(), message });
    model.save_changes();
  }

  function receive({ desk, refusal }: HallMessage): void {
    if (refusal) alert.textContent = refusal;
    if (!desk) return;
    showDesk ??= createDesk(body, send);
    showDesk(desk);
  }

  followTheme(root, { isFlipped: false }, lifetime.signal);
  model.on("msg:custom", receive);
  el.append(root);
  send();
  return () => {
    model.off("msg:custom", receive);
    lifetime.abort();
    root.remove();
  };
}

export default { render };
