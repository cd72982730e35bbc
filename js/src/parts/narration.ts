// Says what just happened, in as many sentences as fit.
import { iconButton } from "../dom/buttons";
import { type Content, h, render } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import type { Part } from "../state/changes";
import type { View } from "../state/view";
import { resultInWords, whyItEndedSo } from "./moments";

/** The sizes of type to try, in pixels, each with the lines of it that fit. */
const SIZES = [
  { pixels: 18, lines: 2 },
  { pixels: 15, lines: 2 },
  { pixels: 13, lines: 3 },
];
/** A figure's rail has little else in it. */
const IN_FIGURE = { pixels: 13, lines: 7 };
/** Above a prompt there is room for a few small lines. A low board has one fewer. */
const RECAP = { pixels: 12, lines: 3, linesInRail: 4, minBodyHeight: 480 };
/** A letter's width in ems, with something to spare for the ends of lines. */
const LETTER = 0.58;
/** What the buttons beside the words take, in pixels. */
const BUTTONS_WIDTH = { replay: 180, live: 330 };

/** On a phone that lies on its side, the words stand in a rail of this width. */
const RAIL_WIDTH = 196;

/** A move in which much happens may take this many times the room, before its words are cut. */
const OVERRUN = 1.5;
/** The letters that a seat's disc, the sign of the last round and the recap's button stand for. */
const LETTERS_OF = { disc: 4, lastRound: 14, more: 16 };

export interface Narration extends Part {
  /** All that has happened since the player's last turn. It opens over the table. */
  sheet: HTMLElement;
}

export function createNarration(view: View): Narration {
  const el = h("div.said", { role: "status" });
  const sheet = h("div.recap");
  /** The position at which the person asked for the sheet. */
  let openAt: string | undefined;

  const sentenceAt = (at: number) => view.frameAt(at).sentence;
  const moverAt = (at: number) => view.frameAt(at - 1).player ?? 0;
  const upTo = (first: number) => Array.from({ length: view.at + 1 - first }, (_, i) => first + i);

  function toggleSheet(): void {
    openAt = openAt === view.positionId ? undefined : view.positionId;
    view.paint();
  }

  /** The places since the player's last turn. Its last move is there, for what followed from it. */
  function sinceLastTurn(): number[] {
    if (!view.isSeated) return upTo(view.previousTurn + 1);
    const { player, turn } = view.frame;
    let at = view.at;
    while (at > 0 && moverAt(at) === player && view.frameAt(at - 1).turn === turn) at--;
    while (at > 0 && moverAt(at) !== player) at--;
    return upTo(Math.max(at, 1));
  }

  /** The sentences, with a disc wherever another seat takes over. */
  function bySeat(places: number[], limit = Infinity): HTMLElement[] {
    const starts = places.filter((at, index) => index === 0 || moverAt(at) !== moverAt(at - 1));
    return starts.map((start, index) => {
      const run = places.filter((at) => start <= at && at < (starts[index + 1] ?? Infinity));
      const words = cut(run.map(sentenceAt).join(" "), limit);
      return h("span.told", {}, seatBadge(moverAt(start)), h("span", {}, `${words} `));
    });
  }

  /** The last of these places whose sentences fit. There is always one. */
  function latest(places: number[], letters: number, perSeat = 0): number[] {
    let left = letters;
    const overflow = places.findLastIndex((at) => {
      const isLastOfSeat = at === view.at || moverAt(at) !== moverAt(at + 1);
      left -= sentenceAt(at).length + 1 + (isLastOfSeat ? perSeat : 0);
      return left < 0 && at < view.at;
    });
    return places.slice(overflow + 1);
  }

  function recap(letters: number): Content[] {
    const all = sinceLastTurn();
    const allFit = latest(all, letters, LETTERS_OF.disc).length === all.length;
    if (allFit && sentenceAt(view.at).length <= letters) return bySeat(all);
    const room = letters - LETTERS_OF.more;
    const more = h("button.more", { onclick: toggleSheet }, "Show all");
    return [more, ...bySeat(latest(all, room, LETTERS_OF.disc), room)];
  }

  function lastTurn(letters: number): Content[] {
    const words = latest(upTo(view.previousTurn + 1), letters).map(sentenceAt);
    return [cut(words.join(" "), OVERRUN * letters)];
  }

  function sizesToTry(isAsking: boolean): { pixels: number; letters: number }[] {
    const { width, bodyHeight, zoom, shape, isSmall } = view.layout;
    const isAlone = isAsking || isSmall;
    const space = shape === "sideways" ? RAIL_WIDTH : width / zoom;
    const room = space - (isAlone ? 20 : BUTTONS_WIDTH[view.hasEngine ? "live" : "replay"]);
    const isLow = isSmall || bodyHeight < RECAP.minBodyHeight;
    const lines = shape === "sideways" ? RECAP.linesInRail : RECAP.lines - Number(isLow);
    const usual = view.outline.small && shape === "sideways" ? [IN_FIGURE] : SIZES;
    const sizes = isAsking ? [{ ...RECAP, lines }] : usual;
    return sizes.map(({ pixels, lines }) => ({
      pixels,
      letters: (lines * room) / (LETTER * pixels),
    }));
  }

  function showSheet(): void {
    sheet.hidden = openAt !== view.positionId || !view.choices;
    const heading = h("b", {}, view.isSeated ? "Since your last turn" : "The last turn");
    const title = () => h("div.card-title", {}, heading, iconButton("Close", "close", toggleSheet));
    render(sheet, ...(sheet.hidden ? [] : [title(), ...bySeat(sinceLastTurn())]));
  }

  function update(): void {
    const { ending, last_round } = view.frame;
    const { first, comments } = view.outline;
    const isAsking = view.choices !== null;
    const comment = comments[view.route[view.at]];
    const result = ending && `${resultInWords(view, ending)} `;
    const why = ending && whyItEndedSo(view, ending);
    const sizes = sizesToTry(isAsking);
    const smallest = sizes[sizes.length - 1];
    const taken =
      `${result ?? ""}${comment ?? ""}`.length + (last_round ? LETTERS_OF.lastRound : 0);

    function news(letters: number): Content[] {
      if (view.covered) return [];
      if (view.at === 0 && !why) return [first > 0 ? `Step ${first}.` : "The table is set."];
      if (!why) return isAsking ? recap(letters) : lastTurn(letters);
      const last = sentenceAt(view.at);
      return [why, why.length + last.length < letters && ` ${last}`];
    }

    render(
      el,
      last_round && h("b.last-round", {}, "Last round"),
      result && h("b", {}, result),
      comment && h("span.comment", {}, comment),
      ...news(smallest.letters - taken),
    );
    const { pixels } = sizes.find(({ letters }) => el.textContent.length <= letters) ?? smallest;
    el.style.fontSize = `${pixels * view.layout.zoom}px`;
    showSheet();
  }

  return { el, sheet, update };
}

/** The first sentences that fit in so many letters. */
function cut(words: string, letters: number): string {
  const end = words.length > letters ? words.lastIndexOf(". ", letters) : -1;
  return end < 0 ? words : `${words.slice(0, end + 1)} …`;
}
