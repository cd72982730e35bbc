// Where pointers are.
import { type Point, toPixelsOf } from "../geometry";

type Client = Pick<MouseEvent, "clientX" | "clientY">;

/** A pointer that moves further than this many pixels while pressed drags, and does not click. */
export const DRAG_THRESHOLD = 6;

/** Where a pointer is, in a drawing's own units. */
export function pointIn(svg: SVGSVGElement, event: MouseEvent): Point {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
}

/** How far a pointer has moved, in an element's own pixels. */
export function movement(el: HTMLElement, from: Client, to: Client): Point {
  const { a } = toPixelsOf(el);
  return { x: a * (to.clientX - from.clientX), y: a * (to.clientY - from.clientY) };
}

export function pixelsBetween(a: MouseEvent, b: MouseEvent): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
