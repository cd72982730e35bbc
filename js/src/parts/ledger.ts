// Where the points of the seat in focus came from.
import { button } from "../dom/buttons";
import { h, render, scrollToRow, setClass } from "../dom/elements";
import { formatPoints, seatBadge, signedPoints } from "../dom/labels";
import type { Line } from "../protocol";
import { derived, type Part } from "../state/changes";
import type { ShownLine, View } from "../state/view";

export function createLedger(view: View): Part {
  // Each seat keeps its list, since laying a long one out again would slow every turn.
  const lists = view.outline.names.map(() => h("div.list"));
  const total = h("div.total");
  const explain = button("Explain the score", () => view.explain({ seat: view.seat, line: 0 }));
  const el = h("div.sheet.ledger", {}, ...lists, total, explain);
  /** What each row shows, so that a row that is still right can stay. */
  const contents = new WeakMap<Element, string>();
  const showLedger = derived(() => [view.seat, view.ledgers], showSeat);
  const followPointer = derived(
    // Beneath the table the list may have had no height, so opening its tab scrolls it again.
    () => [view.pointed.piece, view.explaining?.line, view.seat, view.ledgers, view.tab],
    scrollToLine,
  );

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

  function showSeat(): void {
    const { seat, ledgers } = view;
    showLines(lists[seat], ledgers[seat]);
    for (const list of lists) setClass(list, "away", list !== lists[seat]);
    render(
      total,
      seatBadge(seat),
      h("span", { dir: "auto" }, view.nameOf(seat)),
      h("b", {}, formatPoints(view.frame.scores[seat])),
    );
  }

  function scrollToLine(): void {
    const [piece, explained] = [view.pointed.piece, view.explaining?.line];
    // The list must not scroll away under a pointer that is on it.
    if (view.pointed.line && !piece && explained === undefined) return;
    const [list, lines] = [lists[view.seat], view.ledgers[view.seat]];
    const index =
      explained ??
      lines.findLastIndex((line) => (piece ? line.pieces.includes(piece) : line.isNew));
    // Measuring waits for the paint, so that one step lays the page out once.
    requestAnimationFrame(() => scrollToRow(list, list.children[index]));
  }

  function update(): void {
    if (el.hidden) return;
    // At other times the same button stands where the prompt is now.
    explain.hidden = !view.choices || view.ledgers[view.seat].length === 0;
    showLedger();
    followPointer();
  }

  return { el, update };
}
