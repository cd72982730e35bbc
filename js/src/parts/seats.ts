// A chip for each seat. Its name keeps that seat in view, and its score shows the reason.
import { h, render, setAttribute, setClass } from "../dom/elements";
import { formatPoints, seatBadge } from "../dom/labels";
import type { Part } from "../state/changes";
import { scoreId, type View } from "../state/view";

/** The kinds of seat that are not bots. */
const PEOPLE = ["human", "explorer"];

export function createSeatChip(view: View, seat: number): Part {
  const name = view.outline.names[seat];
  const kind = view.outline.seats[seat];
  const note = h("small");
  const owner = h(
    "button.owner",
    {
      title: `Keep ${name} in view`,
      onclick: () => view.pin(view.pinnedSeat === seat ? null : seat),
    },
    seatBadge(seat),
    h("span.who", {}, h("span", { dir: "auto" }, name), note),
  );
  const score = h("button.score", {
    "data-piece": scoreId(seat),
    onclick: () => view.toggleSelection(scoreId(seat)),
  });
  const el = h("div.chip", {}, owner, score);

  function update(): void {
    const { player, scores, ending } = view.frame;
    const wins = ending?.winners.includes(seat) ?? false;
    render(score, formatPoints(scores[seat]));
    setAttribute(score, "aria-label", `${name} has ${score.textContent}. Show why.`);
    if (wins) render(note, "★", h("span", {}, " wins"));
    else if (seat === player) render(note, "▶", h("span", {}, " to move"));
    else render(note, !PEOPLE.includes(kind) && kind.replace(/\(.*/, ""));
    setClass(el, "moving", wins || seat === player);
    setClass(el, "focus", seat === view.seat);
    setClass(el, "pinned", seat === view.pinnedSeat);
    setAttribute(owner, "aria-pressed", seat === view.pinnedSeat);
  }

  return { el, update };
}
