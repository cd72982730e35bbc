// The page of a player, or of someone who watches a table.
import { type Content, h, setChildren, setClass } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import { Timer } from "../state/timer";
import type { HallMessage, SeatNews, Send, TableNews, You } from "./messages";
import {
  action,
  card,
  counted,
  isFree,
  isOver,
  nameForm,
  nameOf,
  Stored,
  seatList,
} from "./pieces";
import { createRatingSheet, Drafts, type RatingSheet } from "./rating";
import { type OpenMove, RemoteBoard } from "./remote-board";

const VIBRATION_MS = [120, 60, 120];
/** The last move is seen before the rating covers it. */
const RATING_DELAY_MS = 2500;

export function createSeatPage(
  el: HTMLElement,
  token: string,
  send: Send,
  { poster, rules }: Record<"poster" | "rules", HTMLElement>,
): (message: HallMessage) => void {
  const who = h("div.hall-who");
  const state = h("b.hall-state", { role: "status" });
  const offer = h("div");
  const bar = h("header.hall-bar", {}, who, state, offer);
  const stage = h("main.hall-stage");
  const seats = h("div");
  const lobby = h("main", {}, poster, seats, rules);
  const form = nameForm(send);
  const ratingDelay = new Timer();
  const drafts = new Drafts(token, send);
  const openMove = new Stored<OpenMove>("localStorage", `${token} move`);
  let latest: [TableNews, You | null] | undefined;
  let board: RemoteBoard | undefined;
  let sheet: RatingSheet | undefined;
  let wasYourTurn = false;
  setChildren(el, bar, lobby, stage);

  function showBar(table: TableNews, you: You | null): void {
    const own = you && table.seats[you.seat];
    const isYourTurn = you?.seat === table.player && !own?.bot && Boolean(own?.name);
    // A player needs no table's number. The teacher, who watches, knows it from the desk.
    const place = you ? table.title : `${table.title}, table ${table.number}`;
    setChildren(
      who,
      you && seatBadge(you.seat),
      h("bdi", {}, own?.name ?? ""),
      h("small", {}, place),
    );
    state.textContent = table.error || (isYourTurn ? "Your turn" : stateInWords(table, you));
    bar.dataset.state = table.error ? "error" : isYourTurn ? "turn" : "";
    setChildren(offer, own?.name && offerTo(table, own));
    setClass(el, "hall-playing", table.player !== null && !table.error && !offer.firstChild);
    document.title = isYourTurn ? "▶ Your turn" : place;
    // A browser allows it only after a tap, and an iPhone never does.
    if (isYourTurn && !wasYourTurn && navigator.userActivation?.hasBeenActive) {
      navigator.vibrate?.(VIBRATION_MS);
    }
    wasYourTurn = isYourTurn;
  }

  function offerTo(table: TableNews, { bot, wants_again, has_played }: SeatNews): Content {
    if (!has_played) return null;
    const label = wants_again ? "Waiting to play again" : "Rate, or play again";
    if (isOver(table)) return action(label, () => sheet?.el.showModal(), true);
    return bot && action("Play myself", () => send({ kind: "back" }), true);
  }

  function showLobby(table: TableNews, you: You | null): void {
    const needsName = you !== null && !table.seats[you.seat].name;
    const isNew = you !== null && !table.seats[you.seat].has_played;
    lobby.hidden = !needsName && !isNew && table.step !== null;
    stage.hidden = !lobby.hidden;
    // Making the card again would take the keyboard away from someone who is typing.
    if (needsName && form.isConnected) return;
    setChildren(seats, card(table.title, ...(needsName ? [form] : seatList(table))));
  }

  function showRating(table: TableNews, you: You | null): void {
    if (!you) return;
    const { name, has_played, wants_again } = table.seats[you.seat];
    // The next game can begin while a bot holds this seat, and must not cut a comment short.
    const isInUse = sheet?.el.open && sheet.game < table.game && !sheet.isDone;
    if (sheet && !isInUse && (sheet.game !== table.game || !isOver(table))) {
      ratingDelay.stop();
      sheet.el.remove();
      sheet = undefined;
    }
    if (!sheet && isOver(table) && name && has_played) {
      sheet = createRatingSheet(send, drafts, table.game, you.rated);
      sheet.el.addEventListener("close", showTable);
      el.append(sheet.el);
      if (drafts.of(table.game)) sheet.el.showModal();
      else if (!you.rated && !wants_again) {
        ratingDelay.start(RATING_DELAY_MS, () => sheet?.el.showModal());
      }
    }
    sheet?.update(table, you);
  }

  function showTable(): void {
    if (latest) for (const show of [showBar, showLobby, showRating]) show(...latest);
  }

  return ({ table, you = null, board: whole, update, answered }) => {
    if (whole) {
      board?.remove();
      board = new RemoteBoard(whole, stage, send, openMove);
    }
    if (update) board?.update(update);
    if (answered) drafts.forget(answered);
    if (table) latest = [table, you];
    if (table || answered) showTable();
    // Each new connection begins with the board.
    if (whole) drafts.send();
  };
}

function stateInWords(table: TableNews, you: You | null): string {
  const free = table.seats.filter(isFree).length;
  if (you && !table.seats[you.seat].has_played) return "Waiting for the next game";
  if (isOver(table)) return you ? "" : "The game is over";
  if (you && table.seats[you.seat].bot) return "A bot plays for you";
  if (table.player !== null && !isFree(table.seats[table.player])) {
    return `Waiting for ${nameOf(table, table.player)}`;
  }
  return free ? `Waiting for ${counted(free, "player")}` : "Dealing…";
}
