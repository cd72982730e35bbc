// Where pointers are.
import type { Point } from "../geometry";

/** A pointer that moves further than this many pixels while pressed drags, and does not click. */
export const DRAG_THRESHOLD = 6;

/** Where a pointer is, in a drawing's own units. */
export function pointIn(svg: SVGSVGElement, event: MouseEvent): Point {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
}

export function pixelsBetween(a: MouseEvent, b: MouseEvent): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
