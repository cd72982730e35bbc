// A small picture beside some words.
import { rectOf, scaleToFit } from "../geometry";
import type { Picture } from "../protocol";
import { h } from "./elements";

const MAX_NATURAL = { width: 120, height: 100 };

/** In a button it has a fixed size. Otherwise a unit is a pixel, so that its text can be read. */
export function glyph({ svg, box }: Picture, size: "fixed" | "natural"): SVGSVGElement {
  const el = h("svg.drawing.glyph", { viewBox: box.join(" "), "aria-hidden": true });
  el.innerHTML = svg;
  if (size === "natural") {
    const { width, height } = rectOf(box);
    const scale = Math.min(1, scaleToFit({ width, height }, MAX_NATURAL));
    Object.assign(el.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }
  return el;
}
