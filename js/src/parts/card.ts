// The card that works the sum of the piece or the score that is pointed at or selected.
import { button, iconButton } from "../dom/buttons";
import { findAll, focus, h, pieceSelector, render, setAttribute, setClass } from "../dom/elements";
import { formatPoints, seatBadge, signedPoints } from "../dom/labels";
import { type Rect, sharedArea, toPixelsOf, transformed } from "../geometry";
import { actionRow } from "../moves/actions";
import type { Term } from "../protocol";
import { derived, type Part } from "../state/changes";
import type { Sum } from "../state/frames";
import { firstLineToExplain, pieceInQuestion, sumFor } from "../state/reasons";
import type { View } from "../state/view";

/** Rather than cover one of these, a card stays away. */
const MUST_SHOW = ".bw-taking, .bw-preview";
/** What it costs to cover a pixel of each thing, of the card's own piece, or of its own words. */
const COSTS = {
  ".bw-main [data-piece]": 0.2,
  ".bw-panel .bw-lit, .bw-badge, .bw-zoom": 2,
  ".bw-target, .bw-small.bw-live": 20,
  [MUST_SHOW]: 200,
};
const COST_OF = { ownPiece: 200, cutWords: 3 };
/** In pixels. A card that is too long for its space tries the next width. */
const SHAPES = [
  { width: 250, columns: 1 },
  { width: 340, columns: 1 },
  { width: 500, columns: 2 },
  { width: 750, columns: 3 },
];
const MIN_HEIGHT = 60;

interface Shape {
  width: number;
  columns: number;
  maxHeight: number;
}

