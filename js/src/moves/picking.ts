// Moves made by clicking a piece, or by taking one piece onto another.
import { type AnyElement, closest, findAll, setAttribute, setClass } from "../dom/elements";
import type { Target } from "../protocol";
import { derived } from "../state/changes";
import { sumFor } from "../state/reasons";
import type { View } from "../state/view";
import { createDragging } from "./dragging";

export interface Picker {
  /** The piece that was picked up. */
  readonly inHand: string | undefined;
  /** The piece that it was taken onto. */
  readonly destination: string | undefined;
  /** Why the last piece that was clicked cannot be played. */
  readonly refusal: string;
  /** The moves that fit the pieces chosen so far, and that the table cannot tell apart. */
  readonly alternatives: Target[];
  /** Returns whether the click, or the key that stands for one, was used. */
  click(event: Event): boolean;
  reset(): void;
  update(): void;
}

export function createPicker(view: View, root: HTMLElement, play: (move: string) => void): Picker {
  let inHand: string | undefined;
  let destination: string | undefined;
  let refusal = "";
  const startAfresh = derived(() => [view.positionId], reset);
  const showTargets = derived(
    () => [view.choices, panelsOnShow(), inHand, destination, view.status?.hint],
    markTargets,
  );
  const dragging = createDragging(root, {
    lifted(piece) {
      pickUp(piece);
      view.paint();
    },
    dropped(event) {
      const piece = destinationAt(event);
      if (piece) choose(piece);
    },
  });

  function pickUp(piece: string | undefined): void {
    inHand = piece;
    destination = undefined;
  }

  function reset(): void {
    pickUp(undefined);
    refusal = "";
  }

  /** Another seat in focus brings other panels, which matters only if there are moves. */
  function panelsOnShow(): string | null {
    const { choices, seat, pinnedSeat, tab, layout } = view;
    return choices && [seat, pinnedSeat, tab, layout.shape, layout.isUpright].join();
  }

  function allTargets(): Target[] {
    return view.choices ? [...view.choices.targets, ...view.choices.revisions] : [];
  }

  /** The targets that the pieces chosen so far leave open. */
  function openTargets(): Target[] {
    if (!inHand) return [];
    return allTargets().filter(
      ({ piece, onto }) => piece === inHand && (!destination || onto === destination),
    );
  }

  /** Returns whether the piece plays a part in a move, or has a reason not to. */
  function choose(piece: string): boolean {
    const targets = allTargets();
    const refusals = view.choices?.refusals ?? {};
    refusal = "";
    if (inHand && targets.some((target) => target.piece === inHand && target.onto === piece)) {
      destination = piece;
    } else if (targets.some((target) => target.piece === piece)) {
      pickUp(piece === inHand ? undefined : piece);
    } else if (Object.hasOwn(refusals, piece)) {
      refusal = refusals[piece];
    } else {
      return false;
    }
    const open = openTargets();
    if (!refusal && open.length === 1 && open[0].onto === (destination ?? null)) play(open[0].move);
    view.paint();
    return true;
  }

  /** What takes the piece in hand here, even if another piece covers it. */
  function destinationAt({ clientX, clientY }: MouseEvent): string | undefined {
    const page = root.getRootNode() as Document | ShadowRoot;
    const pieces = page.elementsFromPoint(clientX, clientY).flatMap(piecesAround);
    const open = openTargets();
    const taker = pieces.find((piece) => open.some((target) => target.onto === piece));
    if (taker || !dragging.justDropped) return taker;
    // A piece that refuses the drop can at least say why.
    return pieces.find((piece) => view.choices?.refusals[piece]);
  }

  function click(event: Event): boolean {
    if (dragging.justDropped && event.type === "click") return true;
    const move = closest(event, ".bw-target[data-move]")?.dataset.move;
    if (move) {
      play(move);
      return true;
    }
    const pieces = piecesAround(event.target as Element);
    if (event instanceof MouseEvent && !pieces.some((piece) => piece === inHand)) {
      const piece = destinationAt(event);
      if (piece) return choose(piece);
    }
    return pieces.some(choose);
  }

  /** Show what can be clicked, and make it a button for the keyboard and for screen readers. */
  function markTargets(): void {
    const { revisions = [], drawn = [] } = view.choices ?? {};
    const targets = allTargets();
    const open = openTargets();
    const hint = view.status?.hint;
    const hinted = targets.find((target) => target.move === hint);

    for (const el of findAll(root, ".bw-panel [data-piece],.bw-panel [data-move]")) {
      const { piece = "", move = "" } = el.dataset;
      const starting = targets.filter((target) => target.piece === piece);
      const ending = open.find((target) => target.onto === piece);
      const label =
        ending?.label ?? labelOf(view, el, starting) ?? (drawn.includes(move) ? move : null);
      const isTarget = Boolean(label);
      const isMovable = starting.some((target) => target.onto);
      const isHinted = hinted?.piece === piece || hinted?.onto === piece;
      const ways = ending ? [ending] : starting;
      const isRevising = ways.length > 0 && ways.every((way) => revisions.includes(way));

      setClass(el, "target", isTarget);
      setClass(el, "movable", isMovable);
      setClass(el, "resting", isTarget && !ending && (inHand !== undefined || isRevising));
      setClass(el, "revising", isRevising);
      setClass(el, "taking", ending !== undefined);
      setClass(el, "picked", piece === inHand || piece === destination);
      setClass(el, "hinted", isHinted || (isTarget && move === hint));
      setAttribute(el, "role", isTarget ? "button" : null);
      setAttribute(el, "tabindex", isTarget ? 0 : null);
      setAttribute(el, "aria-label", label);
    }
    setClass(root, "choosing-aside", root.querySelector(".bw-rest .bw-target") !== null);
    for (const panel of findAll(root, ".bw-panel")) {
      setClass(panel, "live", panel.querySelector(".bw-target") !== null);
      setClass(panel, "draggable", panel.querySelector(".bw-movable") !== null && !scrolls(panel));
    }
  }

  return {
    get inHand() {
      return inHand;
    },
    get destination() {
      return destination;
    },
    get refusal() {
      return refusal;
    },
    get alternatives() {
      return openTargets().filter((target) => target.onto === (destination ?? null));
    },
    click,
    reset,
    update() {
      startAfresh();
      showTargets();
    },
  };
}

/** In a panel that scrolls, a finger must reach the hidden pieces. It moves one by two taps. */
function scrolls(panel: Element): boolean {
  const canvas = panel.querySelector(".bw-canvas");
  return canvas !== null && canvas.scrollWidth > canvas.clientWidth + 1;
}

/** The pieces that an element is part of, innermost first. */
function piecesAround(innermost: Element): string[] {
  const pieces = [];
  for (let el: Element | null = innermost; el; el = el.parentElement) {
    const piece = el.getAttribute("data-piece");
    if (piece) pieces.push(piece);
  }
  return pieces;
}

/** A piece is called by its move, or by its own name if it starts several. */
function labelOf(view: View, el: AnyElement, starting: Target[]): string | undefined {
  if (starting.length <= 1) return starting.at(0)?.label;
  const { piece = "" } = el.dataset;
  return el.querySelector("title")?.textContent || sumFor(view, piece)?.title || piece;
}
