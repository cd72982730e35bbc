// After a step forward, the piece travels to its place, and then its points appear one by one.
import { findAll, pieceSelector } from "../dom/elements";
import { floatingCopy } from "../dom/floating";
import { centreOf, scaleToFit } from "../geometry";
import type { Focus } from "../protocol";
import { changeDetector } from "../state/changes";
import type { View } from "../state/view";
import type { Subject } from "./subject";

const TRAVEL_MS = 420;
const POINT_MS = 240;
/** Many points come faster, so that they are all there before the next turn is played. */
const MAX_POINTS_MS = 800;
const MAX_APPEARING = 12;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export interface Motion {
  /** Note where the piece is, before the table is drawn again. */
  prepare(): void;
  /** Start, once the table is drawn. */
  start(): void;
}

export function createMotion(view: View, root: HTMLElement, subject: Subject): Motion {
  const positionChanged = changeDetector();
  let running: Animation[] = [];
  let isDue = false;
  let journey: { piece: string; from: DOMRect } | undefined;

  function prepare(): void {
    if (!positionChanged(view.positionId)) return;
    for (const animation of running) animation.finish();
    running = [];
    isDue = view.steppedFrom !== null && !reducedMotion.matches;
    // A piece that a person has just put down is there already.
    const focus = isDue && !root.querySelector(".bw-placing") ? newFocus(view) : undefined;
    const source = focus?.sources.map((id) => root.querySelector(pieceSelector(id))).find(Boolean);
    const from = source?.getBoundingClientRect();
    journey = focus && from?.width ? { piece: focus.piece, from } : undefined;
  }

  function travel(piece: SVGGraphicsElement, from: DOMRect): void {
    const to = piece.getBoundingClientRect();
    const copy = floatingCopy(piece, root);
    for (const text of findAll(copy, "text")) text.remove();
    const [start, end, corner] = [centreOf(from), centreOf(to), root.getBoundingClientRect()];
    copy.style.transformOrigin = `${end.x - corner.x}px ${end.y - corner.y}px`;
    root.append(copy);
    const scale = Math.min(1, scaleToFit(to, from));
    const away = `translate(${start.x - end.x}px,${start.y - end.y}px)scale(${scale})`;
    const timing = { duration: TRAVEL_MS, easing: "ease-in-out" };
    const flight = copy.animate({ transform: [away, "none"] }, timing);
    flight.finished.finally(() => copy.remove());
    running.push(flight, piece.animate({ opacity: [0, 0] }, TRAVEL_MS));
  }

  function showPoints(after: number): void {
    const fresh = view.ledgers.flat().filter((line) => line.isNew);
    const interval = Math.min(POINT_MS, MAX_POINTS_MS / fresh.length);
    for (const el of findAll(root, ".bw-main .bw-on[data-line], .bw-badge")) {
      const order = fresh.findIndex(({ id }) => id === (el.dataset.line ?? el.dataset.badgeOf));
      if (order < 0) continue;
      const delay = after + order * interval;
      running.push(el.animate({ opacity: [0, 1] }, { delay, duration: 150, fill: "backwards" }));
    }
  }

  function start(): void {
    if (!isDue) return;
    isDue = false;
    const selector = journey && `.bw-main ${pieceSelector(journey.piece)}`;
    const piece = selector ? root.querySelector<SVGGraphicsElement>(selector) : null;
    if (piece && journey) travel(piece, journey.from);
    const appearing = view.panels.every(({ focus }) => focus === null) ? subject.changes : [];
    // If much has changed, the table was drawn again, and nothing in particular arrived.
    for (const el of appearing.length <= MAX_APPEARING ? appearing : []) {
      if (!el.closest("[data-line]"))
        running.push(el.animate([{ opacity: 0, offset: 0 }], TRAVEL_MS));
    }
    showPoints(piece || appearing.length > 0 ? TRAVEL_MS : 0);
  }

  return { prepare, start };
}

/** The focus that this step has brought. */
function newFocus(view: View): Focus | undefined {
  const { frames, steppedFrom } = view;
  const before = frames.panels(view.frameAt(steppedFrom ?? view.at)).map((p) => frames.focus(p));
  const now = view.panels.map((panel) => frames.focus(panel));
  return now.find((focus) => focus && !before.includes(focus)) ?? undefined;
}
