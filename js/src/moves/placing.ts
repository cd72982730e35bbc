// Moves made by placing a piece. Its ghost follows the mouse, and snaps to a legal spot that is near.
//
// A spot is chosen by a tap, a key, a button, a hint, or the mouse resting on it. When the mouse
// leaves the panel the ghost goes back to that spot, so the way to a button changes nothing.
import { closest, pieceSelector } from "../dom/elements";
import { keyName } from "../dom/keyboard";
import { DRAG_THRESHOLD, pixelsBetween, pointIn } from "../dom/pointer";
import type { Point } from "../geometry";
import type { Placing, Spot } from "../protocol";
import { derived } from "../state/changes";
import { previewInQuestion } from "../state/reasons";
import type { View } from "../state/view";
import type { Drawing } from "../table/drawing";
import type { Table } from "../table/table";
import { showGhost, showPreview, showSpots } from "./ghost";
import {
  type Aim,
  centreAt,
  isSameSpot,
  legalSpots,
  nextToward,
  nextTurned,
  rectAt,
  scaled,
  snap,
} from "./spots";

const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** A mouse that stays still for this long is not just passing. */
const REST_MS = 250;
/** By how many pixels a pointer may miss the centre of a small ghost. */
const REACH = { mouse: 10, finger: 20 };

export interface Placer {
  /** The spot that the ghost is on. */
  readonly spot: Spot | undefined;
  /** Where the piece on offer that is pointed at would go. */
  readonly preview: Placing | undefined;
  /** Whether another seat's panel has taken the place of the one to place on. */
  readonly isAway: boolean;
  comeBack(): void;
  turn(): void;
  nextSpot(): void;
  confirm(): void;
  /** Returns whether the click was used. */
  click(event: MouseEvent, byTouch: boolean): boolean;
  /** Returns whether the key was used. */
  press(event: KeyboardEvent): boolean;
  update(): void;
}

/** A spot, and the aim that led to it. The piece turns about the aim. */
interface Ghost {
  spot: Spot;
  aim: Aim;
}

