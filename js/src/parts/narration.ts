// Says what just happened.
import { h, setChildren } from "../dom/elements";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";

/** Only the end of a long turn fits. */
const MAX_SENTENCES = 3;

export function createNarration(view: View): Part {
  const el = h("div.said", { role: "status", tabindex: 0 });
  const changed = changeDetector();

  function lastTurnInWords(): string {
    const { first } = view.outline;
    const turn = view.route.slice(view.previousTurn + 1, view.at + 1);
    const sentences = turn.slice(-MAX_SENTENCES).map((index) => view.frames.frame(index).sentence);
    return sentences.join(" ") || (first > 0 ? `Step ${first}.` : "The table is set.");
  }

  function update(): void {
    if (!changed(view.route, view.at, view.covered)) return;
    const { ending } = view.frame;
    const comment = view.outline.comments[view.route[view.at]];
    setChildren(
      el,
      ending && h("b", {}, `${ending.result} `),
      comment && h("span.comment", {}, comment),
      !view.covered && lastTurnInWords(),
    );
  }

  return { el, update };
}
