// The icons on the board's buttons.
import { h } from "./elements";

/** SVG paths on a grid of 16 by 16. */
const PATHS = {
  undo: "M6 3 3 6l3 3M3 6h6a3.5 3.5 0 010 7H6",
  redo: "M10 3l3 3-3 3M13 6H7a3.5 3.5 0 000 7h3",
  download: "M8 2v8M5 7l3 3 3-3M3 13h10",
  theme: "M8 2a6 6 0 000 12A6 6 0 008 2v12M10 3v10M12 5v6",
  fullScreen: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  zoomIn: "M3 8h10M8 3v10",
  zoomOut: "M3 8h10",
  fit: "M3 4h10v8H3z",
  close: "M4 4l8 8M12 4l-8 8",
  more: "M3 4h10M3 8h10M3 12h10",
  start: "M3 3v10M13 3 6 8l7 5z",
  previousTurn: "M8 3 3 8l5 5M13 3 8 8l5 5",
  previousMove: "M10 3 5 8l5 5",
  play: "M4 3v10l9-5z",
  pause: "M5 3v10M11 3v10",
  nextMove: "M6 3l5 5-5 5",
  nextTurn: "M8 3l5 5-5 5M3 3l5 5-5 5",
  end: "M13 3v10M3 3l7 5-7 5z",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGSVGElement {
  const path = h("path", { d: PATHS[name] });
  return h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, path);
}
