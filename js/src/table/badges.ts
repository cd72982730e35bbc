// The numbers of the scoring marks. They keep their size, and keep clear of text and each other.
import { arrangeChildren, findAll, h, setAttribute, setClass } from "../dom/elements";
import {
  centreOf,
  holds,
  overlap,
  type Point,
  padded,
  type Rect,
  toPixelsOf,
  transformed,
} from "../geometry";
import type { Frames } from "../state/frames";
import { markup } from "./markup";

/** The search for a free place goes out in rings, this many pixels apart. */
const RING_STEP = 5;
const RINGS = 40;
const GAP = 1;
/** Side by side, a badge and a number in the drawing would be read as one. */
const SIDE_GAP = 9;
/** A badge that had to move further than this is tied to its place by a line. */
const MAX_LOOSE = 16;

/** The signs in a label say why a piece scores, so a badge keeps off them as it does off text. */
const PRINTED = "svg:not(.bw-badges) text, [data-detail] :is(path, rect, circle), .bw-map";

const OFFSETS: Point[] = Array.from({ length: RINGS }, (_, ring) => {
  const count = Math.max(1, Math.min(8 * ring, 32));
  return Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * index) / count;
    return { x: RING_STEP * ring * Math.sin(angle), y: RING_STEP * ring * Math.cos(angle) };
  });
}).flat();

export class Badges {
  readonly #ties = h("path.ties");
  readonly el = h("svg.drawing.badges", { "aria-hidden": true });
  /** The badge for each of the empty groups that stand for them in the drawing. */
  readonly #badges = new WeakMap<Element, SVGGElement>();

  /** Place a badge for each mark that is on show in the canvas. This lays the page out. */
  update(frames: Frames, canvas: HTMLElement, zoom: number): void {
    const anchors = findAll(canvas, ":is(.bw-on, .bw-lit)[data-line] [data-badge]");
    if (anchors.length === 0) {
      arrangeChildren(this.el, []);
      return;
    }
    const toPixels = toPixelsOf(canvas);
    const space = transformed(canvas.getBoundingClientRect(), toPixels);
    const texts = findAll(canvas, PRINTED)
      .map((el) => transformed(el.getBoundingClientRect(), toPixels))
      .filter((rect) => rect.width > 0 && overlap(rect, space));
    const taken = [...texts];
    const wishes = anchors.map((anchor) => wishOf(anchor as SVGGElement, toPixels, zoom));

    const shown: SVGElement[] = [];
    let ties = "";
    for (const { anchor, point, rect } of wishes) {
      const dot = { ...point, width: 0, height: 0 };
      if (!holds(space, dot)) continue;
      const beneath = texts.filter((text) => holds(text, dot));
      const offset = freeOffset(rect, space, [...taken, ...beneath.map(widened)]);
      if (!offset) continue;
      const placed = moved(rect, offset);
      taken.push(padded(placed, GAP));
      const badge = this.#badgeFor(frames, anchor);
      const place = `translate(${point.x + offset.x} ${point.y + offset.y})scale(${zoom})`;
      setAttribute(badge, "transform", place);
      setClass(badge, "lit", anchor.closest(".bw-lit[data-line]") !== null);
      shown.push(badge);
      if (Math.hypot(offset.x, offset.y) > MAX_LOOSE) ties += tie(centreOf(placed), point, texts);
    }
    setAttribute(this.#ties, "d", ties);
    arrangeChildren(this.el, [this.#ties, ...shown]);
  }

  #badgeFor(frames: Frames, anchor: SVGGElement): SVGGElement {
    let badge = this.#badges.get(anchor);
    if (!badge) {
      const line = anchor.closest("[data-line]")?.getAttribute("data-line");
      badge = h("g.badge", { "data-badge-of": line });
      badge.innerHTML = markup(frames, frames.group(Number(anchor.dataset.group)).children[0]);
      this.#badges.set(anchor, badge);
    }
    return badge;
  }
}

/** A badge that is pushed off a text keeps its distance from that text's sides. */
function widened(text: Rect): Rect {
  return { ...text, x: text.x - SIDE_GAP, width: text.width + 2 * SIDE_GAP };
}

/** Where a badge would be if nothing were in its way. */
function wishOf(anchor: SVGGElement, toPixels: DOMMatrix, zoom: number) {
  const { e, f } = toPixels.multiply(anchor.getScreenCTM() ?? undefined);
  const point = { x: e, y: f };
  const [x, y, width, height] = (anchor.dataset.badge ?? "").split(" ").map((n) => zoom * +n);
  return { anchor, point, rect: padded(moved({ x, y, width, height }, point), GAP) };
}

function freeOffset(rect: Rect, space: Rect, taken: Rect[]): Point | undefined {
  return OFFSETS.find((offset) => {
    const place = moved(rect, offset);
    return holds(space, place) && !taken.some((other) => overlap(place, other));
  });
}

/** A line from a badge toward its place. It stops short of any text on the way. */
function tie(from: Point, to: Point, texts: Rect[]): string {
  const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 2);
  let end = from;
  for (let step = 1; step <= steps; step++) {
    const part = step / steps;
    const next = { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
    if (texts.some((text) => holds(text, { ...next, width: 0, height: 0 }))) break;
    end = next;
  }
  return `M${from.x} ${from.y}L${end.x} ${end.y}`;
}

function moved(rect: Rect, by: Point): Rect {
  return { ...rect, x: rect.x + by.x, y: rect.y + by.y };
}
