// Beside the table: the list of moves, above tabs for the ledger and the log.
import { button } from "../dom/buttons";
import { h, setAttribute } from "../dom/elements";
import { createPalette } from "../moves/palette";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";
import { createLedger } from "./ledger";
import { createLog } from "./log";

export function createTabs(view: View): Part {
  const palette = createPalette(view);
  const ledger = createLedger(view);
  const log = createLog(view);
  let open = ledger;
  const tabs = [createTab("Ledger", ledger), createTab("Log", log)];
  const lineCountChanged = changeDetector();

  function createTab(name: string, page: Part): Part {
    const el = button(name, () => {
      open = page;
      view.paint();
    });
    return {
      el,
      update() {
        setAttribute(el, "aria-pressed", page === open);
        page.el.hidden = page !== open;
        page.update();
      },
    };
  }

  const tabRow = h("div.tabs", {}, ...tabs.map((tab) => tab.el));
  return {
    el: h("div.sheets", {}, palette.el, tabRow, ledger.el, log.el),
    update() {
      // A new variation should be seen, and it shows in the log.
      const lineCount = view.outline.lines.length;
      if (lineCountChanged(lineCount) && lineCount > 1) open = log;
      for (const part of [...tabs, palette]) part.update();
    },
  };
}
