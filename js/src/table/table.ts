// Arranges the scene's panels: the subject, with strips above and below, and a column beside.
import { arrangeChildren, closest, h, setClass } from "../dom/elements";
import { rectOf, scaleToFit } from "../geometry";
import type { Panel } from "../protocol";
import { changeDetector, type Part } from "../state/changes";
import { STRIP_SHARE } from "../state/layout";
import type { View } from "../state/view";
import { scaleInColumn, scaleInStrip } from "./fitting";
import { PanelView, type Role } from "./panel";
import { Subject } from "./subject";

const LARGEST_SCALE = 1.3;
/** The part of the body's height that a phone's column may take. */
const PHONE_COLUMN_SHARE = 0.4;
const THUMB_HEIGHT = 96;
/** The pixels of a thumbnail that are not its drawing. */
const THUMB_EDGES = { width: 12, height: 34 };

export interface Table extends Part {
  /** The panels that are always beside the subject, and those of the tab that is open. */
  side: HTMLElement;
  tabPage: HTMLElement;
  subject: Subject;
  /** The panel of this name, if it is on show as more than a thumbnail. */
  panel(name: string): PanelView | undefined;
}

export function createTable(view: View, signal: AbortSignal): Table {
  const top = h("div.strip.top");
  const bottom = h("div.strip.bottom");
  const thumbs = h("div.thumbs");
  const side = h("div.sides", { tabindex: 0 });
  const tabPage = h("div.sides", { tabindex: 0 });
  const subject = new Subject(view, signal);
  const panelViews = new Map<string, PanelView>();
  const epochChanged = changeDetector();
  const smallPanelsChanged = changeDetector();

  thumbs.addEventListener("click", (event) => {
    const thumbnail = closest(event, ".bw-thumb");
    if (!thumbnail || closest(event, ".bw-target")) return;
    const { seat } = thumbnail.dataset;
    view.pin(seat ? Number(seat) : null);
  });

  function viewOf({ name }: Panel, role: Role): PanelView {
    const key = `${role} ${name}`;
    const panelView = panelViews.get(key) ?? new PanelView(role);
    panelViews.set(key, panelView);
    return panelView;
  }

  /** A panel that leaves the view waits in its place, since laying it out again is slow. */
  function held(role: Role, shown: Panel[]): HTMLElement[] {
    const mayWait = shown.length > 0 && !view.choices;
    return view.panels.flatMap((panel) => {
      const el = panelViews.get(`${role} ${panel.name}`)?.el;
      const isShown = shown.includes(panel);
      const isAlike = role !== "small" || shown.some((other) => areaOf(other) === areaOf(panel));
      if (!el || !(isShown || (mayWait && isAlike && el.isConnected))) return [];
      setClass(el, "panel", isShown);
      return [el];
    });
  }

  function drawSmall(panels: Panel[], scale: number): HTMLElement[] {
    for (const panel of panels) viewOf(panel, "small").showWhole(view, panel, scale);
    return held("small", panels);
  }

  function drawStrip(area: HTMLElement, panels: Panel[]): void {
    const { width, bodyHeight, zoom } = view.layout;
    const space = { width: width - view.columnsWidth, height: STRIP_SHARE * bodyHeight };
    const scale = scaleInStrip(view.frames, panels, space, LARGEST_SCALE * zoom);
    arrangeChildren(area, drawSmall(panels, scale));
  }

  function drawColumn(panels: Panel[], reserved = 0): HTMLElement[] {
    const { shape, column, bodyHeight, zoom } = view.layout;
    const height = bodyHeight * (shape === "phone" ? PHONE_COLUMN_SHARE : 1) - reserved;
    const space = { width: shape === "sideways" ? view.columnsWidth : column, height };
    return drawSmall(panels, scaleInColumn(view.frames, panels, space, LARGEST_SCALE * zoom));
  }

  /** Returns the height that they take. */
  function drawThumbnails(panels: Panel[]): number {
    const { column, zoom } = view.layout;
    const across = Math.min(panels.length, 3);
    const space = { width: column / across - THUMB_EDGES.width, height: THUMB_HEIGHT * zoom };
    for (const panel of panels) {
      const [item] = view.frames.items(panel);
      viewOf(panel, "thumb").showWhole(view, panel, scaleToFit(rectOf(item.box), space));
    }
    arrangeChildren(thumbs, held("thumb", panels));
    thumbs.style.setProperty("--bw-across", String(across));
    return panels.length > 0 ? space.height + THUMB_EDGES.height : 0;
  }

  function drawSmallPanels(panels: Panel[], large: Panel | undefined): void {
    const at = (area: Panel["place"]) =>
      panels.filter((panel) => areaOf(panel) === area && panel.name !== view.tab);
    drawStrip(top, at("top"));
    drawStrip(bottom, at("bottom"));
    // Beside a tray, the other seats are shown only where there is room. Their chips lead to them.
    const hasRoom = view.layout.shape === "wide" || !at("side").some((panel) => panel.is_tray);
    const others = panels.filter((panel) => hasRoom && isCentral(panel) && panel !== large);
    const reserved = drawThumbnails(others);
    arrangeChildren(side, [...drawColumn(at("side"), reserved), ...(reserved ? [thumbs] : [])]);
    arrangeChildren(tabPage, drawColumn(panels.filter(({ tab }) => tab && tab === view.tab)));
  }

  function update(): void {
    // Indexes mean other things to another viewer, who must not find the last one's cards.
    if (epochChanged(view.outline.epoch)) panelViews.clear();
    const panels = panelsInView(view);
    const large = largePanel(view, panels);
    const { layout, seat, covered, tab, columnsWidth, choices } = view;
    if (
      smallPanelsChanged(view.panels, large, layout, seat, covered, tab, columnsWidth, !choices)
    ) {
      drawSmallPanels(panels, large);
    }
    const largeView = large && viewOf(large, "large");
    arrangeChildren(subject.el, held("large", large ? [large] : []));
    subject.show(large, largeView);
  }

  return {
    el: h("div.stage", {}, top, subject.el, bottom),
    side,
    tabPage,
    subject,
    panel: (name) =>
      [`large ${name}`, `small ${name}`]
        .map((key) => panelViews.get(key))
        .find((panelView) => panelView?.el.matches(".bw-board .bw-panel")),
    update,
  };
}

function areaOf({ tab, place }: Panel): string {
  return tab ? `tab ${tab}` : place;
}

function isCentral({ place }: Panel): boolean {
  return place === "main" || place === "seat";
}

/** Outside the middle, a panel that belongs to a seat shows only while that seat is in focus. */
function panelsInView({ covered, panels, seat }: View): Panel[] {
  if (covered) return [];
  return panels.filter((panel) => panel.place === "seat" || (panel.seat ?? seat) === seat);
}

function largePanel({ seat, pinnedSeat }: View, panels: Panel[]): Panel | undefined {
  const main = panels.find((panel) => panel.place === "main");
  const own = panels.find((panel) => panel.place === "seat" && panel.seat === seat);
  // A seat that someone asks to see takes the place of a main panel.
  return pinnedSeat === null ? (main ?? own) : (own ?? main);
}
