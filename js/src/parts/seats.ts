// A chip for each seat. Its name keeps that seat in view, and its score shows the reason.
import { type Content, h, render, setAttribute, setClass } from "../dom/elements";
import { formatPoints, seatBadge } from "../dom/labels";
import type { Part } from "../state/changes";
import { frameBefore } from "../state/dials";
import { scoreId, type View } from "../state/view";

/** The kinds of seat that are not bots. */
const PEOPLE = ["human", "explorer"];

export function createSeatChip(view: View, seat: number): Part {
  const name = view.outline.names[seat];
  const kind = view.outline.seats[seat];
  const who = h("span.who");
  const owner = h(
    "button.owner",
    {
      title: `Keep ${name} in view`,
      onclick: () => view.pin(view.pinnedSeat === seat ? null : seat),
    },
    seatBadge(seat),
    who,
  );
  const score = h("button.score", {
    "data-piece": scoreId(seat),
    onclick: () => view.toggleSelection(scoreId(seat)),
  });
  const el = h("div.chip", {}, owner, score);

  /** What the seat is doing, or else who it is. */
  function note(wins: boolean): Content[] {
    const isYou = seat === view.you;
    if (wins) return ["★", h("span", {}, isYou ? " win" : " wins")];
    if (seat === view.frame.player) return ["▶", h("span", {}, isYou ? " your turn" : " to move")];
    if (seat === view.pinnedSeat) return ["in view"];
    return [isYou ? name : !PEOPLE.includes(kind) && kind.replace(/\(.*/, "")];
  }

  function update(): void {
    const { player, scores, ending } = view.frame;
    const wins = ending?.winners.includes(seat) ?? false;
    render(who, h("span", { dir: "auto" }, view.nameOf(seat)), h("small", {}, ...note(wins)));
    const [now, before] = [scores, frameBefore(view)?.scores ?? scores].map((each) =>
      formatPoints(each[seat]),
    );
    const isChanged = before !== now;
    render(score, isChanged && h("s", {}, before), isChanged ? ` ${now}` : now);
    const points = isChanged ? `${before} → ${now}` : now;
    setAttribute(score, "aria-label", `${name} has ${points}. Show why.`);
    setClass(el, "moving", wins || seat === player);
    setClass(el, "focus", seat === view.seat);
    setClass(el, "pinned", seat === view.pinnedSeat);
    setAttribute(owner, "aria-pressed", seat === view.pinnedSeat);
  }

  return { el, update };
}
