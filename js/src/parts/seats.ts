// A chip for each seat, with its name and score. Pressing one keeps that seat in view.
import { h, setAttribute, setClass } from "../dom/elements";
import { formatPoints, seatBadge } from "../dom/labels";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";

/** The kinds of seat that are not bots. */
const PEOPLE = ["human", "explorer"];

export function createSeatChip(view: View, seat: number): Part {
  const name = view.outline.names[seat];
  const kind = view.outline.seats[seat];
  const score = h("b.score");
  const note = h("small");
  const el = h(
    "button.chip",
    { title: `Keep ${name} in view`, onclick: togglePin },
    seatBadge(seat),
    h("span.who", {}, h("span", {}, name), note),
    score,
  );
  const positionChanged = changeDetector();

  function togglePin(): void {
    view.pinnedSeat = view.pinnedSeat === seat ? null : seat;
    view.paint();
  }

  function showPosition(): void {
    const { player, scores, ending } = view.frame;
    const wins = ending?.winners.includes(seat) ?? false;
    score.textContent = formatPoints(scores[seat]);
    if (wins) note.textContent = "★ wins";
    else if (seat === player) note.textContent = "▸ to move";
    else note.textContent = PEOPLE.includes(kind) ? "" : kind;
    setClass(el, "moving", wins || seat === player);
  }

  function update(): void {
    if (positionChanged(view.positionId)) showPosition();
    setClass(el, "focus", seat === view.seat);
    setAttribute(el, "aria-pressed", seat === view.pinnedSeat);
  }

  return { el, update };
}
