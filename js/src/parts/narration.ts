// Says what just happened, in as many sentences as fit.
import { h, render } from "../dom/elements";
import type { Part } from "../state/changes";
import { RESULT, sumFor } from "../state/reasons";
import type { View } from "../state/view";

/** The sizes of type to try, in pixels, each with the lines of it that fit. */
const SIZES = [
  { pixels: 18, lines: 2 },
  { pixels: 15, lines: 2 },
  { pixels: 13, lines: 3 },
];
/** Above a prompt there is room for one small line. */
const WHILE_ASKING = [{ pixels: 12, lines: 1 }];
/** A letter's width in ems, with something to spare for the ends of lines. */
const LETTER = 0.58;
/** What the buttons beside the words take, in pixels. */
const BUTTONS_WIDTH = { replay: 180, live: 330 };

/** A move in which much happens may take this many times the room, before its words are cut. */
const OVERRUN = { asking: 3.4, watching: 1.5 };

export function createNarration(view: View): Part {
  const el = h("div.said", { role: "status" });

  /** The end of the last turn. Its last move is always there, and the log has the rest. */
  function lastTurnInWords(letters: number): string {
    const { first } = view.outline;
    const turn = view.route.slice(view.previousTurn + 1, view.at + 1);
    const sentences = turn.map((index) => view.frames.frame(index).sentence);
    while (sentences.length > 1 && sentences.join(" ").length > letters) sentences.shift();
    return sentences.join(" ") || (first > 0 ? `Step ${first}.` : "The table is set.");
  }

  function update(): void {
    const isAsking = view.choices !== null;
    const { width, zoom, shape } = view.layout;
    const { ending } = view.frame;
    const comment = view.outline.comments[view.route[view.at]];
    const reasons = (ending && sumFor(view, RESULT)?.notes) ?? [];
    const isAlone = isAsking || shape === "phone";
    const room = width / zoom - (isAlone ? 20 : BUTTONS_WIDTH[view.hasEngine ? "live" : "replay"]);
    const sizes = (isAsking ? WHILE_ASKING : SIZES).map(({ pixels, lines }) => ({
      pixels,
      letters: (lines * room) / (LETTER * pixels),
    }));
    const smallest = sizes[sizes.length - 1];
    const lettersLeft = smallest.letters - `${ending?.result ?? ""}${comment ?? ""}`.length;
    const most = smallest.letters * OVERRUN[isAsking ? "asking" : "watching"];
    render(
      el,
      ending && h("b", {}, `${ending.result} `),
      comment && h("span.comment", {}, comment),
      !view.covered && (reasons.join(" ") || cut(lastTurnInWords(lettersLeft), most)),
    );
    const { pixels } = sizes.find(({ letters }) => el.textContent.length <= letters) ?? smallest;
    el.style.fontSize = `${pixels * zoom}px`;
  }

  return { el, update };
}

/** The first sentences that fit in so many letters. */
function cut(words: string, letters: number): string {
  const end = words.length > letters ? words.lastIndexOf(". ", letters) : -1;
  return end < 0 ? words : `${words.slice(0, end + 1)} …`;
}