export function createPlacer(
  view: View,
  root: HTMLElement,
  table: Table,
  play: (move: string) => void,
): Placer {
  let panel: Drawing | undefined;
  /** In the panel's own units. */
  let placing: Placing | undefined;
  let chosen: Ghost | undefined;
  let hovered: Ghost | undefined;
  /** Until the player chooses, the ghost waits on the first legal spot. */
  let hasChosen = false;
  let isTurned = false;
  /** The event with which the mouse came to where it is, give or take a tremble. */
  let arrival: PointerEvent | undefined;
  /** Whether a key has moved the ghost since then. */
  let isHeld = false;
  let previewPanel: Drawing | undefined;
  /** The move that the last preview showed. The ghost starts there. */
  let previewed: string | null | undefined;

  const preview = () => previewInQuestion(view);
  const shown = () => hovered ?? chosen;
  const homePanel = () => view.panels.find(({ name }) => name === view.choices?.placing?.panel);

  function isAway(): boolean {
    return !panel && ["main", "seat"].includes(homePanel()?.place ?? "");
  }

  function isOnPanel(event: Event): boolean {
    if (!placing || !panel?.svg.contains(event.target as Node)) return false;
    const { within } = placing;
    return !within || event.target === panel.svg || Boolean(closest(event, pieceSelector(within)));
  }

  function ghostUnder(event: MouseEvent, pixels: number): Ghost | undefined {
    if (!placing || !panel || placing.ghosts.length === 0) return undefined;
    const { x, y } = pointIn(panel.svg, event);
    const aim = { x, y, reach: pixels / (panel.svg.getScreenCTM()?.a ?? 1) };
    return { spot: snap(placing, aim, shown()?.spot.turns ?? 0, isTurned), aim };
  }

  function ghostOn(placing: Placing, spot: Spot | undefined): Ghost | undefined {
    return spot && { spot, aim: { ...centreAt(placing, spot), reach: 0 } };
  }

  function choose(ghost: Ghost | undefined): void {
    if (!ghost) return;
    chosen = ghost;
    hovered = undefined;
    hasChosen = isHeld = true;
  }

  function jumpTo(placing: Placing, spot: Spot | undefined): void {
    choose(ghostOn(placing, spot));
    view.paint();
    revealGhost();
  }

  function revealGhost(): void {
    if (placing && chosen && panel?.svg.closest(".bw-main")) {
      table.subject.follow(rectAt(placing, chosen.spot));
    }
  }

  function turn(): void {
    const ghost = shown();
    if (!placing || !ghost) return;
    // With no mouse to stay under, the piece may swing round the door that it is at.
    const { width, height } = rectAt(placing, ghost.spot);
    const swings = !arrival && placing.grid;
    const aim = swings ? { ...ghost.aim, reach: (width + height) / 2 } : ghost.aim;
    choose({ spot: nextTurned(placing, aim, ghost.spot.turns), aim: ghost.aim });
    isTurned = true;
    view.paint();
  }

  function nextSpot(): void {
    if (!placing) return;
    const legal = legalSpots(placing);
    const index = legal.findIndex(({ move }) => move === shown()?.spot.move);
    jumpTo(placing, legal[(index + 1) % legal.length]);
  }

  function confirm(): void {
    const move = shown()?.spot.move;
    if (move) play(move);
  }

  function click(event: MouseEvent, byTouch: boolean): boolean {
    if (!isOnPanel(event)) return false;
    // Only a ghost that the player has seen there is built. So a finger's first tap just shows it.
    const seen = hovered ?? (hasChosen ? chosen : undefined);
    const ghost = ghostUnder(event, byTouch ? REACH.finger : REACH.mouse);
    const isOnSeen = seen && !byTouch && staysAt(event, seen);
    if (!isOnSeen) choose(ghost);
    if (isOnSeen || (ghost && isSameSpot(seen?.spot, ghost.spot))) confirm();
    view.paint();
    return true;
  }

  /** Whether the mouse is still where it aimed this ghost, and the drawing has not moved. */
  function staysAt(event: MouseEvent, { aim }: Ghost): boolean {
    if (!panel) return false;
    const { x, y } = pointIn(panel.svg, event);
    return Math.hypot(x - aim.x, y - aim.y) <= aim.reach;
  }

  function hover(event: PointerEvent): void {
    const trembles = arrival && pixelsBetween(event, arrival) <= DRAG_THRESHOLD;
    if (trembles && isHeld) return;
    if (!trembles) {
      chooseIfRested(event);
      arrival = event;
      isHeld = false;
    }
    const ghost = ghostUnder(event, REACH.mouse);
    const hasMoved = !ghost || !isSameSpot(shown()?.spot, ghost.spot);
    hovered = ghost;
    if (hasMoved) view.paint();
  }

  function chooseIfRested({ timeStamp }: PointerEvent): void {
    if (hovered?.spot.move && arrival && timeStamp - arrival.timeStamp >= REST_MS) choose(hovered);
  }

  function leave(event: PointerEvent): void {
    if (!arrival) return;
    chooseIfRested(event);
    hovered = arrival = undefined;
    view.paint();
  }

  function press(event: KeyboardEvent): boolean {
    const ghost = shown();
    if (!placing || !ghost || isAway()) return false;
    const key = keyName(event);
    const direction = DIRECTIONS[event.key];
    const isForPanel = isOnPanel(event) || (event.target as Element).matches(".bw-board");
    if (key === "r") {
      turn();
    } else if (key === "n") {
      nextSpot();
    } else if (key === "enter" && isForPanel) {
      confirm();
    } else if (direction && isOnPanel(event)) {
      jumpTo(placing, nextToward(placing, centreAt(placing, ghost.spot), direction));
    } else {
      return false;
    }
    return true;
  }

  const placingOnPanel = derived(
    () => [view.choices?.placing, panel, view.layout.isUpright],
    () => (view.choices?.placing ? inUnitsOf(panel, view.choices.placing) : undefined),
  );

  const startAfresh = derived(
    () => [view.positionId, !placing, placing?.within && view.layout.isUpright],
    () => {
      const legal = placing ? legalSpots(placing) : [];
      const first = legal.find(({ move }) => move === previewed) ?? legal.at(0);
      chosen = placing && ghostOn(placing, first);
      hovered = arrival = undefined;
      hasChosen = isTurned = false;
      queueMicrotask(revealGhost);
    },
  );

  const followHint = derived(
    () => [view.status?.hint],
    () => {
      const hint = view.status?.hint;
      if (!hint || !placing) return;
      choose(
        ghostOn(
          placing,
          placing.spots.find(({ move }) => move === hint),
        ),
      );
      queueMicrotask(revealGhost);
    },
  );

  const panelOfPreview = () => table.panel(preview()?.panel ?? "")?.drawing;

  const drawPreview = derived(
    () => [preview(), preview() && panelOfPreview()?.svg.getAttribute("viewBox")],
    () => {
      const shown = preview();
      previewPanel?.layer.replaceChildren();
      previewPanel = shown && panelOfPreview();
      if (!shown || !previewPanel) return;
      previewed = shown.spots[0].move;
      showPreview(previewPanel, shown);
    },
  );

  const drawSpots = derived(
    () => [panel, placing],
    () => panel && placing && showSpots(panel, placing),
  );

  const drawGhost = derived(
    () => [panel, placing, shown()?.spot, panel?.svg.getAttribute("viewBox"), view.layout],
    () => {
      const spot = shown()?.spot;
      if (panel && placing && spot) showGhost(panel, placing, spot);
    },
  );

  function update(): void {
    const before = panel;
    const offer = view.choices?.placing;
    panel = offer ? table.panel(offer.panel)?.drawing : undefined;
    placing = placingOnPanel();
    if (before && before !== panel) showSpots(before, null);
    drawPreview();
    startAfresh();
    followHint();
    drawSpots();
    drawGhost();
  }

  root.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    if (isOnPanel(event)) hover(event);
    else leave(event);
  });
  root.addEventListener("pointerleave", leave);
  root.addEventListener("contextmenu", (event) => {
    if (!isOnPanel(event)) return;
    event.preventDefault();
    event.stopPropagation();
    turn();
  });

  return {
    get spot() {
      return shown()?.spot;
    },
    get preview() {
      return preview();
    },
    get isAway() {
      return isAway();
    },
    comeBack: () => view.pin(homePanel()?.seat ?? null),
    turn,
    nextSpot,
    confirm,
    click,
    press,
    update,
  };
}

/** This lays the page out, if the placing is within a piece. */
export function inUnitsOf(panel: Drawing | undefined, placing: Placing): Placing {
  const selector = placing.within && pieceSelector(placing.within);
  const ofPiece = selector && panel?.art.querySelector<SVGGElement>(selector)?.getScreenCTM();
  const ofPanel = ofPiece && panel?.art.getScreenCTM();
  return ofPiece && ofPanel ? scaled(placing, ofPanel.inverse().multiply(ofPiece)) : placing;
}
