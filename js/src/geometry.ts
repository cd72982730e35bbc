// Upright rectangles, in pixels or in a drawing's units.
import type { Box } from "./protocol";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

export function rectOf([x, y, width, height]: Box): Rect {
  return { x, y, width, height };
}

export function viewBoxOf({ x, y, width, height }: Rect): string {
  return [x, y, width, height].join(" ");
}

export function centreOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** The smallest rectangle that holds all of these. */
export function around(rects: Rect[]): Rect {
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  const right = Math.max(...rects.map((rect) => rect.x + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.y + rect.height));
  return { x, y, width: right - x, height: bottom - y };
}

export function padded({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function sharedArea(a: Rect, b: Rect): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(width, 0) * Math.max(height, 0);
}

export function holds(outer: Rect, inner: Rect): boolean {
  return (
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

/** The scale at which something just fits in a space. */
export function scaleToFit(thing: Size, space: Size): number {
  return Math.min(space.width / Math.max(thing.width, 1), space.height / Math.max(thing.height, 1));
}

/** From the screen's pixels to an element's own, which a slide scales. This lays the page out. */
export function toPixelsOf(el: HTMLElement): DOMMatrix {
  const { x, y, width } = el.getBoundingClientRect();
  return new DOMMatrix().scale(el.offsetWidth / width || 1).translate(-x, -y);
}

/** The matrix may only scale and move. */
export function transformed({ x, y, width, height }: Rect, { a, d, e, f }: DOMMatrix): Rect {
  return { x: a * x + e, y: d * y + f, width: a * width, height: d * height };
}

/** A rectangle of the screen, in the units of a drawing. */
export function rectIn(svg: SVGSVGElement, rect: Rect): Rect {
  return transformed(rect, svg.getScreenCTM()?.inverse() ?? new DOMMatrix());
}
