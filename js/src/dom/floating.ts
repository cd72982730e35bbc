// A copy of a piece that floats above the panels, since each of them clips its own drawing.
import { toPixelsOf } from "../geometry";
import { h } from "./elements";

/** A copy that lies exactly over its source, once it is a child of the root. */
export function floatingCopy(source: SVGGraphicsElement, root: HTMLElement): SVGSVGElement {
  const { a, b, c, d, e, f } = toPixelsOf(root).multiply(source.getScreenCTM() ?? undefined);
  const group = h("g", { transform: `matrix(${[a, b, c, d, e, f].join()})` });
  group.innerHTML = source.innerHTML;
  for (const piece of group.querySelectorAll("[data-piece]")) piece.removeAttribute("data-piece");
  return h("svg.drawing.floating", { "aria-hidden": true }, group);
}
