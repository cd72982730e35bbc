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
import { action, nameOf, seatList } from "./pieces";

export interface RatingSheet {
  el: HTMLDialogElement;
  update(table: TableNews, you: You): void;
}

/** Make a new one for each game. */
export function createRatingSheet(send: Send, rated: Rating | null): RatingSheet {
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
      action("Send", save),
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
  }

  function update(table: TableNews, you: You): void {
    const own = table.seats[you.seat];
    const awaited = table.seats.flatMap(({ bot, wants_again }, seat) =>
      bot || wants_again ? [] : [nameOf(table, seat)],
    );
    heading.textContent = own.wins ? "You win!" : "The game is over";
    setChildren(result, ...seatList(table));
    again.disabled = own.wants_again;
    setChildren(
      note,
      you.rated && "Saved. Thank you! ",
      own.wants_again && `Waiting for ${awaited.join(", ")}.`,
    );
  }

  return { el, update };
}
