// Pointing at a piece highlights its lines in the ledger and the overlay, and the other way round.
import { closest, findAll, setClass } from "../dom/elements";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";

export function createHighlights(view: View, root: HTMLElement): Pick<Part, "update"> {
  const changed = changeDetector();

  function point(event: Event): void {
    const placing = view.choices?.placing;
    const piece = placing ? undefined : closest(event, "[data-piece]")?.dataset.piece;
    const line = closest(event, ".bw-row[data-line]")?.dataset.line;
    if (piece === view.pointed.piece && line === view.pointed.line) return;
    view.pointed = { piece, line };
    view.paint();
  }

  function update(): void {
    const { pointed } = view;
    const piece = pointed.line ? undefined : (pointed.piece ?? view.get("selection"));
    const overlay = view.get("overlay");
    if (!changed(view.panels, view.seat, view.covered, piece, pointed.line, overlay)) return;

    const lines = view.ledgers.flat();
    const litLines = lines.filter(
      (line) => line.id === pointed.line || (piece && line.pieces.includes(piece)),
    );
    const litIds = new Set(litLines.map((line) => line.id));
    const newIds = new Set(lines.filter((line) => line.isNew).map((line) => line.id));
    for (const el of findAll(root, "[data-line]")) {
      const id = el.getAttribute("data-line") ?? "";
      setClass(el, "lit", litIds.has(id));
      setClass(el, "on", overlay === "all" || (overlay === "last" && newIds.has(id)));
    }

    const litPieces = new Set([piece, ...litLines.flatMap((line) => line.pieces)]);
    // With nothing to light, it is enough to visit what is lit.
    for (const el of findAll(root, piece || litIds.size > 0 ? "[data-piece]" : ".bw-lit")) {
      setClass(el, "lit", litPieces.has(el.dataset.piece ?? ""));
    }
    setClass(root, "lighting", litIds.size > 0);
  }

  for (const name of ["pointerover", "pointerleave", "focusin"]) root.addEventListener(name, point);
  return { update };
}
