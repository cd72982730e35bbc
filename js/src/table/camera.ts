// Chooses which part of the subject is on show: all of it if it can be read, and else the news.
import { centreOf, holds, type Point, padded, type Rect, type Size, scaleToFit } from "../geometry";
import { clamp } from "../numbers";

/** How far the user may zoom in, in pixels to a unit and as a multiple of the whole. */
const MAX_SCALE = 4;
const MAX_FACTOR = 3;
/** So many pixels at a drawing's edge are only its margin. */
const MARGIN = 10;
/** Pixels kept round the focus. */
const FOCUS_MARGIN = 28;
/** Text may shrink to this part of its least size, if that brings the whole drawing into view. */
const SQUEEZE = 0.8;

export interface Shot {
  /** The panel's name. Each panel keeps its own place. */
  name: string;
  whole: Rect;
  /** Below this scale, text that cannot be left out would be too small. Only the user goes lower. */
  minScale: number;
  /** What should be in view, and the scale that makes its name readable. */
  focus: { id: string; rect: Rect; scale: number } | null;
}

export class Camera {
  /** In pixels. */
  size: Size = { width: 600, height: 400 };
  #shot: Shot = { name: "", whole: { x: 0, y: 0, ...this.size }, minScale: 0, focus: null };
  /** The user's zoom. It lasts from step to step, and from seat to seat. */
  #chosen: number | undefined;
  readonly #centres = new Map<string, Point>();
  #followed = "";

  /** Pixels to a unit. */
  get scale(): number {
    const wanted = this.#chosen ?? Math.max(this.#shot.focus?.scale ?? 0, this.#readable);
    return Math.max(wanted, this.#lowest);
  }

  /** The part on show. */
  get window(): Rect {
    const { whole, name } = this.#shot;
    const [width, height] = [this.size.width / this.scale, this.size.height / this.scale];
    const { x, y } = this.#centres.get(name) ?? centreOf(whole);
    return {
      x: startWithin(x - width / 2, width, whole.x, whole.width),
      y: startWithin(y - height / 2, height, whole.y, whole.height),
      width,
      height,
    };
  }

  get showsAll(): boolean {
    return holds(padded(this.window, MARGIN / this.scale), this.#shot.whole);
  }

  aim(shot: Shot): void {
    this.#shot = shot;
    // A focus is followed once, so that the user can look away from it.
    const news = [shot.name, shot.focus?.id, this.size.width, this.size.height].join();
    if (shot.focus && news !== this.#followed) this.reveal(shot.focus.rect);
    this.#followed = news;
  }

  /** Bring a rectangle into view. Of one that is too tall, the top is shown. */
  reveal(rect: Rect): void {
    const { window } = this;
    if (holds(window, padded(rect, FOCUS_MARGIN / this.scale))) return;
    const { x, y } = centreOf(rect);
    this.#centres.set(this.#shot.name, { x, y: Math.min(y, rect.y + window.height / 2) });
  }

  /** Zoom about a point, given in pixels from the middle. */
  zoom(factor: number, about: Point = { x: 0, y: 0 }): void {
    const [before, { x, y }] = [this.scale, centreOf(this.window)];
    const highest = Math.max(MAX_SCALE, MAX_FACTOR * Math.max(this.#lowest, this.#readable));
    // All the way out means the whole, however large the next drawing is.
    this.#chosen = before * factor <= this.#lowest ? 0 : clamp(before * factor, 0, highest);
    const shift = 1 / before - 1 / this.scale;
    this.#centres.set(this.#shot.name, { x: x + about.x * shift, y: y + about.y * shift });
  }

  /** Drag the drawing by some pixels. */
  pan(by: Point): void {
    const { x, y } = centreOf(this.window);
    this.#centres.set(this.#shot.name, { x: x - by.x / this.scale, y: y - by.y / this.scale });
  }

  /** Give up the user's zoom. If there is none, and the view has moved in, show the whole. */
  fit(): void {
    this.#chosen = this.#chosen === undefined && !this.showsAll ? 0 : undefined;
    this.#followed = "";
  }

  get #lowest(): number {
    return scaleToFit(this.#shot.whole, this.size);
  }

  /** Small text is better than a hidden piece, as long as it can be made out. */
  get #readable(): number {
    const { minScale } = this.#shot;
    return this.#lowest >= SQUEEZE * minScale ? 0 : minScale;
  }
}

/** Along one axis: where the window starts, kept inside the whole, or centred if it is larger. */
function startWithin(start: number, length: number, wholeStart: number, whole: number): number {
  if (length >= whole) return wholeStart - (length - whole) / 2;
  return clamp(start, wholeStart, wholeStart + whole - length);
}
