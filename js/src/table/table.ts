// Arranges the scene's panels: one large, with thumbnails, strips and a side column around it.
import { arrangeChildren, closest, h, setAttribute, setClass } from "../dom/elements";
import type { Box, Panel, Placing } from "../protocol";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";
import { PanelView } from "./panel";
import { createZoom, type Zoom } from "./zoom";

export interface Table extends Part {
  /** The side column, which stands apart from the rest. */
  side: HTMLElement;
  zoom: Zoom;
  panel(name: string): PanelView | undefined;
}

export function createTable(view: View): Table {
  const top = h("div.strip.top");
  const middle = h("div.middle");
  const bottom = h("div.strip.bottom");
  const side = h("div.sides", { tabindex: 0 });
  const zoom = createZoom(middle);
  const panelViews = new Map<string, PanelView>();
  const epochChanged = changeDetector();

  middle.addEventListener("click", (event) => {
    const thumbnail = closest(event, ".bw-thumb");
    if (!thumbnail || closest(event, ".bw-target")) return;
    const { seat } = thumbnail.dataset;
    view.pinnedSeat = seat ? Number(seat) : null;
    view.paint();
  });

  function draw(panel: Panel, isLarge: boolean): HTMLElement {
    const panelView = panelViews.get(panel.name) ?? new PanelView();
    panelViews.set(panel.name, panelView);
    panelView.update(view, panel);

    const { el, svg } = panelView;
    const [, , width, height] = panel.box;
    // Large and small differ by class alone, since a drawing that is moved is styled again.
    setClass(el, "main", isLarge);
    setClass(el, "thumb", isCentral(panel) && !isLarge);
    setAttribute(el, "style", isCentral(panel) ? null : `--bw-w:${width};--bw-h:${height}`);
    if (isLarge) zoom.show(svg, boxWithSpots(panel, view.choices?.placing));
    else setAttribute(svg, "viewBox", panel.box.join(" "));
    return el;
  }

  function update(): void {
    // Indexes mean other things to another viewer, who must not find the last one's cards.
    if (epochChanged(view.outline.epoch)) panelViews.clear();
    const panels = panelsInView(view);
    const large = largePanel(view, panels);
    const drawAll = (belongs: (panel: Panel) => boolean) =>
      panels.filter(belongs).map((panel) => draw(panel, panel === large));

    for (const [place, area] of Object.entries({ top, bottom, side })) {
      const elements = drawAll((panel) => panel.place === place);
      arrangeChildren(area, elements);
    }
    const central = drawAll(isCentral);
    arrangeChildren(middle, [zoom.el, ...central]);
    setAttribute(middle, "style", `--bw-thumbs:${Math.max(1, central.length - 1)}`);
  }

  return {
    el: h("div.stage", {}, top, middle, bottom),
    side,
    zoom,
    panel: (name) => panelViews.get(name),
    update,
  };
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

/** A panel's box, grown to hold the piece being placed on any legal spot. */
function boxWithSpots(panel: Panel, placing: Placing | null | undefined): Box {
  let [left, top, width, height] = panel.box;
  let right = left + width;
  let bottom = top + height;
  if (placing?.panel === panel.name) {
    for (const spot of placing.spots.filter(({ move }) => move)) {
      const [x, y, ghostWidth, ghostHeight] = placing.ghosts[spot.turns].box;
      left = Math.min(left, spot.x + x);
      top = Math.min(top, spot.y + y);
      right = Math.max(right, spot.x + x + ghostWidth);
      bottom = Math.max(bottom, spot.y + y + ghostHeight);
    }
  }
  return [left, top, right - left, bottom - top];
}
