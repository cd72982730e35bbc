// Pointing at a piece highlights its lines in the ledger and the overlay, and the other way round.
import { closest, findAll, setClass } from "../dom/elements";
import { changeDetector, type Part } from "../state/changes";
import { pieceInQuestion, whatIsLit } from "../state/reasons";
import type { View } from "../state/view";

export function createHighlights(view: View, root: HTMLElement): Pick<Part, "update"> {
  const changed = changeDetector();

  function point(event: Event): void {
    // A finger does not point, and a piece in hand is not a question about what lies beneath.
    const isPointing = !(event instanceof PointerEvent) || event.pointerType !== "touch";
    const isBusy = closest(event, ".bw-placing") ?? root.querySelector(".bw-picked");
    const piece = isPointing && !isBusy ? closest(event, "[data-piece]")?.dataset.piece : undefined;
    const line = isPointing ? closest(event, ".bw-row[data-line]")?.dataset.line : undefined;
    if (piece === view.pointed.piece && line === view.pointed.line) return;
    view.pointed = { piece, line };
    view.paint();
  }

  function update(): void {
    const { panels, seat, covered, pointed, explaining, layout, tab } = view;
    const [overlay, selection] = [view.get("overlay"), view.get("selection")];
    const onShow = [panels, seat, view.pinnedSeat, covered, layout, tab];
    const asked = [pieceInQuestion(view), selection, pointed.line, explaining, overlay];
    if (!changed(...onShow, ...asked)) return;

    const lit = whatIsLit(view);
    const fresh = view.ledgers.flat().filter((line) => line.isNew);
    const newIds = new Set(fresh.map((line) => line.id));
    for (const el of findAll(root, "[data-line]:is(.bw-panel *, .bw-row)")) {
      const id = el.getAttribute("data-line") ?? "";
      const isOn = overlay === "all" || (overlay === "last" && newIds.has(id));
      setClass(el, "lit", lit.lines.has(id));
      // While some marks are lit, the others would only be in the way.
      setClass(el, "on", isOn && lit.lines.size === 0);
    }
    // With nothing to light, it is enough to visit what is lit.
    for (const el of findAll(root, lit.pieces.size > 0 ? "[data-piece]" : "[data-piece].bw-lit")) {
      const { piece = "" } = el.dataset;
      setClass(el, "lit", lit.pieces.has(piece));
      setClass(el, "selected", piece === selection);
    }
  }

  for (const name of ["pointerover", "pointerleave", "focusin"]) root.addEventListener(name, point);
  return { update };
}
