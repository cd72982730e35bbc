// Walks through a score one line at a time, with a running total.
import { button, iconButton } from "../dom/buttons";
import { focus, h, render } from "../dom/elements";
import { formatPoints, seatBadge, signedPoints } from "../dom/labels";
import { derived, type Part } from "../state/changes";
import { firstLineToExplain, total } from "../state/reasons";
import type { View } from "../state/view";

export interface Explainer extends Part {
  /** The button that begins the walk. */
  opener: HTMLElement;
  begin(): void;
  /** Begin, or go to the next line. After the last, stop. */
  next(): void;
  previous(): void;
  stop(): void;
}

export function createExplainer(view: View, root: HTMLElement): Explainer {
  const sentence = h("div.explained", { role: "status" });
  const runningTotal = h("div.running-total");
  /** The seat that the walk began with. */
  const firstSeat = derived(
    () => [view.explaining !== null],
    () => view.seat,
  );

  /** A final scoring goes round the table. */
  function seatsToCome(after: number): number[] {
    const count = view.ledgers.length;
    const left = view.frame.ending ? (firstSeat() - after - 1 + count) % count : 0;
    const seats = Array.from({ length: left }, (_, index) => (after + 1 + index) % count);
    return seats.filter((seat) => view.ledgers[seat].length > 0);
  }

  function next(): void {
    const { explaining } = view;
    if (explaining && explaining.line + 1 < view.ledgers[explaining.seat].length) {
      view.explain({ seat: explaining.seat, line: explaining.line + 1 });
      return;
    }
    const hasLines = !explaining && view.ledgers[view.seat].length > 0;
    const seat = hasLines ? view.seat : seatsToCome(explaining?.seat ?? view.seat).at(0);
    view.explain(seat === undefined ? null : { seat, line: firstLineToExplain(view, seat) });
  }

  function begin(): void {
    focus(root);
    next();
  }

  function previous(): void {
    if (!view.explaining) return;
    const { seat, line } = view.explaining;
    const seatBefore = [firstSeat(), ...seatsToCome(firstSeat())].find(
      (each) => seatsToCome(each)[0] === seat,
    );
    if (line > 0 || seatBefore === undefined) view.explain({ seat, line: Math.max(0, line - 1) });
    else view.explain({ seat: seatBefore, line: view.ledgers[seatBefore].length - 1 });
  }

  const stop = () => view.explain(null);
  const opener = button("Explain the score", begin);
  const el = h(
    "div.explainer",
    {},
    sentence,
    runningTotal,
    h(
      "div.tools",
      {},
      iconButton("Previous line (←)", "previousMove", previous),
      h("button.button.primary", { onclick: next, title: "Next line (Space)" }, "Next"),
      iconButton("Stop explaining (Esc)", "close", stop),
    ),
  );

  function update(): void {
    const { explaining, ledgers } = view;
    el.hidden = !explaining;
    opener.hidden = view.covered || view.choices !== null || view.catchingUp;
    opener.disabled = ledgers[view.seat].length === 0;
    firstSeat();
    if (!explaining) return;
    const lines = ledgers[explaining.seat];
    const start = firstLineToExplain(view, explaining.seat);
    const { label, points } = lines[explaining.line];
    render(sentence, seatBadge(explaining.seat), h("span", {}, label), signedPoints(points));
    const isFinal = 0 < start && start <= explaining.line;
    const before = formatPoints(total(lines.slice(0, start)));
    render(
      runningTotal,
      h(
        "small",
        {},
        isFinal ? `Final scoring, from ${before}` : `${explaining.line + 1} of ${lines.length}`,
      ),
      h("b", {}, `= ${formatPoints(total(lines.slice(0, explaining.line + 1)))}`),
    );
  }

  return { el, opener, begin, next, previous, stop, update };
}
