// Puts the parts of a board together. It knows no rules and no game.
import { findAll, focus, h, setAttribute, setClass } from "./dom/elements";
import { type Fail, guarded } from "./dom/failure";
import { followTheme, type ThemeChoice } from "./dom/theme";
import { holdsFocus, listenToKeys } from "./keys";
import { createMoveInput } from "./moves/input";
import { createPrompt } from "./moves/prompt";
import { createAlert } from "./parts/alert";
import { createCard } from "./parts/card";
import { createCoach } from "./parts/coach";
import { createCover } from "./parts/cover";
import { createDials } from "./parts/dials";
import { createExplainer } from "./parts/explainer";
import { createForecasts } from "./parts/forecasts";
import { createFutures } from "./parts/futures";
import { createHeader } from "./parts/header";
import { createHelp } from "./parts/help";
import { createMoments } from "./parts/moments";
import { createNarration } from "./parts/narration";
import { createTabs } from "./parts/tabs";
import { createTimeline } from "./parts/timeline";
import type { Values } from "./protocol";
import { changeDetector } from "./state/changes";
import { withDials } from "./state/dials";
import { layoutFor } from "./state/layout";
import type { Model } from "./state/view";
import { View } from "./state/view";
import { widthOfSides } from "./table/fitting";
import { createHighlights } from "./table/highlights";
import { createMotion } from "./table/motion";
import { createOutlines } from "./table/outlines";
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
  "_setting",
];

interface Host {
  model: Model;
  el: Element | ShadowRoot;
  themeChoice?: ThemeChoice;
  /** Stands above all else on the board. */
  banner?: HTMLElement;
}

/** Show a board in the host's element, once its frames are read. Returns what removes it. */
export function render(host: Host): () => void {
  return guarded(host.el, (fail) => show(host, fail));
}

function show(host: Host, fail: Fail): () => void {
  const { model, el, themeChoice = { isFlipped: false }, banner } = host;
  const lifetime = new AbortController();
  const view = new View(withDials(model), paint, fail);
  const root = h("div.board", {
    tabindex: 0,
    role: "group",
    "aria-label": `${view.outline.game} board. Arrow keys step.`,
  });

  setClass(root, "figure", Boolean(view.outline.small));

  const help = createHelp(view, root);
  const theme = followTheme(root, themeChoice, lifetime.signal);
  const table = createTable(view, lifetime.signal);
  const tabs = createTabs(view, table);
  const input = createMoveInput(view, root, table);
  const prompt = createPrompt(view, input);
  const alert = createAlert(view);
  const narration = createNarration(view);
  const explainer = createExplainer(view, root);
  const moments = createMoments(view, root, explainer);
  const coach = createCoach(view);
  const forecasts = createForecasts(view, root, table);
  const futures = createFutures(
    view,
    root,
    (model, el, banner) => render({ model, el, themeChoice, banner }),
    lifetime.signal,
  );
  const timeline = createTimeline(view, coach.marks);
  const header = createHeader(view, root, theme, { help: help.opener, tabs: tabs.bar, timeline });
  const cover = createCover(view, root);
  const dials = createDials(view, root);
  const highlights = createHighlights(view, root);
  const outlines = createOutlines(view, root);
  const card = createCard(view, root);
  const motion = createMotion(view, root, table.subject, lifetime.signal);
  // The order matters: the input and the highlights mark what the table and the tabs have drawn.
  const parts = [header, table, tabs, input, prompt, alert, narration, explainer, timeline, cover];

  const aside = h("div.aside", {}, tabs.tableColumn, tabs.pageColumn);
  const overlays = [moments.el, card.el, narration.sheet, cover.el, alert.el];
  const body = h("div.body", {}, table.el, aside, ...overlays);
  const talk = h(
    "div.talk",
    {},
    coach.el,
    forecasts.el,
    narration.el,
    explainer.opener,
    prompt.el,
    explainer.el,
  );
  const frame = h("div.frame", {}, header.el, body, talk, timeline.el, dials.el, help.el);
  root.append(...(banner ? [banner, frame] : [frame]));
  const foldChanged = changeDetector();
  const fit = () => fitLayout(view, root, timeline.isOnShow);

  function paint(): void {
    const hadFocus = root.matches(":focus-within");
    if (!root.parentNode) {
      el.append(root);
      if (banner) focus(root);
    }
    if (foldChanged(timeline.isOnShow)) fit();
    motion.prepare();
    tabs.choose();
    coach.update();
    forecasts.update();
    moments.update();
    dials.update();
    for (const part of parts) part.update();
    setClass(talk, "explaining", view.explaining !== null);
    setClass(talk, "asks", view.choices !== null);
    setClass(talk, "coached", view.coaching !== null);
    setClass(talk, "judged", Boolean(view.coaching?.words));
    setClass(talk, "live", view.hasEngine);
    setClass(root, "one-step", view.last === 0 && !view.hasEngine);
    highlights.update();
    // These measure the page, so they come after all that changes it.
    card.update();
    outlines.update();
    forecasts.markTable();
    motion.finish();
    setAttribute(root, "data-step", view.outline.first + view.at);
    // The element that had the focus may be gone, and the keys must not fall to the notebook.
    if (hadFocus && !holdsFocus(root)) focus(root);
    futures.update();
  }

  const sizes = new ResizeObserver(() => {
    // Painting changes sizes, which an observer must not do in the same frame.
    requestAnimationFrame(() => root.parentNode && fit() && paint());
  });
  sizes.observe(root);
  lifetime.signal.addEventListener("abort", () => sizes.disconnect());
  const controls = { input, timeline, subject: table.subject, explainer, help, header, alert };
  listenToKeys(view, root, controls, lifetime.signal);
  followModel(view, model, lifetime.signal);
  return () => {
    view.close();
    lifetime.abort();
    root.remove();
  };
}

/** Share out the room that the board has now. Returns whether that has changed. */
function fitLayout(view: View, root: HTMLElement, hasTimeline: boolean): boolean {
  const { offsetWidth: width, offsetHeight: height } = root;
  if (width === 0) return false;
  const bars = findAll(root, ".bw-takeover, .bw-dials:not([hidden]) > *");
  const rows = Number(hasTimeline) + bars.length;
  const strips = new Set(
    view.panels.map((p) => p.place).filter((p) => p === "top" || p === "bottom"),
  );
  const layout = layoutFor({ width, height }, rows, strips.size, widthOfSides(view));
  setAttribute(root, "data-shape", layout.shape);
  setClass(root, "small-screen", layout.isSmall);
  setClass(root, "with-timeline", hasTimeline);
  root.style.setProperty("--bw-column", `${layout.column}px`);
  root.style.setProperty("--bw-zoom", String(layout.zoom));
  if (JSON.stringify(layout) === JSON.stringify(view.layout)) return false;
  view.layout = layout;
  return true;
}

/** Sync the view now, and after each message to the model until the signal aborts. */
function followModel(view: View, model: Model, signal: AbortSignal): void {
  let syncIsDue = false;

  function syncSoon(): void {
    if (syncIsDue || view.isSaving) return;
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
