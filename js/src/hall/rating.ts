// After a game: the result, a rating with a comment, and playing again.
import { h, setChildren } from "../dom/elements";
import { randomId } from "../numbers";
import {
  MAX_COMMENT_LENGTH,
  MAX_RATING,
  type Rating,
  type Send,
  type TableNews,
  type You,
} from "./messages";
import { action, awaitedSeats, lacksPlayer, nameOf, seatList } from "./pieces";

export interface RatingSheet {
  el: HTMLDialogElement;
  /** The number of its game at the table. */
  game: number;
  update(table: TableNews, you: You): void;
}

/** Make a new one for each game. */
export function createRatingSheet(send: Send, game: number, rated: Rating | null): RatingSheet {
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
  const sending = action("Send", save);
  const el = h(
    "dialog.hall-card",
    { "aria-label": "The game is over" },
    heading,
    result,
    h(
      "fieldset.hall-stars",
      { onchange: save },
      h("legend", {}, `How was it? 1 is poor, and ${MAX_RATING} is great.`),
      ...stars.map((star, index) => h("label", {}, star, h("span", {}, String(index + 1)))),
    ),
    h("label", { onchange: save }, "What would you change?", comment),
    note,
    h(
      "div.hall-buttons",
      {},
      action("See the board", () => el.close()),
      sending,
      again,
    ),
  );

  function save(): void {
    const rating = stars.findIndex((star) => star.checked) + 1 || null;
    if (rating || comment.value) send({ kind: "rate", rating, comment: comment.value });
  }

  function playAgain(): void {
    save();
    send({ kind: "again" });
    setWaiting(true);
  }

  /** The next game may begin at any moment, and would take with it what is being typed. */
  function setWaiting(isWaiting: boolean): void {
    for (const control of [...stars, comment, sending, again]) control.disabled = isWaiting;
  }

  function update(table: TableNews, you: You): void {
    const own = table.seats[you.seat];
    const awaited = awaitedSeats(table).map((seat) => nameOf(table, seat));
    heading.textContent = own.wins && table.seats.length > 1 ? "You win!" : "The game is over";
    setChildren(result, ...seatList(table));
    setWaiting(own.wants_again);
    setChildren(
      note,
      you.rated && "Saved. Thank you! ",
      own.wants_again && `Waiting for ${awaited.join(", ")}. `,
      own.wants_again && lacksPlayer(table) && "If someone has left, tell your teacher.",
    );
  }

  return { el, game, update };
}
