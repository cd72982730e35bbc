// One SVG drawing, whose labels show as much detail as can be read at its scale.
import { findAll, h, setAttribute, setClass } from "../dom/elements";
import { type Rect, viewBoxOf } from "../geometry";
import type { Child, Item } from "../protocol";
import { changeDetector } from "../state/changes";
import type { Frames } from "../state/frames";
import { MIN_TEXT, markup, scaleOf, smallestText } from "./markup";
import { patch } from "./patch";

/** The scale below which some of an item's text could not be read. */
export function minScale(frames: Frames, { drawing }: Item): number {
  return MIN_TEXT / smallestText(frames, drawing);
}

export class Drawing {
  readonly art = h("g");
  /** Lies over the drawing, for the piece that is being placed. */
  readonly layer = h("g.layer");
  readonly svg = h("svg.drawing", { role: "group" }, this.art, this.layer);

  #changes: Element[] = [];
  #drawn: Child[] = [];
  readonly #versions = new WeakMap<Element, Child | undefined>();
  readonly #changed = changeDetector();

  holds({ drawing }: Item): boolean {
    return drawing === this.#drawn[0];
  }

  /** Show this part of an item, with `scale` pixels to a unit. */
  show(frames: Frames, { drawing }: Item, part: Rect, scale: number): void {
    setAttribute(this.svg, "viewBox", viewBoxOf(part));
    if (!this.#changed(drawing, scale)) return;
    if (drawing !== this.#drawn[0]) this.#changes = patch(frames, this.art, this.#drawn, [drawing]);
    this.#drawn = [drawing];
    for (const el of findAll(this.art, "[data-detail]")) {
      const pixels = scale * this.#scaleAt(el);
      const { children } = frames.group(Number(el.dataset.group));
      const version = children.find((each) => pixels * smallestText(frames, each) >= MIN_TEXT);
      if (version === this.#versions.get(el)) continue;
      this.#versions.set(el, version);
      setClass(el, "abridged", version !== children[0]);
      el.innerHTML = version === undefined ? "" : markup(frames, version);
    }
  }

  /** The elements that were added or moved since the last call. The whole drawing is no news. */
  takeChanges(): Element[] {
    return this.#changes.splice(0).filter((el) => el.parentNode !== this.art);
  }

  #scaleAt(el: Element | null): number {
    if (!el || el === this.art) return 1;
    return scaleOf(el.getAttribute("transform") ?? "") * this.#scaleAt(el.parentElement);
  }
}
