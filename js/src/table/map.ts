// A small map of the subject, which shows where the view is when it has moved in.
import { h, setAttribute } from "../dom/elements";
import { centreOf, type Rect, rectOf, scaleToFit, viewBoxOf } from "../geometry";
import type { Child, Item } from "../protocol";
import type { Frames } from "../state/frames";
import type { Camera } from "./camera";
import { silhouette } from "./markup";
import { patch } from "./patch";

/** The map's longest side, as a part of the subject's. */
const SHARE = 0.2;

export class SmallMap {
  readonly #art = h("g");
  readonly #window = h("path.window");
  readonly el = h("svg.map", { "aria-hidden": true }, this.#art, this.#window);
  #drawn: Child[] = [];

  update(frames: Frames, item: Item, camera: Camera, focus: Rect | undefined): void {
    setAttribute(this.el, "hidden", camera.showsAll ? "" : null);
    if (camera.showsAll) return;
    patch(frames, this.#art, this.#drawn, [item.drawing], silhouette);
    this.#drawn = [item.drawing];
    const whole = rectOf(item.box);
    const scale = SHARE * scaleToFit(whole, camera.size) * Math.min(1.5, aspect(whole));
    const { x, y, width, height } = camera.window;
    setAttribute(this.el, "viewBox", viewBoxOf(whole));
    setAttribute(this.el, "width", Math.round(whole.width * scale));
    setAttribute(this.el, "height", Math.round(whole.height * scale));
    setAttribute(this.#window, "d", `M${x} ${y}h${width}v${height}h${-width}z`);
    // It keeps to the side that is further from the news.
    const isLeft = !focus || centreOf(focus).x >= x + width / 2;
    setAttribute(this.el, "data-side", isLeft ? "left" : "right");
  }
}

function aspect({ width, height }: Rect): number {
  return Math.max(width / height, height / width);
}
