// Zooms and pans the large panel by changing its view box.
import { iconButton } from "../dom/buttons";
import { closest, h, setAttribute, setClass } from "../dom/elements";
import { DRAG_THRESHOLD, type Point, pixelsBetween, pointIn } from "../dom/pointer";
import { clamp } from "../numbers";
import type { Box } from "../protocol";

const MAX_SCALE = 8;
/** The factor for one press of a button or key. */
const ZOOM_STEP = 1.4;
/** How far the wheel turns to zoom by a factor of e. */
const WHEEL_PIXELS = 400;

export interface Zoom {
  /** The buttons. */
  el: HTMLElement;
  /** Take charge of a drawing, of which `box` is the whole. */
  show(drawing: SVGSVGElement, box: Box): void;
  zoomIn(): void;
  zoomOut(): void;
  fit(): void;
  /** Give the large panel the room of the others, or give it back. */
  toggleEnlarged(): void;
}

/** `area` is the element that holds the large panel. */
export function createZoom(area: HTMLElement): Zoom {
  let svg: SVGSVGElement | undefined;
  let whole: Box = [0, 0, 1, 1];
  let scale = 1;
  /** From the centre of the drawing to the centre of the view. */
  let pan: Point = { x: 0, y: 0 };
  let draggedPixels = 0;
  /** The last event of each pointer that is down, by its id. */
  const pointers = new Map<number, PointerEvent>();

  function apply(): void {
    if (!svg) return;
    const [x, y, width, height] = whole;
    // The centre of the view may go as far as the edge of the drawing.
    const reach = scale > 1 ? 0.5 : 0;
    pan = {
      x: clamp(pan.x, -width * reach, width * reach),
      y: clamp(pan.y, -height * reach, height * reach),
    };
    const left = x + pan.x + (width - width / scale) / 2;
    const top = y + pan.y + (height - height / scale) / 2;
    setAttribute(svg, "viewBox", [left, top, width / scale, height / scale].join(" "));
    setClass(area, "zoomed", scale > 1);
  }

  function zoomTo(newScale: number): void {
    scale = clamp(newScale, 1, MAX_SCALE);
    apply();
  }

  /** Zoom, and pan so that the point that was under `from` comes under `to`. */
  function follow(from: MouseEvent, to: MouseEvent, factor = 1): void {
    if (!svg) return;
    const held = pointIn(svg, from);
    zoomTo(scale * factor);
    const reached = pointIn(svg, to);
    pan = { x: pan.x + held.x - reached.x, y: pan.y + held.y - reached.y };
    apply();
  }

  area.addEventListener("wheel", (event) => {
    // A bare wheel belongs to the notebook's scrolling.
    const isForZoom = event.ctrlKey || event.metaKey || document.fullscreenElement;
    if (!isForZoom || !closest(event, ".bw-main")) return;
    event.preventDefault();
    follow(event, event, Math.exp(-event.deltaY / WHEEL_PIXELS));
  });
  area.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    draggedPixels = 0;
    if (closest(event, ".bw-main") && !closest(event, ".bw-target")) {
      pointers.set(event.pointerId, event);
    }
  });
  area.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || !event.buttons) return;
    // Two fingers pinch, about the one that did not move.
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    if (other) follow(other, other, pixelsBetween(event, other) / pixelsBetween(last, other));
    else follow(last, event);
    if (scale > 1) draggedPixels += pixelsBetween(event, last);
    pointers.set(event.pointerId, event);
  });
  area.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  area.addEventListener("click", ignoreEndOfDrag, { capture: true });

  function ignoreEndOfDrag(event: MouseEvent): void {
    const byPointer = event.detail > 0;
    if (byPointer && draggedPixels > DRAG_THRESHOLD) event.stopPropagation();
  }

  const actions = {
    zoomIn: () => zoomTo(scale * ZOOM_STEP),
    zoomOut: () => zoomTo(scale / ZOOM_STEP),
    fit: () => zoomTo(1),
    toggleEnlarged: () => area.closest(".bw-body")?.classList.toggle("bw-enlarged"),
  };

  return {
    ...actions,
    el: h(
      "div.zoom",
      {},
      iconButton("Zoom in (+)", "zoomIn", actions.zoomIn),
      iconButton("Zoom out (−)", "zoomOut", actions.zoomOut),
      iconButton("Fit (0)", "fit", actions.fit),
      iconButton("Enlarge (E)", "enlarge", actions.toggleEnlarged),
    ),
    show(drawing, box) {
      if (drawing !== svg) scale = 1;
      svg = drawing;
      whole = box;
      apply();
    },
  };
}