export function createCard(view: View, root: HTMLElement): Part {
  const el = h("div.card", { role: "note", "aria-label": "The reason for these points" });
  let byTouch = false;

  function fill({ piece, title, total, terms, notes }: Sum, isSelected: boolean): void {
    const seat = view.seatOfScore(piece);
    const hasSeats = new Set(terms.map((term) => term.seat)).size > 1;
    const close = iconButton("Clear the selection (Esc)", "close", () => {
      view.set({ selection: null });
    });
    render(
      el,
      h(
        "div.card-title",
        {},
        seat !== undefined && seatBadge(seat),
        h("b", { dir: "auto" }, title || nameOnTable(piece)),
        total !== null && h("b.card-total", {}, formatPoints(total)),
        isSelected && close,
      ),
      isSelected && actionRow(view, piece),
      h(
        "div.card-sum",
        {},
        ...terms.map((term) => termRow(term, hasSeats)),
        ...notes.map((note) => h("p", {}, note)),
      ),
      isSelected &&
        seat !== undefined &&
        terms.length > 0 &&
        button("Explain the score", () =>
          view.explain({ seat, line: firstLineToExplain(view, seat) }),
        ),
    );
  }

  function nameOnTable(piece: string): string {
    return root.querySelector(`.bw-panel ${pieceSelector(piece)} > title`)?.textContent ?? piece;
  }

  /** Give the card the shape and the corner where it hides least. Returns whether it may stay. */
  function place(piece: string): boolean {
    const body = el.parentElement as HTMLElement;
    const toPixels = toPixelsOf(body);
    const rectOf = (each: Element) => transformed(each.getBoundingClientRect(), toPixels);
    const rectsOf = (selector: string) => findAll(body, selector).map(rectOf);
    const own = rectsOf(`.bw-panel ${pieceSelector(piece)}`);
    const obstacles = Object.entries(COSTS).map(([selector, cost]) => ({
      rects: rectsOf(selector),
      cost,
    }));
    obstacles.push({ rects: own, cost: COST_OF.ownPiece });
    const whole = rectOf(body);
    // There may be room beneath a panel in which a move is chosen.
    const beneath = rectsOf(".bw-small.bw-live")
      .map(({ y, height }) => ({ ...whole, y: y + height, height: whole.height - y - height }))
      .filter(({ height }) => height >= MIN_HEIGHT);
    const spaces = [whole, ...rectsOf(".bw-middle"), ...beneath];
    const near = own.at(0) ?? whole;

    const options = spaces.flatMap((space) =>
      shapesFor(space).flatMap(({ shape, height, cut }) =>
        cornersOf(space, shape.width, height).map((rect) => {
          const hidden = obstacles.reduce(
            (sum, { rects, cost }) => sum + cost * covered(rect, rects),
            0,
          );
          // Of corners that are equally free, the nearest wins.
          const distance = Math.hypot(rect.x - near.x, rect.y - near.y);
          return {
            shape,
            rect,
            cut,
            cost: hidden + COST_OF.cutWords * cut * rect.width + distance,
          };
        }),
      ),
    );
    const [best] = options.sort((a, b) => a.cost - b.cost);
    reshape(best.shape);
    Object.assign(el.style, { left: `${best.rect.x}px`, top: `${best.rect.y}px` });
    setClass(el, "cut", best.cut > 0);
    return covered(best.rect, rectsOf(MUST_SHOW)) === 0;
  }

  /** The shapes to try in a space, each with how many pixels of its words it would cut off. */
  function shapesFor(space: Rect): { shape: Shape; height: number; cut: number }[] {
    const { zoom, shape: layout } = view.layout;
    const tried = [];
    setClass(el, "cut", false);
    for (const { width, columns } of layout === "phone"
      ? [{ width: Infinity, columns: 1 }]
      : SHAPES) {
      const shape = {
        width: Math.min(width * zoom, space.width),
        columns,
        maxHeight: space.height,
      };
      reshape(shape);
      const cut = Math.max(0, el.scrollHeight - el.clientHeight - 1);
      tried.push({ shape, height: el.offsetHeight, cut });
      if (cut === 0 || shape.width === space.width) break;
    }
    return tried;
  }

  function reshape({ width, columns, maxHeight }: Shape): void {
    Object.assign(el.style, { width: `${width}px`, maxHeight: `${maxHeight}px` });
    el.style.setProperty("--bw-columns", String(columns));
  }

  /** A mouse has read a piece before it picks it up, but a finger cannot point. */
  function pieceOnShow(): string | undefined {
    const picked = root.querySelector<SVGElement>(".bw-picked");
    return picked ? (byTouch ? picked.dataset.piece : undefined) : pieceInQuestion(view);
  }

  function show(): void {
    const piece = pieceOnShow();
    const sum = piece === undefined ? undefined : sumFor(view, piece);
    const isSelected = piece === view.get("selection");
    el.hidden = !sum;
    setClass(el, "selected", isSelected);
    setAttribute(el, "tabindex", isSelected ? 0 : null);
    if (sum) {
      const pressed = findAll(el, "[data-play]:focus").at(0)?.dataset.play;
      fill(sum, isSelected);
      focus(findAll(el, "[data-play]").find(({ dataset }) => dataset.play === pressed));
      el.hidden = !place(sum.piece);
    } else {
      render(el);
    }
  }

  const update = derived(
    () => [
      pieceOnShow(),
      root.querySelector(".bw-picked"),
      view.get("selection"),
      view.positionId,
      view.choices,
      view.layout,
    ],
    show,
  );
  root.addEventListener("pointerdown", ({ pointerType }) => {
    byTouch = pointerType === "touch";
  });
  return { el, update };
}

function covered(rect: Rect, others: Rect[]): number {
  return others.reduce((sum, other) => sum + sharedArea(rect, other), 0);
}

function cornersOf(space: Rect, width: number, height: number): Rect[] {
  const xs = [space.x + space.width - width, space.x];
  const ys = [space.y, space.y + space.height - height];
  return xs.flatMap((x) => ys.map((y) => ({ x, y, width, height })));
}

function termRow({ label, points, line, seat }: Term, showsSeat: boolean): HTMLElement {
  return h(
    "div.row",
    { "data-line": line || null },
    showsSeat && seat !== null && seatBadge(seat),
    h("span", {}, label),
    signedPoints(points),
  );
}
