// Zooming and panning the subject with a wheel, a drag or two fingers.
import { closest } from "../dom/elements";
import { DRAG_THRESHOLD, movement, pixelsBetween } from "../dom/pointer";
import { centreOf, type Point } from "../geometry";
import type { Camera } from "./camera";

/** How far the wheel turns to zoom by a factor of e. */
const WHEEL_PIXELS = 400;

/** `area` holds the subject. `moved` is called after each change to the camera. */
export function listenToGestures(area: HTMLElement, camera: Camera, moved: () => void): void {
  let draggedPixels = 0;
  /** The last event of each pointer that is down, by its id. */
  const pointers = new Map<number, PointerEvent>();

  function fromMiddle(event: MouseEvent): Point {
    const canvas = area.querySelector(".bw-canvas") ?? area;
    const { x, y } = centreOf(canvas.getBoundingClientRect());
    return movement(area, { clientX: x, clientY: y }, event);
  }

  area.addEventListener("wheel", (event) => {
    // A bare wheel belongs to the notebook's scrolling.
    if (!(event.ctrlKey || event.metaKey || document.fullscreenElement)) return;
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / WHEEL_PIXELS), fromMiddle(event));
    moved();
  });
  area.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    draggedPixels = 0;
    const dragged = event.pointerType === "touch" ? ".bw-movable" : ".bw-movable,.bw-editable";
    if (closest(event, ".bw-canvas") && !closest(event, dragged)) {
      pointers.set(event.pointerId, event);
    }
  });
  area.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || !event.buttons) return;
    pointers.set(event.pointerId, event);
    // Two fingers pinch, about the one that did not move.
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const factor = pixelsBetween(event, other) / Math.max(pixelsBetween(last, other), 1);
      camera.zoom(factor, fromMiddle(other));
    } else if (camera.showsAll) {
      return;
    } else {
      camera.pan(movement(area, last, event));
    }
    draggedPixels += pixelsBetween(event, last);
    moved();
  });
  area.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  area.addEventListener("click", ignoreEndOfDrag, { capture: true });

  function ignoreEndOfDrag(event: MouseEvent): void {
    const byPointer = event.detail > 0;
    if (byPointer && draggedPixels > DRAG_THRESHOLD) event.stopPropagation();
  }
}
