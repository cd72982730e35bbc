// Puts the parts of a board together. It knows no rules and no game.
import { focus, h, setAttribute } from "./dom/elements";
import { followTheme } from "./dom/theme";
import { listenToKeys } from "./keys";
import { createMoveInput } from "./moves/input";
import { createPrompt } from "./moves/prompt";
import { createAlert } from "./parts/alert";
import { createCover } from "./parts/cover";
import { createHeader } from "./parts/header";
import { createNarration } from "./parts/narration";
import { createTabs } from "./parts/tabs";
import { createTimeline } from "./parts/timeline";
import type { Model, Values } from "./protocol";
import { View } from "./state/view";
import { createHighlights } from "./table/highlights";
import { createTable } from "./table/table";

/** The values that a board shows. */
const SHOWN: (keyof Values)[] = [
  "step",
  "overlay",
  "selection",
  "viewer",
  "_line",
  "_frames",
  "_recent",
  "_outline",
  "_status",
  "_uncovered",
];

interface Host {
  model: Model;
  el: Element | ShadowRoot;
}

/** Show a board in the host's element, once its frames are read. Returns what removes it. */
export function render({ model, el }: Host): () => void {
  const lifetime = new AbortController();
  const view = new View(model, paint);
  const root = h("div.board", {
    tabindex: 0,
    role: "group",
    "aria-label": `${view.outline.game} board. Arrow keys step.`,
    // JupyterLab leaves the keys to us.
    "data-lm-suppress-shortcuts": true,
  });

  const header = createHeader(view, root, followTheme(root, lifetime.signal));
  const table = createTable(view);
  const tabs = createTabs(view);
  const input = createMoveInput(view, root, table);
  const prompt = createPrompt(view, input);
  const alert = createAlert(view);
  const narration = createNarration(view);
  const timeline = createTimeline(view);
  const cover = createCover(view, root);
  const highlights = createHighlights(view, root);
  // The order matters: the input and the highlights mark what the table and the tabs have drawn.
  const parts = [header, table, tabs, input, prompt, alert, narration, timeline, cover, highlights];

  const aside = h("div.aside", {}, table.side, tabs.el);
  const body = h("div.body", {}, table.el, aside, cover.el, alert.el);
  const talk = h("div.talk", {}, prompt.el, narration.el);
  root.append(h("div.frame", {}, header.el, body, talk, timeline.el));

  function paint(): void {
    const hadFocus = root.matches(":focus-within");
    for (const part of parts) part.update();
    setAttribute(root, "data-step", view.outline.first + view.at);
    if (!root.parentNode) el.append(root);
    // The element that had the focus may be gone, and the keys must not fall to the notebook.
    if (hadFocus && !root.matches(":focus-within")) focus(root);
  }

  listenToKeys(view, root, { input, timeline, zoom: table.zoom });
  followModel(view, model, lifetime.signal);
  return () => {
    view.close();
    lifetime.abort();
    root.remove();
  };
}

/** Sync the view now, and after each message to the model until the signal aborts. */
function followModel(view: View, model: Model, signal: AbortSignal): void {
  let syncIsDue = false;

  function syncSoon(): void {
    if (syncIsDue) return;
    syncIsDue = true;
    // Waiting lets the other values of the same message arrive.
    queueMicrotask(() => {
      syncIsDue = false;
      view.sync();
    });
  }

  for (const name of SHOWN) {
    model.on(`change:${name}`, syncSoon);
    signal.addEventListener("abort", () => model.off(`change:${name}`, syncSoon));
  }
  view.sync();
}
