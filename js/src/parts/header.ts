// The seats with their scores, the board's tools, and the tabs.
import { button, iconButton } from "../dom/buttons";
import { focus, h, setAttribute, setClass } from "../dom/elements";
import { canFillScreen, toggleFullScreen } from "../dom/full-screen";
import type { Theme } from "../dom/theme";
import type { Download, Overlay } from "../protocol";
import type { Part } from "../state/changes";
import type { View } from "../state/view";
import { createSeatChip } from "./seats";
import type { Timeline } from "./timeline";

const OVERLAYS: Overlay[] = ["last", "all", "off"];
/** How long the browser has to start a download. */
const DOWNLOAD_MS = 1000;
/** In pixels. Where these do not fit in a row, the rarer tools go into a menu. */
const CHIP_WIDTH = 140;
const TOOLS_WIDTH = 690;
const REPLAY_TOOLS_WIDTH = 500;
/** A chip with less room than this is made compact. The rest of the row is tools and tabs. */
const MIN_ROOMY_CHIP_WIDTH = 125;
const FEWEST_TOOLS_WIDTH = 370;

export interface Header extends Part {
  /** Returns whether the menu was open. */
  closeMenu(): boolean;
}

export function createHeader(
  view: View,
  root: HTMLElement,
  theme: Theme,
  { help, tabs, timeline }: { help: HTMLElement; tabs: HTMLElement; timeline: Timeline },
): Header {
  const chips = view.outline.names.map((_, seat) => createSeatChip(view, seat));
  const seats = h("div.chips", {}, ...chips.map((chip) => chip.el));
  const history = [
    createHistoryButton(view, "undo", "Undo (Ctrl+Z)"),
    createHistoryButton(view, "redo", "Redo (Ctrl+Y)"),
  ];
  const settings = [
    createOverlaySwitch(view),
    createViewerMenu(view),
    createDownloadButton(view, iconButton("Download the record", "download")),
  ];
  const unfold = button("Timeline", () => {
    showExtras(false);
    timeline.toggle();
  });
  const extras = h(
    "div.extras",
    {},
    unfold,
    ...settings.map((setting) => setting.el),
    iconButton("Light or dark", "theme", theme.flip),
    canFillScreen() && iconButton("Full screen (F)", "fullScreen", () => toggleFullScreen(root)),
  );
  const more = iconButton("More", "more", () => showExtras(more.ariaExpanded !== "true"));
  const tools = h("div.tools", {}, extras, ...history.map((part) => part.el), more, help);

  function showExtras(isOpen: boolean): void {
    setAttribute(more, "aria-expanded", isOpen);
    setClass(extras, "open", isOpen);
  }

  root.addEventListener("pointerdown", ({ target }) => {
    if (!tools.contains(target as Node)) showExtras(false);
  });
  return {
    el: h("div.header", {}, seats, tools, tabs),
    closeMenu() {
      const wasOpen = !more.hidden && more.getAttribute("aria-expanded") === "true";
      if (wasOpen && extras.matches(":focus-within")) focus(more);
      showExtras(false);
      return wasOpen;
    },
    update() {
      const { width, zoom, isSmall } = view.layout;
      const needed =
        chips.length * CHIP_WIDTH + (view.hasEngine ? TOOLS_WIDTH : REPLAY_TOOLS_WIDTH);
      // A player is not an analyst, so in play the tools fold away at any width.
      more.hidden = width >= needed * zoom && !view.isSeated && !isSmall;
      unfold.hidden = !timeline.canFold;
      setAttribute(unfold, "aria-pressed", timeline.isOnShow);
      setClass(extras, "menu", !more.hidden);
      const chipWidth = (width / zoom - FEWEST_TOOLS_WIDTH) / chips.length;
      setClass(seats, "crowded", isSmall || chipWidth < MIN_ROOMY_CHIP_WIDTH);
      for (const part of [...chips, ...history, ...settings]) part.update();
    },
  };
}

function createOverlaySwitch(view: View): Part {
  const buttons = OVERLAYS.map((overlay) => button(overlay, () => view.set({ overlay })));
  const attributes = { role: "group", "aria-label": "Points on the table" };
  return {
    el: h("div.segments", attributes, h("small", {}, "Points"), ...buttons),
    update() {
      for (const [index, overlay] of OVERLAYS.entries()) {
        setAttribute(buttons[index], "aria-pressed", overlay === view.get("overlay"));
      }
    },
  };
}

function createViewerMenu(view: View): Part {
  const { names } = view.outline;
  const el = h(
    "select.input",
    { "aria-label": "Viewer" },
    h("option", { value: "" }, "See all"),
    ...names.map((name, seat) => h("option", { value: seat }, `As ${name}`)),
  );
  el.addEventListener("change", () => view.set({ viewer: el.value ? Number(el.value) : null }));
  return {
    el,
    update() {
      el.value = String(view.get("viewer") ?? "");
      // A player is not tempted with a rival's hand.
      const gameIsOn = view.outline.cover || (view.isSeated && !view.frameAt(view.last).ending);
      el.hidden = !view.allows("viewer") || names.length < 2 || gameIsOn;
    },
  };
}

function createHistoryButton(view: View, kind: "undo" | "redo", title: string): Part {
  const el = iconButton(title, kind, () => view.send(kind));
  return {
    el,
    update() {
      el.hidden = !view.allows(kind);
      setAttribute(el, "aria-disabled", !view.latestStatus?.[kind]);
    },
  };
}

/** Make a button save the record. */
export function createDownloadButton(view: View, el: HTMLElement): Part {
  /** The id of the event that asked for the record. Only the view that asked saves it. */
  let request: string | null = null;
  el.addEventListener("click", () => {
    request = view.send("download");
  });
  return {
    el,
    update() {
      const status = view.latestStatus;
      el.hidden = !view.allows("download");
      if (!status?.download || status.answered !== request) return;
      request = null;
      saveFile(status.download);
      // The record holds the seed, so it must not stay in the widget's state.
      queueMicrotask(() => view.send("saved"));
    },
  };
}

function saveFile({ name, text }: Download): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
