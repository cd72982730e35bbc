// The race behind the timeline: each seat's score, or its chance to win, along the route.
import { button } from "../dom/buttons";
import { h, setAttribute, setChildren } from "../dom/elements";
import { seatColour } from "../dom/labels";
import { changeDetector } from "../state/changes";
import type { View } from "../state/view";

// In the chart's units, where one step is 1 wide.
const HEIGHT = 100;
const MARGIN = 6;
const COMMENT_MARK_HEIGHT = 24;

export interface Chart {
  svg: SVGSVGElement;
  /** Switches between chances and scores. */
  measureButton: HTMLElement;
  update(): void;
}

export function createChart(view: View): Chart {
  let prefersChances = true;
  const svg = h("svg.chart", { preserveAspectRatio: "none", "aria-hidden": true });
  const measureButton = button("", () => {
    prefersChances = !prefersChances;
    view.paint();
  });
  const changed = changeDetector();

  function update(): void {
    const { route, outline, frames } = view;
    if (!changed(route, prefersChances)) return;
    const chances = route.map((index) => outline.chances[index]);
    const scores = route.map((index) => frames.frame(index).scores);
    const hasChances = chances.some(Boolean);
    measureButton.hidden = !hasChances;
    measureButton.textContent = prefersChances ? "Chance to win" : "Score";

    const curves = seatCurves(
      prefersChances && hasChances ? chances : scores,
      outline.names.length,
    );
    const marks = route.map((index, at) =>
      outline.comments[index] ? `M${at} ${-MARGIN}v${COMMENT_MARK_HEIGHT}` : "",
    );
    setAttribute(svg, "viewBox", `0 ${-MARGIN} ${view.last || 1} ${HEIGHT + 2 * MARGIN}`);
    setChildren(svg, ...curves, h("path", { d: marks.join(""), stroke: "var(--bw-ink)" }));
  }

  return { svg, measureButton, update };
}

/** `rows` has each seat's value at each step, with gaps where none is known. */
function seatCurves(rows: (number[] | undefined)[], seats: number): SVGPathElement[] {
  const values = rows.flatMap((row) => row ?? []);
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), low + 1);
  const yOf = (value: number) => (HEIGHT * (high - value)) / (high - low);
  return Array.from({ length: seats }, (_, seat) => {
    const points = rows.flatMap((row, at) => (row ? [at, yOf(row[seat])] : []));
    return h("path", { d: `M${points.join(" ")}`, stroke: seatColour(seat) });
  });
}
