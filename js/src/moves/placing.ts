// Moves made by placing a piece. Its ghost follows the pointer, and snaps to a legal spot.
import { h, setAttribute, setChildren, setClass } from "../dom/elements";
import { keyName } from "../dom/keyboard";
import { pointIn } from "../dom/pointer";
import type { Point } from "../geometry";
import type { Placing, Spot } from "../protocol";
import { changeDetector } from "../state/changes";
import type { View } from "../state/view";
import type { Drawing } from "../table/drawing";
import type { Table } from "../table/table";
import { centreOf, legalSpots, nextToward, nextTurned, snap } from "./spots";

const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** So many lines of a ghost's note would fill the panel's height. */
const NOTE_LINES = 20;
/** A refusal is longer than a note of points, so its text is smaller. */
const REFUSAL_SCALE = 0.7;

export interface Placer {
  /** What the game says of the spot that the ghost is on. */
  readonly note: string | undefined;
  /** Why the piece cannot go where the pointer is. */
  readonly refusal: string | undefined;
  turn(): void;
  nextSpot(): void;
  confirm(): void;
  /** Returns whether the click was used. */
  click(event: MouseEvent, byTouch: boolean): boolean;
  /** Returns whether the key was used. */
  press(event: KeyboardEvent): boolean;
  update(): void;
}

export function createPlacer(view: View, table: Table, play: (move: string) => void): Placer {
  let panel: Drawing | undefined;
  let spot: Spot | undefined;
  let refused: Spot | undefined;
  /** How the player has turned the piece. Until then, any way will do. */
  let turns: number | null = null;
  /** Where the player wants the piece, in the drawing's units. */
  let aim: Point = { x: 0, y: 0 };
  const positionChanged = changeDetector();
  const hintChanged = changeDetector();
  const ghostsChanged = changeDetector();

  function isOnPanel(event: Event): boolean {
    return Boolean(view.choices?.placing && panel?.svg.contains(event.target as Node));
  }

  function aimAt(event: MouseEvent): void {
    const placing = view.choices?.placing;
    if (!placing || !panel) return;
    aim = pointIn(panel.svg, event);
    ({ spot, refused } = snap(placing, aim, turns));
    view.paint();
  }

  /** Put the ghost on a spot, if there is one. */
  function moveGhost(next: Spot | undefined): void {
    spot = next ?? spot;
    refused = undefined;
    view.paint();
  }

  /** Put the ghost on a spot, and aim there from now on. */
  function jumpTo(placing: Placing, next: Spot | undefined): void {
    if (next) aim = centreOf(placing, next);
    moveGhost(next);
  }

  function turn(): void {
    const placing = view.choices?.placing;
    if (!placing) return;
    const next = nextTurned(placing, aim, spot?.turns ?? 0);
    turns = next?.turns ?? null;
    moveGhost(next);
  }

  function nextSpot(): void {
    const placing = view.choices?.placing;
    if (!placing) return;
    const legal = legalSpots(placing);
    const index = legal.findIndex(({ move }) => move === spot?.move);
    jumpTo(placing, legal[(index + 1) % legal.length]);
  }

  function confirm(): void {
    if (spot?.move) play(spot.move);
  }

  function click(event: MouseEvent, byTouch: boolean): boolean {
    if (!isOnPanel(event)) return false;
    const before = spot;
    // A finger cannot hover, so its first tap shows the ghost and its second places it.
    if (byTouch) aimAt(event);
    if (!refused && spot === before) confirm();
    return true;
  }

  function press(event: KeyboardEvent): boolean {
    const placing = view.choices?.placing;
    if (!placing || !spot) return false;
    const key = keyName(event);
    const direction = DIRECTIONS[event.key];
    if (key === "r") {
      turn();
    } else if (key === "n") {
      nextSpot();
    } else if (key === "enter" && isOnPanel(event)) {
      confirm();
    } else if (direction && isOnPanel(event)) {
      aim = centreOf(placing, spot);
      jumpTo(placing, nextToward(placing, aim, direction));
    } else {
      return false;
    }
    return true;
  }

  function update(): void {
    const placing = view.choices?.placing;
    const before = panel;
    panel = placing ? table.panel(placing.panel)?.drawing : undefined;
    if (before && before !== panel) showGhosts(before, null);

    if (positionChanged(view.positionId, !placing)) {
      spot = placing ? legalSpots(placing).at(0) : undefined;
      refused = undefined;
      turns = null;
      if (placing && spot) aim = centreOf(placing, spot);
    }
    const hint = view.status?.hint;
    if (hintChanged(hint) && hint) spot = placing?.spots.find(({ move }) => move === hint) ?? spot;

    if (!ghostsChanged(panel, spot, refused) || !panel || !placing) return;
    const fontSize = panel.svg.viewBox.baseVal.height / NOTE_LINES;
    const ghosts = [];
    if (spot) ghosts.push(ghost(refused ? "g.ghost.faded" : "g.ghost", placing, spot, fontSize));
    if (refused) ghosts.push(ghost("g.ghost.refused", placing, refused, fontSize));
    showGhosts(panel, ghosts);
  }

  table.el.addEventListener("pointermove", (event) => {
    if (isOnPanel(event) && event.pointerType !== "touch") aimAt(event);
  });
  table.el.addEventListener("contextmenu", (event) => {
    if (!isOnPanel(event)) return;
    event.preventDefault();
    event.stopPropagation();
    turn();
  });

  return {
    get note() {
      return spot?.note;
    },
    get refusal() {
      return refused?.note;
    },
    turn,
    nextSpot,
    confirm,
    click,
    press,
    update,
  };
}

/** With null, the panel is no longer one to place on. */
function showGhosts({ svg, layer }: Drawing, ghosts: SVGElement[] | null): void {
  setAttribute(svg, "tabindex", ghosts ? 0 : null);
  setClass(svg, "placing", ghosts !== null);
  setChildren(layer, ...(ghosts ?? []));
}

/** The piece on a spot. A legal spot has its note in the corner, and a refused one across it. */
function ghost(
  selector: `g.${string}`,
  placing: Placing,
  spot: Spot,
  fontSize: number,
): SVGElement {
  const { svg, box } = placing.ghosts[spot.turns];
  const [x, y, width, height] = box;
  const art = h("g.art");
  art.innerHTML = svg;
  const layout = spot.move
    ? { x: x + width, y: y + fontSize, "font-size": fontSize }
    : { x: x + width / 2, y: y + height / 2, "font-size": fontSize * REFUSAL_SCALE };
  const transform = `translate(${spot.x} ${spot.y})`;
  return h(selector, { transform, "data-spot": spot.move }, art, h("text", layout, spot.note));
}
