// The moments that a player must not miss: the last round begins, and the game ends.
import { button } from "../dom/buttons";
import { focus, h, render, setClass } from "../dom/elements";
import { formatPoints, seatBadge } from "../dom/labels";
import type { Ending, Line } from "../protocol";
import { derived, type Part } from "../state/changes";
import { RESULT, sumFor, total } from "../state/reasons";
import type { View } from "../state/view";
import type { Explainer } from "./explainer";

export function createMoments(view: View, root: HTMLElement, explainer: Explainer): Part {
  const el = h("div.moment");
  /** The ending that the person has put away, to see the table. */
  let seenEnding: string | undefined;
  /** Whether the last round began while the person watched. The banner then fades by itself. */
  const announces = derived(
    () => [view.frame.last_round],
    () => view.frame.last_round === true && (view.isSeated || view.steppedFrom !== null),
  );

  function putAway(): void {
    seenEnding = view.positionId;
    focus(root);
    view.paint();
  }

  function resultPanel(ending: Ending): HTMLElement {
    const { scores } = view.frame;
    const wins = (seat: number) => Number(ending.winners.includes(seat));
    // In some games the lowest score wins.
    const sign = ending.winners.some((seat) => scores[seat] < Math.max(...scores)) ? -1 : 1;
    const ranked = [...scores.keys()].sort(
      (a, b) => wins(b) - wins(a) || sign * (scores[b] - scores[a]),
    );
    const rows = ranked.map((seat) =>
      h(
        wins(seat) ? "div.standing.winner" : "div.standing",
        {},
        seatBadge(seat),
        h("span", { dir: "auto" }, view.nameOf(seat), wins(seat) > 0 && " ★"),
        h("b", {}, formatPoints(scores[seat])),
      ),
    );
    const canExplain = view.ledgers.some((lines) => lines.length > 1);
    return h(
      "div.result",
      { role: "group", "aria-label": "The result" },
      h("b", {}, resultInWords(view, ending)),
      h("div.standings", {}, ...rows),
      h("p", {}, whyItEndedSo(view, ending)),
      h(
        "div.tools",
        {},
        button("See the table", putAway),
        canExplain && h("button.button.primary", { onclick: explainer.begin }, "Explain"),
      ),
    );
  }

  function update(): void {
    const { ending } = view.frame;
    if (view.explaining || view.pinnedSeat !== null || view.get("selection") !== null) {
      seenEnding = view.positionId;
    }
    const showsResult = view.hasEngine && view.isSeated && !view.coaching && !view.covered;
    const result = ending && showsResult && seenEnding !== view.positionId && resultPanel(ending);
    // The narration tells a screen reader the same.
    const banner = announces() && h("b.herald", { "aria-hidden": true }, "Last round");
    render(el, result || banner);
    setClass(el, "ended", Boolean(result));
  }

  root.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && el.matches(".bw-ended")) putAway();
  });
  // Whoever goes on to the tabs or the tools has read the result.
  root.addEventListener("click", ({ target }) => {
    const isElsewhere = target instanceof Element && target.closest(".bw-tabs, .bw-body");
    if (el.matches(".bw-ended") && isElsewhere && !target.closest(".bw-result")) putAway();
  });
  return { el, update };
}

export function resultInWords({ you, ledgers }: View, { result, winners }: Ending): string {
  const winsAlone = ledgers.length > 1 && winners.length === 1 && winners[0] === you;
  return winsAlone ? "You win!" : result;
}

/** The game's own words, or else the winner's lead and the kind of points that gave most of it. */
export function whyItEndedSo(view: View, { winners }: Ending): string {
  const { ledgers, frame } = view;
  const own = sumFor(view, RESULT)?.notes.join(" ");
  if (own || winners.length !== 1 || ledgers.every((lines) => lines.length < 2)) return own ?? "";
  const [winner] = winners;
  const lead = (seat: number) => frame.scores[winner] - frame.scores[seat];
  const rivals = [...ledgers.keys()].filter((seat) => seat !== winner);
  const [second] = rivals.sort((a, b) => Math.abs(lead(a)) - Math.abs(lead(b)));
  const sign = Math.sign(lead(second));
  // If the scores did not decide it, they explain nothing.
  if (!sign || rivals.some((seat) => Math.sign(lead(seat)) !== sign)) return "";

  const points = (lines: Line[], source: string) => total(lines.filter((l) => l.source === source));
  const sources = new Set([...ledgers[winner], ...ledgers[second]].map(({ source }) => source));
  const gaps = [...sources].map((source) => {
    const [won, lost] = [points(ledgers[winner], source), points(ledgers[second], source)];
    return { words: `“${source}”: ${formatPoints(won)} to ${formatPoints(lost)}`, by: won - lost };
  });
  const [widest] = gaps.sort((a, b) => sign * (b.by - a.by));
  const margin = Math.abs(lead(second));
  const over = second === view.you ? "you" : view.outline.names[second];
  const summary = `The lead over ${over} is ${formatPoints(margin)} point${margin === 1 ? "" : "s"}.`;
  return gaps.length > 1 ? `${summary} The widest gap is in ${widest.words}.` : summary;
}
