// After a game: the result, a rating with a comment, and playing again.
import { type Content, h, setChildren } from "../dom/elements";
import { randomId } from "../numbers";
import { Timer } from "../state/timer";
import {
  MAX_COMMENT_LENGTH,
  MAX_RATING,
  type Rating,
  type Send,
  type TableNews,
  type You,
} from "./messages";
import { action, awaitedSeats, lacksPlayer, nameOf, Stored, seatList } from "./pieces";

/** A rating is sent after this pause in the typing, and again until the hall has answered. */
const PAUSE_MS = 1000;
const REPEAT_MS = 4000;

type Draft = Rating & { id: string; game: number };

/** The ratings that the hall has not saved yet. They outlive a lost connection and a reload. */
export class Drafts {
  readonly #stored: Stored<Draft[]>;
  readonly #send: Send;
  readonly #timer = new Timer();

  constructor(token: string, send: Send) {
    this.#stored = new Stored("localStorage", `${token} ratings`);
    this.#send = send;
    // A phone that is put away may never open this page again.
    document.addEventListener("visibilitychange", () => this.send());
  }

  get #all(): Draft[] {
    return this.#stored.get() ?? [];
  }

  of(game: number): Draft | undefined {
    return this.#all.find((draft) => draft.game === game);
  }

  keep(game: number, rating: Rating): void {
    const others = this.#all.filter((draft) => draft.game !== game);
    this.#stored.set([...others, { ...rating, game, id: randomId() }]);
    this.#timer.start(PAUSE_MS, () => this.send());
  }

  send(): void {
    for (const draft of this.#all) this.#send({ kind: "rate", ...draft });
    if (this.#all.length) this.#timer.start(REPEAT_MS, () => this.send());
  }

  forget(id: string): void {
    const left = this.#all.filter((draft) => draft.id !== id);
    this.#stored.set(left.length ? left : null);
  }
}

export interface RatingSheet {
  el: HTMLDialogElement;
  /** The number of its game at the table. */
  game: number;
  /** Whether the player has asked for the next game. */
  isDone: boolean;
  update(table: TableNews, you: You): void;
}

/** Make a new one for each game. */
export function createRatingSheet(
  send: Send,
  drafts: Drafts,
  game: number,
  saved: Rating | null,
): RatingSheet {
  const rated = drafts.of(game) ?? saved;
  const group = randomId();
  const stars = Array.from({ length: MAX_RATING }, (_, index) =>
    h("input", { type: "radio", name: group, checked: rated?.rating === index + 1 ? "" : null }),
  );
  const comment = h("textarea.hall-input", { rows: 3, maxlength: MAX_COMMENT_LENGTH, dir: "auto" });
  comment.value = rated?.comment ?? "";
  const heading = h("h1", { tabindex: -1, autofocus: "" });
  const result = h("div");
  const note = h("p", { role: "status" });
  const again = action("Play again", playAgain, true);
  const sending = action("Send", () => drafts.send());
  const typing = { oninput: keep, onchange: () => drafts.send() };
  /** What the sheet says besides whether the rating is saved. */
  let waitingFor: Content[] = [];
  let isRated = Boolean(rated);
  const el = h(
    "dialog.hall-card",
    { "aria-label": "The game is over" },
    heading,
    result,
    h(
      "fieldset.hall-stars",
      typing,
      h("legend", {}, `How was it? 1 is poor, and ${MAX_RATING} is great.`),
      ...stars.map((star, index) => h("label", {}, star, h("span", {}, String(index + 1)))),
    ),
    h("label", typing, "What would you change?", comment),
    note,
    h(
      "div.hall-buttons",
      {},
      action("See the board", () => el.close()),
      sending,
      again,
    ),
  );

  function keep(): void {
    const rating = stars.findIndex((star) => star.checked) + 1 || null;
    drafts.keep(game, { rating, comment: comment.value });
    isRated = Boolean(rating || comment.value);
    showNote();
  }

  function playAgain(): void {
    drafts.send();
    send({ kind: "again", game });
    sheet.isDone = true;
  }

  function showNote(): void {
    const state = drafts.of(game) ? "Saving… " : isRated && "Saved. Thank you! ";
    setChildren(note, state, ...waitingFor);
  }

  function update(table: TableNews, you: You): void {
    const own = table.seats[you.seat];
    const isPast = table.game !== game;
    const isWaiting = own.wants_again && !isPast;
    const awaited = awaitedSeats(table).map((seat) => nameOf(table, seat));
    if (!isPast) {
      heading.textContent = own.wins && table.seats.length > 1 ? "You win!" : "The game is over";
      setChildren(result, ...seatList(table));
    }
    for (const control of [...stars, comment, sending, again]) control.disabled = isWaiting;
    again.hidden = isPast;
    sheet.isDone ||= isWaiting;
    waitingFor = [
      isPast && "The next game has begun.",
      isWaiting && `Waiting for ${awaited.join(", ")}. `,
      isWaiting && lacksPlayer(table) && "If someone has left, tell your teacher.",
    ];
    showNote();
  }

  const sheet = { el, game, isDone: false, update };
  return sheet;
}
