// The card that works the sum of the piece or the score that is pointed at or selected.
import { button, iconButton } from "../dom/buttons";
import { findAll, focus, h, pieceSelector, render, setAttribute, setClass } from "../dom/elements";
import { formatPoints, seatBadge, signedPoints } from "../dom/labels";
import { around, sharedArea } from "../geometry";
import { actionRow } from "../moves/actions";
import type { Term } from "../protocol";
import { derived, type Part } from "../state/changes";
import type { Sum } from "../state/frames";
import { pieceInQuestion, sumFor } from "../state/reasons";
import type { View } from "../state/view";

export function createCard(view: View, root: HTMLElement): Part {
  const el = h("div.card", { role: "note", "aria-label": "The reason for these points" });

  function fill({ piece, title, total, terms, notes }: Sum, isSelected: boolean): void {
    const seat = view.seatOfScore(piece);
    const hasSeats = new Set(terms.map((term) => term.seat)).size > 1;
    const close = iconButton("Clear the selection (Esc)", "close", () => {
      view.set({ selection: null });
    });
    render(
      el,
      h(
        "div.card-title",
        {},
        seat !== undefined && seatBadge(seat),
        h("b", { dir: "auto" }, title || nameOnTable(piece)),
        total !== null && h("b.card-total", {}, formatPoints(total)),
        isSelected && close,
      ),
      isSelected && actionRow(view, piece),
      ...terms.map((term) => termRow(term, hasSeats)),
      ...notes.map((note) => h("p", {}, note)),
      isSelected &&
        seat !== undefined &&
        terms.length > 0 &&
        button("Explain the score", () => view.explain({ seat, line: 0 })),
    );
  }

  function nameOnTable(piece: string): string {
    return root.querySelector(`${pieceSelector(piece)} > title`)?.textContent ?? piece;
  }

  /** The card stands at the far end of the table, unless it covers more of its piece there. */
  function place(piece: string): void {
    const pieces = findAll(root, `.bw-panel ${pieceSelector(piece)}`);
    setAttribute(el, "data-side", "far");
    if (pieces.length === 0) return;
    const rect = around(pieces.map((each) => each.getBoundingClientRect()));
    const covered = () => sharedArea(rect, el.getBoundingClientRect());
    const fromFar = covered();
    if (fromFar === 0) return;
    setAttribute(el, "data-side", "near");
    if (covered() >= fromFar) setAttribute(el, "data-side", "far");
  }

  /** The pointer may still be on a piece that has just been picked up. */
  const pieceOnShow = () => (root.querySelector(".bw-picked") ? undefined : pieceInQuestion(view));

  function show(): void {
    const piece = pieceOnShow();
    const sum = piece === undefined ? undefined : sumFor(view, piece);
    const isSelected = piece === view.get("selection");
    el.hidden = !sum;
    setClass(el, "selected", isSelected);
    setAttribute(el, "tabindex", isSelected ? 0 : null);
    if (sum) {
      const pressed = findAll(el, "[data-play]:focus").at(0)?.dataset.play;
      fill(sum, isSelected);
      focus(findAll(el, "[data-play]").find(({ dataset }) => dataset.play === pressed));
      place(sum.piece);
    } else {
      render(el);
    }
  }

  const update = derived(
    () => [pieceOnShow(), view.get("selection"), view.positionId, view.choices, view.layout],
    show,
  );
  return { el, update };
}

function termRow({ label, points, line, seat }: Term, showsSeat: boolean): HTMLElement {
  return h(
    "div.row",
    { "data-line": line || null },
    showsSeat && seat !== null && seatBadge(seat),
    h("span", {}, label),
    signedPoints(points),
  );
}
