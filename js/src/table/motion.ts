// After a step forward, pieces travel to their places, and then their points appear one by one.
import { findAll, pieceSelector } from "../dom/elements";
import { floatingCopy } from "../dom/floating";
import { centreOf, scaleToFit, toPixelsOf } from "../geometry";
import type { Arrival, Focus } from "../protocol";
import { changeDetector } from "../state/changes";
import type { View } from "../state/view";
import type { Subject } from "./subject";

const TRAVEL_MS = 420;
/** Pieces set off one after another, and all within this time. */
const SETTING_OFF_MS = 360;
const MAX_PAUSE_MS = 120;
const POINT_MS = 240;
/** Many points come faster, so that they are all there before the next turn is played. */
const MAX_POINTS_MS = 800;
const MAX_APPEARING = 12;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

interface Journey {
  targets: string[];
  from: DOMRect;
  /** The targets that were on show before. A piece that joins one does not hide it. */
  joined: string[];
}

export interface Motion {
  /** Note where the pieces are, before the table is drawn again. */
  prepare(): void;
  /** Place the badges, or start the motion that will. Call it once the table is drawn. */
  finish(): void;
}

export function createMotion(
  view: View,
  root: HTMLElement,
  subject: Subject,
  signal: AbortSignal,
): Motion {
  const positionChanged = changeDetector();
  const running: Animation[] = [];
  /** A step is first painted with its news hidden. All that needs measuring comes after that. */
  let phase: "due" | "painting" | "none" = "none";
  let journeys: Journey[] = [];

  function stop(): void {
    for (const animation of running.splice(0)) animation.finish();
  }

  function prepare(): void {
    if (!positionChanged(view.positionId)) return;
    phase = view.steppedFrom !== null && !reducedMotion.matches ? "due" : "none";
    // A piece that a person has just put down is there already.
    const arrivals = phase === "due" && !root.querySelector(".bw-placing") ? arrivalsOf(view) : [];
    journeys = arrivals.flatMap(({ targets, sources }) => {
      const source = sources.map((id) => find(".bw-panel", id)).find(Boolean);
      const from = source?.getBoundingClientRect();
      const joined = hasFocus() ? [] : targets.filter((id) => find(".bw-main", id));
      return from?.width ? [{ targets, from, joined }] : [];
    });
    // It comes after the measuring, which would otherwise lay the page out again.
    stop();
  }

  function hasFocus(): boolean {
    return view.panels.some(({ focus }) => focus !== null);
  }

  function find(within: string, piece: string): SVGGraphicsElement | null {
    return root.querySelector(`${within} ${pieceSelector(piece)}`);
  }

  function travel(piece: SVGGraphicsElement, from: DOMRect, delay: number): void {
    const to = piece.getBoundingClientRect();
    const copy = floatingCopy(piece, root);
    // A focus grows from a small picture, at whose size its text could not be read.
    for (const text of hasFocus() ? findAll(copy, "text") : []) text.remove();
    const toPixels = toPixelsOf(root);
    const [start, end] = [from, to].map((rect) => toPixels.transformPoint(centreOf(rect)));
    copy.style.transformOrigin = `${end.x}px ${end.y}px`;
    root.append(copy);
    const scale = Math.min(1, scaleToFit(to, from));
    const away = `translate(${start.x - end.x}px,${start.y - end.y}px)scale(${scale})`;
    const timing = {
      duration: TRAVEL_MS,
      easing: "ease-in-out",
      delay,
      fill: "backwards",
    } as const;
    const flight = copy.animate({ transform: [away, "none"] }, timing);
    flight.finished.finally(() => copy.remove());
    running.push(flight);
  }

  function showInOrder(selector: string, after: number): void {
    const fresh = view.ledgers.flat().filter((line) => line.isNew);
    const interval = Math.min(POINT_MS, MAX_POINTS_MS / fresh.length);
    for (const el of findAll(root, selector)) {
      const order = fresh.findIndex(({ id }) => id === (el.dataset.line ?? el.dataset.badgeOf));
      if (order < 0) continue;
      const delay = after + order * interval;
      running.push(el.animate({ opacity: [0, 1] }, { delay, duration: 150, fill: "backwards" }));
    }
  }

  /** In a game that names no focus, what is new fades in, unless all was drawn again. */
  function fadeInChanges(): boolean {
    const changes = subject.changes.filter((el) => !el.closest("[data-line]"));
    if (changes.length > MAX_APPEARING || hasFocus()) return false;
    running.push(...changes.map((el) => el.animate([{ opacity: 0, offset: 0 }], TRAVEL_MS)));
    return changes.length > 0;
  }

  function start(): void {
    const { positionId } = view;
    const pause = Math.min(MAX_PAUSE_MS, SETTING_OFF_MS / journeys.length);
    const flights = journeys.flatMap(({ targets, from, joined }, index) => {
      const el = targets.map((id) => find(".bw-main", id)).find(Boolean);
      const joins = joined.includes(el?.dataset.piece ?? "");
      return el ? [{ el, from, joins, delay: index * pause }] : [];
    });
    const last = flights.at(-1);
    const wait = last || fadeInChanges() ? TRAVEL_MS + (last?.delay ?? 0) : 0;
    for (const { el, joins, delay } of flights) {
      if (!joins) running.push(el.animate({ opacity: [0, 0] }, TRAVEL_MS + delay));
    }
    showInOrder(".bw-main .bw-on[data-line]", wait);
    subject.hideBadges();
    phase = "painting";
    afterPaint(() => {
      if (phase !== "painting" || view.positionId !== positionId) return;
      phase = "none";
      subject.placeBadges();
      showInOrder(".bw-badge", wait);
      for (const { el, from, delay } of flights) travel(el, from, delay);
    });
  }

  function finish(): void {
    if (phase === "due") start();
    else if (phase === "none") subject.placeBadges();
  }

  reducedMotion.addEventListener("change", stop, { signal });
  return { prepare, finish };
}

function afterPaint(action: () => void): void {
  requestAnimationFrame(() => setTimeout(action));
}

/** What has arrived since the last position on show, which may be several moves ago. */
function arrivalsOf(view: View): Arrival[] {
  const { frames, steppedFrom, at, route } = view;
  const steps = route.slice((steppedFrom ?? at) + 1, at + 1);
  const panels = steps.flatMap((index) => frames.panels(frames.frame(index)));
  const focus = newFocus(view);
  return focus
    ? [{ targets: [focus.piece], sources: focus.sources }]
    : panels.flatMap((panel) => frames.arrivals(panel));
}

/** The focus that this step has brought. */
function newFocus(view: View): Focus | undefined {
  const { frames, steppedFrom } = view;
  const before = frames.panels(view.frameAt(steppedFrom ?? view.at)).map((p) => frames.focus(p));
  const now = view.panels.map((panel) => frames.focus(panel));
  return now.find((focus) => focus && !before.includes(focus)) ?? undefined;
}
