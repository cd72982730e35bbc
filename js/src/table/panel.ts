// The elements of one panel: a heading above its drawings.
import { arrangeChildren, h, render, setAttribute } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import { rectOf } from "../geometry";
import type { Item, Panel } from "../protocol";
import { changeDetector } from "../state/changes";
import type { View } from "../state/view";
import { Drawing } from "./drawing";
import { largestScale, scaleOfItem } from "./fitting";

/** The subject is the large panel. A thumbnail is a seat's panel while it is not the subject. */
export type Role = "large" | "thumb" | "small";

export class PanelView {
  readonly el: HTMLElement;
  readonly heading = h("div.heading");
  readonly canvas = h("div.canvas");
  readonly #words = h("span.words");
  /** A tray has a drawing for each item. */
  #drawings = [new Drawing()];
  readonly #headingChanged = changeDetector();
  readonly #itemsChanged = changeDetector();

  constructor(role: Role) {
    this.el = h(`div.${role}`, { role: "group" }, this.heading, this.canvas);
    this.heading.append(this.#words);
    this.canvas.append(this.drawing.svg);
  }

  get drawing(): Drawing {
    return this.#drawings[0];
  }

  showHeading(view: View, { name, seat, title, note }: Panel): void {
    if (!this.#headingChanged(seat, title, note)) return;
    const owner = seat === null ? "" : view.nameOf(seat);
    const names = [owner, title].filter(Boolean).join(" · ");
    const parts = [
      seat !== null && seatBadge(seat),
      names && h("b", { dir: "auto" }, names),
      note && h("span", {}, note),
    ];
    render(this.#words, ...parts.flatMap((part) => (part ? [" ", part] : [])).slice(1));
    setAttribute(this.el, "aria-label", names || name);
    setAttribute(this.el, "data-seat", seat);
    setAttribute(this.el, "data-panel", name);
  }

  /** Show every item whole, at this scale or at the larger one that its text needs. */
  showWhole(view: View, panel: Panel, wanted: number): void {
    this.showHeading(view, panel);
    if (!this.#itemsChanged(panel.items.join(), wanted, view.layout)) return;
    const items = view.frames.items(panel);
    const drawings = drawingsFor(items, this.#drawings);
    for (const [index, item] of items.entries()) {
      const drawing = drawings[index];
      const box = rectOf(item.box);
      const readable = scaleOfItem(view.frames, panel, item, wanted);
      const scale = Math.min(readable, largestScale(view, panel, item));
      drawing.show(view.frames, item, box, scale);
      setAttribute(drawing.svg, "width", Math.ceil(box.width * scale));
      setAttribute(drawing.svg, "height", Math.ceil(box.height * scale));
    }
    if (drawings.length > 0) this.#drawings = drawings;
    const elements = drawings.map((drawing) => drawing.svg);
    arrangeChildren(this.canvas, elements);
  }
}

/** An item keeps its drawing when others come and go. A new one takes over from one that left. */
function drawingsFor(items: Item[], old: Drawing[]): Drawing[] {
  const rest = [...old];
  return items.map((item) => {
    const own = rest.findIndex((drawing) => drawing.holds(item));
    if (own >= 0) return rest.splice(0, own + 1)[own];
    const isNeeded = items.some((other) => rest[0]?.holds(other));
    return (isNeeded ? undefined : rest.shift()) ?? new Drawing();
  });
}
