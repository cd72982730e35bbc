// The board's keyboard shortcuts.
import { type AnyElement, closest, findAll } from "./dom/elements";
import type { MoveInput } from "./moves/input";
import { toggleFullScreen } from "./parts/header";
import type { Timeline } from "./parts/timeline";
import type { View } from "./state/view";
import type { Zoom } from "./table/zoom";

type Action = () => void;
/** By the key's name in lower case. */
type Shortcuts = Record<string, Action | undefined>;

interface Controls {
  input: MoveInput;
  timeline: Timeline;
  zoom: Zoom;
}

export function listenToKeys(view: View, root: HTMLElement, controls: Controls): void {
  const { input, timeline, zoom } = controls;

  function withCommandKey({ shiftKey }: KeyboardEvent): Shortcuts {
    return {
      z: () => view.send(shiftKey ? "redo" : "undo"),
      y: () => view.send("redo"),
    };
  }

  function withoutCommandKey(event: KeyboardEvent): Shortcuts {
    const row = closest(event, ".bw-row");
    return {
      home: timeline.toStart,
      end: timeline.toEnd,
      arrowleft: event.shiftKey ? timeline.previousMove : timeline.previousTurn,
      arrowright: event.shiftKey ? timeline.nextMove : timeline.nextTurn,
      arrowup: row ? () => focusNeighbour(row, -1) : undefined,
      arrowdown: row ? () => focusNeighbour(row, 1) : undefined,
      " ": timeline.toggleAutoplay,
      "+": zoom.zoomIn,
      "=": zoom.zoomIn,
      "-": zoom.zoomOut,
      "0": zoom.fit,
      e: zoom.toggleEnlarged,
      f: () => toggleFullScreen(root),
    };
  }

  /** Returns whether the key was used. Making a move comes before any shortcut. */
  function press(event: KeyboardEvent): boolean {
    const command = event.ctrlKey || event.metaKey;
    if (!command && input.press(event)) return true;
    const shortcuts = command ? withCommandKey(event) : withoutCommandKey(event);
    const action = shortcuts[event.key.toLowerCase()];
    action?.();
    return action !== undefined;
  }

  root.addEventListener("keydown", (event) => {
    if (belongsToBrowser(event) || !press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

/** Typing in a field, pressing a button with Space, and the browser's own shortcuts. */
function belongsToBrowser(event: KeyboardEvent): boolean {
  const pressesButton = event.key === " " && closest(event, "button") !== null;
  return event.altKey || pressesButton || closest(event, ".bw-input") !== null;
}

/** Move the focus to the row above or below in a list. */
function focusNeighbour(row: AnyElement, direction: 1 | -1): void {
  if (!row.parentElement) return;
  const rows = findAll(row.parentElement, "button:not([hidden])");
  rows[rows.indexOf(row) + direction]?.focus();
}
