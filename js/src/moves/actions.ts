// Moves that are buttons on a piece's card. A click on the piece only selects it.
import { closest, findAll, focus, h, setAttribute, setClass } from "../dom/elements";
import { DRAG_THRESHOLD, pixelsBetween } from "../dom/pointer";
import type { Target } from "../protocol";
import type { Part } from "../state/changes";
import { sumFor } from "../state/reasons";
import type { View } from "../state/view";
import { moveButton } from "./palette";

function actionsOf({ choices }: View, piece: string | undefined): Target[] {
  return choices?.targets.filter(({ card }) => card === piece) ?? [];
}

/** The row of buttons for a selected piece's card, if it has any moves. */
export function actionRow(view: View, piece: string): HTMLElement | null {
  const buttons = actionsOf(view, piece).map((target) => moveButton(target, "button.button"));
  return buttons.length > 0 ? h("div.actions", {}, ...buttons) : null;
}

interface Hands {
  play(move: string): void;
  /** A lifted piece is let go of here. */
  drop(event: PointerEvent): void;
}

/** Lets the keyboard reach the pieces that have actions, and a mouse drag them. */
export function createActions(view: View, root: HTMLElement, hands: Hands): Pick<Part, "update"> {
  let drag: { start: PointerEvent; move: string; isLifted: boolean } | null = null;
  let justDropped = false;

  function endDrag(event: PointerEvent): void {
    justDropped = drag?.isLifted ?? false;
    drag = null;
    if (justDropped) hands.drop(event);
  }

  function click(event: MouseEvent): void {
    if (justDropped && event.detail > 0) event.stopImmediatePropagation();
    justDropped = false;
  }

  root.addEventListener("pointerdown", (event) => {
    // A finger on a piece pans the table.
    const isMouse = event.pointerType !== "touch" && event.button === 0;
    const piece = isMouse ? closest(event, ".bw-editable")?.dataset.piece : undefined;
    const lift = actionsOf(view, piece).find((target) => target.lifts);
    drag = lift ? { start: event, move: lift.move, isLifted: false } : null;
    justDropped = false;
  });
  root.addEventListener("pointermove", (event) => {
    // The button may have been released outside the board.
    if (!event.buttons) drag = null;
    if (!drag || drag.isLifted || pixelsBetween(event, drag.start) <= DRAG_THRESHOLD) return;
    drag.isLifted = true;
    view.set({ selection: null });
    hands.play(drag.move);
  });
  root.addEventListener("pointerup", endDrag);
  root.addEventListener("click", click);
  root.addEventListener("keydown", (event) => {
    const piece = closest(event, ".bw-editable")?.dataset.piece;
    if (!piece || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    view.set({ selection: piece });
    focus(findAll(root, ".bw-actions button").at(0));
  });

  function update(): void {
    const cards = new Set(view.choices?.targets.map(({ card }) => card).filter(Boolean));
    if (cards.size === 0 && !root.querySelector(".bw-editable")) return;
    for (const el of findAll(root, ".bw-panel [data-piece]")) {
      const { piece = "" } = el.dataset;
      const isEditable = cards.has(piece);
      setClass(el, "editable", isEditable);
      // Its text names it, but a piece that is small on the screen may show none.
      setAttribute(el, "title", isEditable ? (sumFor(view, piece)?.title ?? piece) : null);
      if (!isEditable) continue;
      setAttribute(el, "role", "button");
      setAttribute(el, "tabindex", 0);
    }
  }

  return { update };
}
