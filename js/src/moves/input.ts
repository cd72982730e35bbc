// Turns clicks and keys into moves, by handing each to the placer or the picker.
import { closest, findAll, focus } from "../dom/elements";
import { keyName } from "../dom/keyboard";
import type { Target } from "../protocol";
import { derived } from "../state/changes";
import { sumFor } from "../state/reasons";
import type { View } from "../state/view";
import type { Table } from "../table/table";
import { createActions } from "./actions";
import { cancelMove } from "./palette";
import { createPicker, type Picker } from "./picking";
import { createPlacer, type Placer } from "./placing";

const DOUBLE_TAP_MS = 350;
/** A piece that one click would play. */
const ON_OFFER = ".bw-target:not(.bw-movable,.bw-taking)";
const NEXT_ON_TABLE = ".bw-editable,.bw-placing,.bw-target:not(.bw-resting,.bw-revising)";

export interface MoveInput {
  picker: Picker;
  placer: Placer;
  /** Returns whether the key was used. */
  press(event: KeyboardEvent): boolean;
  /** Take someone who moved by keyboard to the next decision. Its buttons must be in place. */
  guideFocus(): void;
  /** The move that a second tap on the selected piece would make. */
  tapped(): Target | undefined;
  update(): void;
}

export function createMoveInput(view: View, root: HTMLElement, table: Table): MoveInput {
  /** Whether the last click or key made a move, and when the last move was made. */
  let justMoved = false;
  let movedAt = 0;
  let byTouch = false;
  let byKeyboard = false;
  const picker = createPicker(view, root, play);
  const placer = createPlacer(view, root, table, play);
  const actions = createActions(view, root, { play, drop: (event) => placer.click(event, false) });
  const isReady = () => view.choices !== null && !view.requests.pending;
  const guideFocus = derived(
    () => [isReady() && view.positionId, picker.inHand, picker.destination],
    focusOnDecision,
  );

  function play(move: string): void {
    justMoved = true;
    movedAt = performance.now();
    const keepsCard = view.choices?.targets.some((each) => each.move === move && each.keeps_card);
    if (view.get("selection") !== null && !keepsCard) view.set({ selection: null });
    view.send("move", move);
    // Moving the focus lays the page out, which costs least now, while the engine works.
    if (!byKeyboard) focus(root);
  }

  function click(event: MouseEvent): void {
    // The second half of a double click would land on the next position.
    const isDouble = event.detail > 1 || (byTouch && performance.now() - movedAt < DOUBLE_TAP_MS);
    if (justMoved && isDouble && !closest(event, ".bw-actions")) return;
    justMoved = false;

    const move = closest(event, "[data-play]")?.dataset.play;
    if (move) play(move);
    else if (closest(event, "[data-confirm]")) placer.confirm();
    else if (
      closest(event, ".bw-canvas") &&
      (!closest(event, ".bw-thumb") || closest(event, ".bw-target"))
    )
      clickTable(event);
  }

  /** A click that is no part of a move selects a piece, or clears the selection. */
  function clickTable(event: MouseEvent): void {
    if (placer.click(event, byTouch) || showsCardFirst(event) || picker.click(event)) return;
    picker.reset();
    view.toggleSelection(closest(event, "[data-piece]")?.dataset.piece);
  }

  /** The move that a click on this piece makes, if it has just one. */
  function onlyMoveOf(piece: string | null): Target | undefined {
    const targets = view.choices?.targets.filter((target) => piece && target.piece === piece) ?? [];
    return targets.length === 1 && !targets[0].onto ? targets[0] : undefined;
  }

  /** A finger cannot point, and may slip. So its first tap on a small piece only selects it. */
  function showsCardFirst(event: MouseEvent): boolean {
    const el = closest(event, ON_OFFER);
    const piece = el?.dataset.piece;
    if (!byTouch || !piece) return false;
    const hasCard = sumFor(view, piece) !== undefined;
    const waits = el.closest(".bw-small")
      ? hasCard || onlyMoveOf(piece)
      : hasCard && el.querySelector(".bw-abridged");
    if (!waits) return false;
    const isFirstTap = view.get("selection") !== piece;
    picker.reset();
    view.toggleSelection(piece);
    return isFirstTap;
  }

  function press(event: KeyboardEvent): boolean {
    byKeyboard = true;
    const key = keyName(event);
    const standsForClick = key === "enter" || key === " ";
    // A key that is held down must not make move after move.
    if (standsForClick && event.repeat) return true;
    if (placer.press(event)) return true;
    if (standsForClick && closest(event, ".bw-target")) return picker.click(event);
    if (key === "h" && view.choices && view.allows("hint")) {
      view.send("hint");
      return true;
    }
    if (key === "escape") {
      const cancel = cancelMove(view.choices);
      // One press lets go of one thing.
      if (cancel && !picker.inHand) play(cancel);
      else if (!picker.inHand) view.set({ selection: null });
      picker.reset();
      focus(root);
      view.paint();
      return true;
    }
    return false;
  }

  function focusOnDecision(): void {
    if (!isReady() || !byKeyboard || !(justMoved || picker.inHand)) return;
    justMoved = false;
    // A card that stays open keeps the focus, so that its move can be made again.
    if (view.get("selection") !== null && root.querySelector(".bw-actions :focus")) return;
    const needsButton = picker.alternatives.length > 0;
    const onTable = needsButton ? [] : findAll(root, NEXT_ON_TABLE);
    const offTable = findAll(root, ".bw-choices [data-play],.bw-palette:not([hidden]) input");
    const revising = picker.inHand && !needsButton ? findAll(root, ".bw-taking") : [];
    focus([...onTable, ...revising, ...offTable].at(0));
  }

  root.addEventListener("pointerdown", (event) => {
    byTouch = event.pointerType === "touch";
    byKeyboard = false;
  });
  root.addEventListener("click", click);

  return {
    picker,
    placer,
    press,
    guideFocus,
    tapped: () => (byTouch ? onlyMoveOf(view.get("selection")) : undefined),
    update() {
      picker.update();
      placer.update();
      actions.update();
    },
  };
}
