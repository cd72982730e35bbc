// The board's keyboard shortcuts. Plain keys stay in the board, and the host gets its own chords.
import { type AnyElement, closest, findAll, focus } from "./dom/elements";
import { toggleFullScreen } from "./dom/full-screen";
import { isChord, keyName } from "./dom/keyboard";
import type { MoveInput } from "./moves/input";
import type { Alert } from "./parts/alert";
import type { Explainer } from "./parts/explainer";
import type { Header } from "./parts/header";
import type { Help } from "./parts/help";
import type { Timeline } from "./parts/timeline";
import type { View } from "./state/view";
import type { Subject } from "./table/subject";

const TEXT_FIELD = "input.bw-input";
const MENU = "select";
/** What Space presses, for someone who came to it by keyboard. */
const PRESSABLE = "button, .bw-target";
/** Holding one of these down would switch something on and off. */
const SWITCHES = [" ", "?", "f", "escape"];
/** Jupyter ignores all keys, even Ctrl+S, that come through an element with this attribute. */
const NO_SHORTCUTS = "data-lm-suppress-shortcuts";

type Action = () => void;
/** By the key's name. */
type Shortcuts = Record<string, Action | undefined>;

interface Controls {
  input: MoveInput;
  timeline: Timeline;
  subject: Subject;
  explainer: Explainer;
  help: Help;
  header: Header;
  alert: Alert;
}

export function listenToKeys(
  view: View,
  root: HTMLElement,
  controls: Controls,
  signal: AbortSignal,
): void {
  const { input, timeline, subject, explainer, help, header, alert } = controls;
  /** The control that has the focus only because it was clicked. */
  let clicked: Element | null = null;
  /** The element that has `NO_SHORTCUTS`, until the next key. */
  let warned: Element | null = null;

  function shortcuts(event: KeyboardEvent): Shortcuts {
    const row = closest(event, ".bw-row");
    return {
      home: timeline.toStart,
      end: timeline.toEnd,
      arrowleft: event.shiftKey ? timeline.previousMove : timeline.previousTurn,
      arrowright: event.shiftKey ? timeline.nextMove : timeline.nextTurn,
      arrowup: row ? () => focusNeighbour(row, -1) : undefined,
      arrowdown: row ? () => focusNeighbour(row, 1) : undefined,
      // A presenter's clicker sends these two. It goes through the game, and then its scoring.
      pageup: timeline.previousTurn,
      pagedown: view.frame.ending ? explainer.next : timeline.nextTurn,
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

  function shortcutsOfWalk(): Shortcuts {
    if (!view.explaining) return {};
    const { next, previous } = explainer;
    return { " ": next, arrowright: next, pagedown: next, arrowleft: previous, pageup: previous };
  }

  function closeTopmost(event: KeyboardEvent): void {
    if (header.closeMenu()) return;
    if (help.isOpen) help.toggle();
    else if (alert.dismiss()) return;
    else if (view.explaining) explainer.stop();
    else input.press(event);
  }

  /** A field or a menu keeps its keys, but for those that leave it or drive the walk. */
  function pressInField(event: KeyboardEvent, key: string): boolean {
    const isText = closest(event, TEXT_FIELD) !== null;
    if (key === "escape") return run(isText ? () => focus(root) : () => closeTopmost(event));
    const drivesWalk = key.startsWith("page") || (key === " " && !isText);
    return drivesWalk && run(shortcutsOfWalk()[key]);
  }

  function pressSpace(event: KeyboardEvent): boolean {
    const control = closest(event, PRESSABLE);
    if (control && control !== clicked) return input.press(event);
    // Some browsers press the button that has the focus when the key comes up.
    if (control) focus(root);
    return run(shortcutsOfWalk()[" "] ?? shortcuts(event)[" "]);
  }

  /** Returns whether the key was used. Making a move comes before any shortcut. */
  function press(event: KeyboardEvent): boolean {
    const key = keyName(event);
    if (closest(event, `${TEXT_FIELD}, ${MENU}`)) return pressInField(event, key);
    if (event.repeat && SWITCHES.includes(key)) return true;
    if (key === "escape") return run(() => closeTopmost(event));
    if (help.isOpen) return key === "?" && run(help.toggle);
    if (key === " ") return pressSpace(event);
    return run(shortcutsOfWalk()[key]) || input.press(event) || run(shortcuts(event)[key]);
  }

  /** In a field, these keys act on its text. */
  function undoOrRedo(event: KeyboardEvent): boolean {
    const kind = keyName(event) === "y" || event.shiftKey ? "redo" : "undo";
    return view.allows(kind) && !closest(event, TEXT_FIELD) && run(() => view.send(kind));
  }

  /** Whether a key is kept from the host. Undo and redo are the only chords that are. */
  function isOurs(event: KeyboardEvent): boolean {
    if (!isChord(event)) return !runsCell(event);
    return view.hasEngine && !event.altKey && ["z", "y"].includes(keyName(event));
  }

  /** Notebook 7 hears a key before the board does, and heeds only a mark on the focused element. */
  function warnJupyter(event: KeyboardEvent): void {
    warned?.removeAttribute(NO_SHORTCUTS);
    const { target } = event;
    warned = target instanceof Element && root.contains(target) && isOurs(event) ? target : null;
    warned?.setAttribute(NO_SHORTCUTS, "");
  }

  window.addEventListener("keydown", warnJupyter, { capture: true, signal });
  root.addEventListener("keydown", (event) => {
    if (!isOurs(event)) return;
    // Jupyter cuts the cell on X, and MkDocs leaves the page on N.
    event.stopPropagation();
    if (isChord(event) ? undoOrRedo(event) : press(event)) event.preventDefault();
  });
  root.addEventListener("pointerdown", (event) => {
    clicked = closest(event, PRESSABLE);
  });
  root.addEventListener("keyup", (event) => {
    if (keyName(event) === "tab") clicked = null;
  });
  root.addEventListener("focusin", ({ target }) => {
    if (target !== clicked) clicked = null;
  });
}

/** Shift+Enter is the notebook's. In a field it is more likely a slip, which would end the game. */
function runsCell(event: KeyboardEvent): boolean {
  return event.shiftKey && keyName(event) === "enter" && !closest(event, TEXT_FIELD);
}

/** Returns whether there was an action. */
function run(action: Action | undefined): boolean {
  action?.();
  return action !== undefined;
}

/** Move the focus to the row above or below in a list. */
function focusNeighbour(row: AnyElement, direction: 1 | -1): void {
  if (!row.parentElement) return;
  const rows = findAll(row.parentElement, "button:not([hidden])");
  rows[rows.indexOf(row) + direction]?.focus();
}

/** Whether the focus is in the board, and not on something that has been hidden or disabled. */
export function holdsFocus(root: HTMLElement): boolean {
  if (root.matches(":focus")) return true;
  const focused = root.querySelector(":focus:not(:disabled)");
  return focused !== null && focused.getClientRects().length > 0;
}
