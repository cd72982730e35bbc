// A copy of a piece that floats above the panels, since each of them clips its own drawing.
import { h } from "./elements";

/** A copy that lies exactly over its source, once it is a child of the root. */
export function floatingCopy(source: SVGGraphicsElement, root: HTMLElement): SVGSVGElement {
  const { left, top } = root.getBoundingClientRect();
  const { a, b, c, d, e, f } = source.getScreenCTM() ?? new DOMMatrix();
  const group = h("g", { transform: `matrix(${[a, b, c, d, e - left, f - top].join()})` });
  group.innerHTML = source.innerHTML;
  for (const piece of group.querySelectorAll("[data-piece]")) piece.removeAttribute("data-piece");
  return h("svg.drawing.floating", { "aria-hidden": true }, group);
}
