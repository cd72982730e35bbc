// Shows an error from the engine, until the person closes it or does something else.
import { iconButton } from "../dom/buttons";
import { focus, h, setChildren } from "../dom/elements";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";

export interface Alert extends Part {
  /** Returns whether there was an error on show. */
  dismiss(): boolean;
}

export function createAlert(view: View): Alert {
  const el = h("div.alert", { role: "alert" });
  const changed = changeDetector();
  const closeButton = iconButton("Close this message (Esc)", "close", dismiss);

  function dismiss(): boolean {
    const wasOpen = el.hasChildNodes();
    // The button is about to go, and the keys must not fall to the notebook.
    if (el.matches(":focus-within")) focus(el.closest<HTMLElement>(".bw-board"));
    setChildren(el);
    return wasOpen;
  }

  function update(): void {
    const { error = "", answered } = view.latestStatus ?? {};
    // The same error is news again when it answers another request.
    if (!changed(error, answered)) return;
    setChildren(el, error && h("span", {}, error), error && closeButton);
  }

  return { el, dismiss, update };
}
