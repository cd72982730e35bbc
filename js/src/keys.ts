// The board's keyboard shortcuts.
import { type AnyElement, closest, findAll } from "./dom/elements";
import type { MoveInput } from "./moves/input";
import type { Explainer } from "./parts/explainer";
import { toggleFullScreen } from "./parts/header";
import type { Help } from "./parts/help";
import type { Timeline } from "./parts/timeline";
import type { View } from "./state/view";
import type { Subject } from "./table/subject";

type Action = () => void;
/** By the key's name in lower case. */
type Shortcuts = Record<string, Action | undefined>;

interface Controls {
  input: MoveInput;
  timeline: Timeline;
  subject: Subject;
  explainer: Explainer;
  help: Help;
}

export function listenToKeys(view: View, root: HTMLElement, controls: Controls): void {
  const { input, timeline, subject, explainer, help } = controls;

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
      "+": subject.zoomIn,
      "=": subject.zoomIn,
      "-": subject.zoomOut,
      "0": subject.fit,
      e: explainer.next,
      "?": help.toggle,
      f: () => toggleFullScreen(root),
    };
  }

  /** The help and the walk through a score take keys first. A presenter's clicker sends pages. */
  function ofOpenPart(): Shortcuts {
    if (help.isOpen) return { escape: help.toggle, "?": help.toggle };
    if (!view.explaining) return {};
    const { next, previous, stop } = explainer;
    const forward = { " ": next, arrowright: next, pagedown: next };
    return { ...forward, arrowleft: previous, pageup: previous, escape: stop };
  }

  /** Returns whether the key was used. Making a move comes before any shortcut. */
  function press(event: KeyboardEvent): boolean {
    const command = event.ctrlKey || event.metaKey;
    const key = event.key.toLowerCase();
    const first = command ? undefined : ofOpenPart()[key];
    if (!first && !command && (help.isOpen || input.press(event))) return !help.isOpen;
    const action = first ?? (command ? withCommandKey(event) : withoutCommandKey(event))[key];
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
