// Where the points of the seat in focus came from.
import { button } from "../dom/buttons";
import { h, scrollToRow, setChildren, setClass } from "../dom/elements";
import { formatPoints, seatBadge, signedPoints } from "../dom/labels";
import type { Line } from "../protocol";
import { changeDetector, type Part } from "../state/changes";
import type { ShownLine, View } from "../state/view";

export function createLedger(view: View): Part {
  // Each seat keeps its list, since laying a long one out again would slow every turn.
  const lists = view.outline.names.map(() => h("div.list"));
  const total = h("div.total");
  const explain = button("Explain the score", () => view.explain({ seat: view.seat, line: 0 }));
  const el = h("div.sheet.ledger", {}, ...lists, total, explain);
  /** What each row shows, so that a row that is still right can stay. */
  const contents = new WeakMap<Element, string>();
  const linesChanged = changeDetector();
  const pieceChanged = changeDetector();

  function createRow({ id, label, source, points, pieces }: Line, index: number): HTMLElement {
    const onclick = () => {
      if (view.explaining) view.explain({ seat: view.seat, line: index });
      else view.toggleSelection(pieces.at(0));
    };
    // Tab stops at the first row only. The arrow keys reach the others.
    return h(
      "button.row",
      { "data-line": id, title: source, tabindex: index === 0 ? 0 : -1, onclick },
      h("span", {}, label),
      signedPoints(points),
    );
  }

  function showLines(list: HTMLElement, lines: ShownLine[]): void {
    const oldRows = [...list.children];
    for (const [index, line] of lines.entries()) {
      const content = [line.id, line.label, line.points].join();
      const old = oldRows.at(index);
      const row = old && contents.get(old) === content ? old : createRow(line, index);
      contents.set(row, content);
      setClass(row, "fresh", line.isNew);
      if (!old) list.append(row);
      else if (row !== old) old.replaceWith(row);
    }
    for (const row of oldRows.slice(lines.length)) row.remove();
  }

  function update(): void {
    if (el.hidden) return;
    const { seat, pointed, explaining } = view;
    const lines = view.ledgers[seat];
    const list = lists[seat];
    // At other times the same button stands where the prompt is now.
    explain.hidden = !view.choices || lines.length === 0;
    if (linesChanged(lines, seat)) {
      showLines(list, lines);
      for (const each of lists) setClass(each, "away", each !== list);
      setChildren(
        total,
        seatBadge(seat),
        h("span", { dir: "auto" }, view.outline.names[seat]),
        h("b", {}, formatPoints(view.frame.scores[seat])),
      );
    }
    // The list must not scroll away under a pointer that is on it.
    const { piece } = pointed;
    if (pieceChanged(piece, lines, seat, explaining) && (piece || explaining || !pointed.line)) {
      const index =
        explaining?.line ??
        lines.findLastIndex((line) => (piece ? line.pieces.includes(piece) : line.isNew));
      // Measuring waits for the paint, so that one step lays the page out once.
      requestAnimationFrame(() => scrollToRow(list, list.children[index]));
    }
  }

  return { el, update };
}
