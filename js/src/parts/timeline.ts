// The buttons and the slider that step through a game.
import { iconButton } from "../dom/buttons";
import { closest, h, setAttribute, setChildren } from "../dom/elements";
import { icon } from "../dom/icons";
import { DRAG_THRESHOLD } from "../dom/pointer";
import { clamp } from "../numbers";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";
import { createChart } from "./chart";

const AUTOPLAY_TURN_MS = 1800;

export interface Timeline extends Part {
  /** In play, and beside a coach on a phone, it is folded away until it is asked for. */
  readonly canFold: boolean;
  readonly isOnShow: boolean;
  toggle(): void;
  toStart(): void;
  previousTurn(): void;
  previousMove(): void;
  toggleAutoplay(): void;
  nextMove(): void;
  nextTurn(): void;
  toEnd(): void;
}

export function createTimeline(view: View, marks: HTMLElement): Timeline {
  const { autoplay } = view.timers;
  let isOpen = false;
  const canFold = () =>
    view.coaching ? view.layout.isSmall : view.isSeated && !view.frameAt(view.last).ending;
  const isOnShow = () => isOpen || !canFold();

  /** Any step by hand ends the autoplay. */
  function go(at: number): void {
    autoplay.stop();
    isOpen ||= at < view.at;
    view.go(at);
  }

  function scrub(at: number): void {
    autoplay.stop();
    view.scrub(at);
  }

  function playOneTurn(): void {
    if (view.nextTurn < view.last) autoplay.start(AUTOPLAY_TURN_MS, playOneTurn);
    view.go(view.nextTurn);
  }

  const actions = {
    toStart: () => go(0),
    previousTurn: () => go(view.previousTurn),
    previousMove: () => go(view.at - 1),
    nextMove: () => go(view.at + 1),
    nextTurn: () => go(view.nextTurn),
    toEnd: () => go(view.last),
    toggleAutoplay() {
      if (autoplay.isRunning) return go(view.at);
      if (view.at === view.last) go(0);
      playOneTurn();
    },
  };
  const backButtons = [
    iconButton("Start (Home)", "start", actions.toStart),
    iconButton("Back a turn (←)", "previousTurn", actions.previousTurn),
    iconButton("Back a move (Shift ←)", "previousMove", actions.previousMove),
  ];
  const playButton = iconButton("Autoplay (Space)", "play", actions.toggleAutoplay);
  const forwardButtons = [
    iconButton("Forward a move (Shift →)", "nextMove", actions.nextMove),
    iconButton("Forward a turn (→)", "nextTurn", actions.nextTurn),
    iconButton("End (End)", "end", actions.toEnd),
  ];
  const chart = createChart(view);
  const slider = h("input.slider", { type: "range", min: 0, "aria-label": "Timeline" });
  slider.addEventListener("input", () => scrub(slider.valueAsNumber));
  const cursor = h("div.cursor");
  const counter = h("div.counter");
  const track = h("div.timeline", {}, chart.svg, slider, cursor, marks);
  listenToScrubbing(track, (share) => scrub(Math.round(share * view.last)));
  const el = h(
    "div.transport",
    {},
    h("div.tools.steps", {}, ...backButtons, playButton, ...forwardButtons),
    track,
    h("div.progress", {}, chart.measureButton, counter),
  );
  const placeChanged = changeDetector();
  const autoplayChanged = changeDetector();

  /** The chances to win where they are known, and otherwise the turn. */
  function progress(): string {
    const chances = view.outline.chances[view.route[view.at]];
    if (chances) return chances.map((chance) => `${Math.round(100 * chance)}%`).join(" · ");
    return view.frame.ending ? "Game over" : `Turn ${view.frame.turn + 1}`;
  }

  function showPlace(): void {
    const { at, last, outline } = view;
    const step = `Step ${outline.first + at} of ${outline.first + last}`;
    setChildren(counter, h("b", {}, step), h("span", {}, progress()));
    slider.max = String(last);
    slider.value = String(at);
    setAttribute(slider, "aria-valuetext", step);
    cursor.style.left = `${(100 * at) / (last || 1)}%`;
    for (const el of backButtons) setAttribute(el, "aria-disabled", at === 0);
    for (const el of forwardButtons) setAttribute(el, "aria-disabled", at === last);
  }

  return {
    ...actions,
    el,
    get canFold() {
      return canFold();
    },
    get isOnShow() {
      return isOnShow();
    },
    toggle() {
      isOpen = !isOpen;
      view.paint();
    },
    update() {
      el.hidden = !isOnShow();
      if (el.hidden) return;
      chart.update();
      if (placeChanged(view.route, view.at)) showPlace();
      if (autoplayChanged(autoplay.isRunning)) {
        setChildren(playButton, icon(autoplay.isRunning ? "pause" : "play"));
        setAttribute(playButton, "aria-pressed", autoplay.isRunning);
      }
    },
  };
}

/** A slider jumps to a finger that only scrolls the page. So it is left to the keyboard. */
function listenToScrubbing(track: HTMLElement, moveTo: (share: number) => void): void {
  let start: PointerEvent | undefined;

  function follow({ clientX }: PointerEvent): void {
    const { left, width } = track.getBoundingClientRect();
    moveTo(clamp((clientX - left) / width, 0, 1));
  }

  track.addEventListener("pointerdown", (event) => {
    start = event.button === 0 && !closest(event, "button") ? event : undefined;
    if (start) track.setPointerCapture(event.pointerId);
  });
  track.addEventListener("pointermove", (event) => {
    if (!start) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    const mayScroll = event.pointerType !== "mouse" && Math.abs(down) > Math.abs(across);
    if (!mayScroll && Math.hypot(across, down) > DRAG_THRESHOLD) follow(event);
  });
  track.addEventListener("pointerup", (event) => start && follow(event));
  track.addEventListener("lostpointercapture", () => {
    start = undefined;
  });
}
