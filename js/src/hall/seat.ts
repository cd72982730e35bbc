// The page of a player, or of someone who watches a table.
import { type Content, h, setChildren } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import { Timer } from "../state/timer";
import type { HallMessage, SeatNews, Send, TableNews, You } from "./messages";
import { action, card, counted, isFree, isOver, nameForm, nameOf, seatList } from "./pieces";
import { createRatingSheet, type RatingSheet } from "./rating";
import { RemoteBoard } from "./remote-board";

const VIBRATION_MS = [120, 60, 120];
/** The last move is seen before the rating covers it. */
const RATING_DELAY_MS = 2500;

export function createSeatPage(el: HTMLElement, send: Send): (message: HallMessage) => void {
  const who = h("div.hall-who");
  const state = h("b.hall-state", { role: "status" });
  const offer = h("div");
  const bar = h("header.hall-bar", {}, who, state, offer);
  const stage = h("main.hall-stage");
  const lobby = h("main");
  const form = nameForm(send);
  const ratingDelay = new Timer();
  let board: RemoteBoard | undefined;
  let sheet: RatingSheet | undefined;
  let wasYourTurn = false;
  setChildren(el, bar, lobby, stage);

  function showBar(table: TableNews, you: You | null): void {
    const own = you && table.seats[you.seat];
    const isYourTurn = you?.seat === table.player && !own?.bot && Boolean(own?.name);
    const place = `Table ${table.number}`;
    setChildren(
      who,
      you && seatBadge(you.seat),
      h("bdi", {}, own?.name ?? ""),
      h("small", {}, place),
    );
    state.textContent = table.error || (isYourTurn ? "Your turn" : stateInWords(table, you));
    bar.dataset.state = table.error ? "error" : isYourTurn ? "turn" : "";
    setChildren(offer, own?.name && offerTo(table, own));
    document.title = isYourTurn ? "▶ Your turn" : `${table.title}, ${place.toLowerCase()}`;
    // A browser allows it only after a tap, and an iPhone never does.
    if (isYourTurn && !wasYourTurn && navigator.userActivation?.hasBeenActive) {
      navigator.vibrate?.(VIBRATION_MS);
    }
    wasYourTurn = isYourTurn;
  }

  function offerTo(table: TableNews, { bot, wants_again }: SeatNews): Content {
    const label = wants_again ? "Waiting to play again" : "Rate, or play again";
    if (isOver(table)) return action(label, () => sheet?.el.showModal(), true);
    return bot && action("Play myself", () => send({ kind: "back" }), true);
  }

  function showLobby(table: TableNews, you: You | null): void {
    const needsName = you !== null && !table.seats[you.seat].name;
    lobby.hidden = !needsName && table.step !== null;
    stage.hidden = !lobby.hidden;
    // Making the card again would take the keyboard away from someone who is typing.
    if (needsName && form.isConnected) return;
    setChildren(lobby, card(table.title, ...(needsName ? [form] : seatList(table))));
  }

  function showRating(table: TableNews, you: You | null): void {
    // A phone may sleep from the end of one game to the end of the next.
    if (sheet && sheet.game !== table.game) {
      ratingDelay.stop();
      sheet.el.remove();
      sheet = undefined;
    }
    if (!you || !isOver(table) || !table.seats[you.seat].name) return;
    if (!sheet) {
      sheet = createRatingSheet(send, table.game, you.rated);
      el.append(sheet.el);
      const isDone = you.rated || table.seats[you.seat].wants_again;
      if (!isDone) ratingDelay.start(RATING_DELAY_MS, () => sheet?.el.showModal());
    }
    sheet.update(table, you);
  }

  return ({ table, you = null, board: whole, update }) => {
    if (whole) {
      board?.remove();
      board = new RemoteBoard(whole, stage, send);
    }
    if (update) board?.update(update);
    if (table) for (const show of [showBar, showLobby, showRating]) show(table, you);
  };
}

function stateInWords(table: TableNews, you: You | null): string {
  const free = table.seats.filter(isFree).length;
  if (isOver(table)) return you ? "" : "The game is over";
  if (you && table.seats[you.seat].bot) return "A bot plays for you";
  if (table.player !== null && !isFree(table.seats[table.player])) {
    return `Waiting for ${nameOf(table, table.player)}`;
  }
  return free ? `Waiting for ${counted(free, "player")}` : "Dealing…";
}
