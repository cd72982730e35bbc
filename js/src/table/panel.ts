// The elements of one panel: a heading above a drawing.
import { h, setAttribute, setChildren, setClass } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import type { Child, Panel } from "../protocol";
import { changeDetector } from "../state/changes";
import type { View } from "../state/view";
import { patch } from "./patch";

/** The text of a larger drawing cannot be read in a thumbnail. */
const MAX_READABLE = { width: 750, height: 550 };

export class PanelView {
  readonly #art = h("g");
  readonly #heading = h("div.heading");
  /** Lies over the drawing, for the piece that is being placed. */
  readonly layer = h("g.layer");
  readonly svg = h("svg.drawing", { role: "group" }, this.#art, this.layer);
  readonly el = h("div.panel", {}, this.#heading, h("div.canvas", {}, this.svg));

  #drawn: Child[] = [];
  readonly #headingChanged = changeDetector();

  update(view: View, { name, seat, title, note, box, drawing }: Panel): void {
    patch(view.frames, this.#art, this.#drawn, [drawing]);
    this.#drawn = [drawing];

    const owner = seat === null ? "" : view.outline.names[seat];
    if (this.#headingChanged(seat, owner, title, note)) {
      const words = [owner, title].filter(Boolean).join(" · ");
      setChildren(
        this.#heading,
        seat !== null && seatBadge(seat),
        words && h("b", {}, words),
        note && h("span", { title: note }, note),
      );
      setAttribute(this.svg, "aria-label", words || name);
      setAttribute(this.el, "data-seat", seat);
      setAttribute(this.el, "data-panel", name);
    }
    const [, , width, height] = box;
    setClass(this.el, "vast", width > MAX_READABLE.width || height > MAX_READABLE.height);
  }
}
