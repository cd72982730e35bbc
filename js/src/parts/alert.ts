// Says that the engine has failed, or does not answer.
import { h } from "../dom/elements";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";

const SILENT = "The kernel is busy or gone, so moves must wait. The replay still works.";

export function createAlert(view: View): Part {
  const el = h("div.alert", { role: "alert" });
  const changed = changeDetector();

  function update(): void {
    const trouble = view.engineIsSilent ? SILENT : (view.latestStatus?.error ?? "");
    if (changed(trouble)) el.textContent = trouble;
  }

  return { el, update };
}
