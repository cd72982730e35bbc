// What the players' pages and the teacher's desk have in common.
import { type Content, h, setClass } from "../dom/elements";
import { formatPoints, seatBadge } from "../dom/labels";
import { MAX_NAME_LENGTH, type SeatNews, type Send, type TableNews } from "./messages";

export function action(label: string, onclick: () => void, isPrimary = false): HTMLButtonElement {
  const el = h("button.hall-button", { onclick }, label);
  setClass(el, "hall-primary", isPrimary);
  return el;
}

export function card(heading: string, ...contents: Content[]): HTMLElement {
  return h("section.hall-card", {}, h("h1", {}, heading), ...contents);
}

export function isOver({ step, player }: TableNews): boolean {
  return step !== null && player === null;
}

export function isFree({ name, bot }: SeatNews): boolean {
  return !name && !bot;
}

export function isAway({ name, bot, connected }: SeatNews): boolean {
  return name !== "" && !bot && !connected;
}

/** The seats that a table waits for, once someone wants to play again. */
export function awaitedSeats({ seats }: TableNews): number[] {
  if (!seats.some((seat) => seat.wants_again)) return [];
  return seats.flatMap(({ bot, wants_again }, seat) => (bot || wants_again ? [] : [seat]));
}

/** Whether it waits for someone who has gone. */
export function lacksPlayer(table: TableNews): boolean {
  return awaitedSeats(table).some((seat) => isAway(table.seats[seat]));
}

export function nameOf({ seats }: TableNews, seat: number): string {
  return seats[seat].name || (seats[seat].bot ? `Bot ${seat}` : "Free seat");
}

export function counted(count: number, thing: string): string {
  return `${count} ${thing}${count === 1 ? "" : "s"}`;
}

/** A seat's badge, name, state and score. */
export function seatCells(table: TableNews, seat: number): Content[] {
  const news = table.seats[seat];
  const notes = [
    news.wins && "★ wins",
    seat === table.player && "▶",
    news.bot,
    isAway(news) && "away",
    news.wants_again && "ready",
  ];
  return [
    seatBadge(seat),
    h(isFree(news) ? "i.hall-name" : "bdi.hall-name", {}, nameOf(table, seat)),
    h("small", {}, notes.filter(Boolean).join(" · ")),
    news.score !== null && h("b", {}, formatPoints(news.score)),
  ];
}

export function seatList(table: TableNews): HTMLElement[] {
  return table.seats.map((_, seat) => h("div.hall-seat", {}, ...seatCells(table, seat)));
}

export function nameForm(send: Send): HTMLFormElement {
  const input = h("input.hall-input", {
    required: "",
    maxlength: MAX_NAME_LENGTH,
    autocomplete: "given-name",
    autocorrect: "off",
    enterkeyhint: "go",
    dir: "auto",
  });
  const submit = h("button.hall-button.hall-primary", { type: "submit" }, "Sit down");
  const form = h("form.hall-form", {}, h("label", {}, "Your name", input), submit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send({ kind: "name", name: input.value });
  });
  return form;
}

/** A value that outlives a reload. A browser may forbid storage, and then it does not. */
export class Stored<Value> {
  readonly #where: "localStorage" | "sessionStorage";
  readonly #key: string;
  #value: Value | null = null;

  constructor(where: "localStorage" | "sessionStorage", key: string) {
    this.#where = where;
    this.#key = key;
    try {
      this.#value = JSON.parse(window[where].getItem(key) ?? "null");
    } catch {}
  }

  get(): Value | null {
    return this.#value;
  }

  /** Returns whether the browser has stored it. */
  set(value: Value | null): boolean {
    this.#value = value;
    try {
      if (value === null) window[this.#where].removeItem(this.#key);
      else window[this.#where].setItem(this.#key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}
