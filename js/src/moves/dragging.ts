// Drags a movable piece.
import { closest } from "../dom/elements";
import { floatingCopy } from "../dom/floating";
import { DRAG_THRESHOLD, movement, pixelsBetween } from "../dom/pointer";

interface DragListener {
  lifted(piece: string): void;
  dropped(event: PointerEvent): void;
}

interface Drag {
  source: SVGGraphicsElement;
  start: PointerEvent;
  /** There is none until the pointer has moved far enough. */
  copy?: SVGSVGElement;
}

export interface Dragging {
  /** Whether the last press of a pointer ended by dropping a piece. */
  readonly justDropped: boolean;
}

export function createDragging(root: HTMLElement, listener: DragListener): Dragging {
  let drag: Drag | null = null;
  let justDropped = false;

  function endDrag(): void {
    drag?.copy?.remove();
    drag = null;
  }

  root.addEventListener("pointerdown", (event) => {
    const source = closest<SVGGraphicsElement>(event, ".bw-movable");
    const isMainButton = event.button === 0;
    drag = source && isMainButton ? { source, start: event } : null;
    justDropped = false;
  });
  root.addEventListener("pointermove", (event) => {
    // The button may have been released outside the board.
    if (!event.buttons) endDrag();
    if (!drag) return;
    const { source, start } = drag;
    if (!drag.copy) {
      if (pixelsBetween(event, start) <= DRAG_THRESHOLD) return;
      drag.copy = root.appendChild(floatingCopy(source, root));
      listener.lifted(source.dataset.piece ?? "");
    }
    const { x, y } = movement(root, start, event);
    drag.copy.style.translate = `${x}px ${y}px`;
  });
  root.addEventListener("pointerup", (event) => {
    justDropped = drag?.copy !== undefined;
    endDrag();
    if (justDropped) listener.dropped(event);
  });
  root.addEventListener("pointercancel", endDrag);

  return {
    get justDropped() {
      return justDropped;
    },
  };
}
