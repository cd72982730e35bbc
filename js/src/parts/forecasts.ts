// The best few moves: a list with each one's forecast and reason, and their numbers on the table.
import { button } from "../dom/buttons";
import { type Content, findAll, h, render } from "../dom/elements";
import { type Point, padded, type Rect, rectIn, sharedArea } from "../geometry";
import { inUnitsOf } from "../moves/placing";
import { rectAt } from "../moves/spots";
import type { Forecast } from "../protocol";
import type { Part } from "../state/changes";
import type { View } from "../state/view";
import type { Table } from "../table/table";

/** Half the side of a number's square, in pixels at any zoom. */
const RADIUS = 9;

export interface Forecasts extends Part {
  /** Call this when the table is drawn. It lays the page out if there is anything to mark. */
  markTable(): void;
}

export function createForecasts(view: View, root: HTMLElement, table: Table): Forecasts {
  const el = h("div.forecasts", { role: "group", "aria-label": "The best moves" });
  const best = () => (view.choices && view.status?.hint && view.status.forecasts) || [];
  let marks: Element[] = [];

  // Python works a little for each request, so that a click can come between any two.
  function askAgain(): void {
    const { progress, answered } = view.status ?? {};
    if (progress !== undefined && answered === view.requests.newest) view.send("hint");
  }

  function comparison({ reason }: Forecast, rank: number): Content {
    const other = `move ${rank ? 1 : 2}`;
    const words = reason ? `Compared with ${other}: ${reason}` : `About the same as ${other}`;
    return best().length > 1 && h("small", {}, words);
  }

  function option(forecast: Forecast, rank: number): HTMLElement {
    const { move, label, outlook } = forecast;
    const onclick = () => view.send("hint", move);
    return h(
      "button.forecast",
      { onclick, title: label, "aria-pressed": move === view.status?.hint, "data-forecast": move },
      h("b.rank", {}, `${rank + 1}`),
      h("span.forecast-move", { dir: "auto" }, label),
      h("b", {}, outlook),
      !view.layout.isSmall && comparison(forecast, rank),
    );
  }

  function update(): void {
    const progress = view.choices ? view.status?.progress : undefined;
    if (progress !== undefined) queueMicrotask(askAgain);
    el.hidden = progress === undefined && best().length === 0;
    if (el.hidden) {
      render(el);
      return;
    }
    const title = progress === undefined ? "Forecast" : `Looking ahead… ${progress}%`;
    const why = button("Why?", () => view.send("futures", view.status?.hint));
    // A small screen has room only for the reason of the move that is marked.
    const rank = best().findIndex(({ move }) => move === view.status?.hint);
    const reason = view.layout.isSmall && rank >= 0 && comparison(best()[rank], rank);
    const words = h("span", {}, h("b", {}, `${title} `), reason);
    const heading = h("div.forecasts-head", {}, words, best().length > 0 && why);
    render(el, heading, ...best().map(option));
  }

  /** Where a move is made: the spot that it takes, or else its pieces. */
  function placesOf(move: string): [SVGSVGElement, Rect][] {
    const { placing, targets = [] } = view.choices ?? {};
    const drawing = placing && table.panel(placing.panel)?.drawing;
    const scaled = drawing && inUnitsOf(drawing, placing);
    const spot = scaled?.spots.find((each) => each.move === move);
    if (drawing && scaled && spot) {
      const art = h("g.other-spot", { transform: `translate(${spot.x} ${spot.y})` });
      art.innerHTML = scaled.ghosts[spot.turns].svg;
      drawing.layer.before(art);
      marks.push(art);
      return [[drawing.svg, rectAt(scaled, spot)]];
    }
    const target = targets.find((each) => each.move === move);
    return [...root.querySelectorAll<SVGGElement>(".bw-drawing :is([data-piece],[data-move])")]
      .filter(({ dataset: { piece, move: drawn } }) => {
        return drawn === move || (piece && (piece === target?.piece || piece === target?.onto));
      })
      .flatMap((piece) => {
        const [svg, box] = [piece.ownerSVGElement, piece.getBoundingClientRect()];
        return svg && box.width > 0 ? [[svg, rectIn(svg, box)]] : [];
      });
  }

  function markTable(): void {
    for (const mark of marks) mark.remove();
    marks = [];
    for (const [rank, { move }] of best().entries()) {
      for (const [svg, place] of placesOf(move)) {
        const unit = 1 / (svg.getScreenCTM()?.a ?? 1);
        const { x, y } = clearestPoint(svg, place, RADIUS * unit);
        const mark = h(
          "g.rank",
          { transform: `translate(${x} ${y})scale(${unit})` },
          h("rect", { x: -RADIUS, y: -RADIUS, width: 2 * RADIUS, height: 2 * RADIUS, rx: 5 }),
          h("text", {}, `${rank + 1}`),
        );
        svg.append(mark);
        marks.push(mark);
      }
    }
  }

  return { el, update, markTable };
}

/** Where a number covers least of the drawing's text and of other numbers, inside a piece's edge. */
function clearestPoint(svg: SVGSVGElement, piece: Rect, radius: number): Point {
  const boxes = (selector: string) =>
    findAll(svg, selector).map((el) => rectIn(svg, el.getBoundingClientRect()));
  // A number counts many times over, since two of them must not meet.
  const taken = [...boxes("text"), ...boxes(".bw-rank").flatMap((box) => Array(9).fill(box))];
  const { x, y, width, height } = padded(piece, -radius);
  const points = [0, 1, 0.5].flatMap((down) =>
    [0, 1, 0.5].map((across) => ({ x: x + across * width, y: y + down * height })),
  );
  const covered = points.map((point) => {
    const square = padded({ ...point, width: 0, height: 0 }, radius);
    return taken.reduce((sum, box) => sum + sharedArea(square, box), 0);
  });
  return points[covered.indexOf(Math.min(...covered))];
}
