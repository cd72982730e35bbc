// Says what just happened, in as many sentences as fit.
import { h, setChildren, setClass } from "../dom/elements";
import { changeDetector, type Part } from "../state/changes";
import { RESULT, sumFor } from "../state/reasons";
import type { View } from "../state/view";

/** Pixels of the board's width for each letter that fits, in large type and in small. */
const LARGE_LETTER = 8;
const SMALL_LETTER = 4;

export function createNarration(view: View): Part {
  const el = h("div.said", { role: "status" });
  const changed = changeDetector();

  /** The end of the last turn. Its last sentence is always there, and the log has the rest. */
  function lastTurnInWords(letters: number): string {
    const { first } = view.outline;
    const turn = view.route.slice(view.previousTurn + 1, view.at + 1);
    const sentences = turn.map((index) => view.frames.frame(index).sentence);
    while (sentences.length > 1 && sentences.join(" ").length > letters) sentences.shift();
    return sentences.join(" ") || (first > 0 ? `Step ${first}.` : "The table is set.");
  }

  function update(): void {
    const isAsking = view.choices !== null;
    const { width, zoom } = view.layout;
    if (!changed(view.route, view.at, view.covered, isAsking, width)) return;
    const { ending } = view.frame;
    const comment = view.outline.comments[view.route[view.at]];
    const reasons = (ending && sumFor(view, RESULT)?.notes) ?? [];
    const letters = width / zoom / (isAsking ? LARGE_LETTER : SMALL_LETTER);
    setChildren(
      el,
      ending && h("b", {}, `${ending.result} `),
      comment && h("span.comment", {}, comment),
      !view.covered && (reasons.join(" ") || lastTurnInWords(letters)),
    );
    setClass(el, "long", el.textContent.length > width / zoom / LARGE_LETTER);
  }

  return { el, update };
}
