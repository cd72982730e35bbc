// The teacher's desk: the join code and every table. It is made to be seen on a projector.
import { type Content, h, setChildren, setClass } from "../dom/elements";
import { canFillScreen, toggleFullScreen } from "../dom/full-screen";
import { formatPoints } from "../dom/labels";
import { changeDetector } from "../state/changes";
import type { DeskNews, GameResult, Invitation, SeatAddress, Send, TableAtDesk } from "./messages";
import { action, counted, isFree, isOver, lacksPlayer, nameOf, seatCells } from "./pieces";

/** With more tables than a projector has room for, each is drawn small. */
const MAX_LARGE_TABLES = 12;

export function createDesk(el: HTMLElement, send: Send): (overview: DeskNews) => void {
  const door = h("section.hall-door");
  const tables = h("div.hall-tables");
  const dialog = h("dialog.hall-card", { "aria-label": "A seat", onclose: closeSeat });
  const desk = h("div.hall-desk", {}, door, tables, dialog);
  const count = h("p");
  const queue = h("p.hall-queue", { role: "status" });
  const ratings = h("p");
  const adding = action("Add a table", () => send({ kind: "add" }));
  const doorChanged = changeDetector();
  const dialogChanged = changeDetector();
  const cards: ((table: TableAtDesk) => void)[] = [];
  let overview: DeskNews;
  let chosen: SeatAddress | null = null;
  setChildren(el, desk);

  function openSeat(address: SeatAddress, row: Element): void {
    chosen = address;
    showSeat();
    // The middle of VS Code's frame is many screens away, so the dialog opens at the seat.
    dialog.style.setProperty("--bw-top", `${row.getBoundingClientRect().top}px`);
    dialog.showModal();
  }

  function closeSeat(): void {
    chosen = null;
    send({ kind: "hide" });
  }

  function showDoor(): void {
    const { title, notice, join, closed } = overview;
    const seats = overview.tables.flatMap((table) => table.seats).filter((seat) => seat.for_person);
    const taken = seats.filter((seat) => !isFree(seat)).length;
    const waiting = overview.waiting.map(({ name, connected }, index) =>
      h("span", {}, index ? ", " : "Waiting: ", h("bdi", {}, name), !connected && " (away)"),
    );
    setChildren(count, h("b", {}, `${taken} of ${counted(seats.length, "seat")} taken`));
    const [mean] = rated(overview.tables.flatMap((table) => table.results));
    setChildren(ratings, mean && `All ratings: ${mean}`);
    setChildren(queue, ...waiting);
    setClass(adding, "hall-primary", waiting.length > 0);
    if (!doorChanged(closed, join.link)) return;
    const fullScreen = canFillScreen() && action("Full screen", () => toggleFullScreen(el));
    const contents = [
      ...invitation(join, "The QR code to join"),
      count,
      queue,
      ratings,
      h("div.hall-tools", {}, adding, fullScreen),
      h("small", {}, "Click a seat to show its link, free it, or give it to a bot."),
      h("small", {}, notice),
    ];
    setChildren(door, h("h1", {}, title), ...(closed ? ["The hall is closed."] : contents));
    tables.inert = closed;
  }

  function showSeat(): void {
    if (!chosen) return;
    const address = chosen;
    const table = overview.tables[address.table];
    const { name, bot, for_person } = table.seats[address.seat];
    const { shown } = overview;
    const link = shown?.table === address.table && shown.seat === address.seat ? shown : null;
    if (!dialogChanged(address, name, bot, link?.link)) return;
    const ask = (label: string, kind: "bot" | "back" | "free") =>
      action(label, () => {
        send({ kind, ...address });
        dialog.close();
      });
    const choices = [
      for_person && action("Show its link", () => send({ kind: "link", ...address })),
      for_person && bot && ask("Take it back from the bot", "back"),
      bot !== "greedy" && ask(bot ? "Give it to the greedy bot" : "Give it to a bot", "bot"),
      name && ask("Free it for someone else", "free"),
    ];
    setChildren(
      dialog,
      h("h1", {}, `Table ${table.number}: `, h("bdi", {}, nameOf(table, address.seat))),
      // Not on the table's card, which the players may see.
      table.variant && !link && h("p", {}, `This table plays “${table.variant}”.`),
      ...(link ? invitation(link, "The seat's QR code") : choices),
      for_person && h("small", {}, "Whoever has the seat's link can see its cards."),
      action("Close", () => dialog.close(), true),
    );
  }

  return (latest) => {
    overview = latest;
    showDoor();
    setClass(desk, "hall-many", overview.tables.length > MAX_LARGE_TABLES);
    for (const table of overview.tables) {
      cards[table.number] ??= createTableCard(tables, table, openSeat);
      cards[table.number](table);
    }
    showSeat();
  };
}

function invitation({ link, code }: Invitation, alt: string): Content[] {
  const { host, pathname } = new URL(link);
  // People type it from the projector, so a line must not break inside the code.
  const words = [host, h("wbr"), pathname];
  return [code && h("img.hall-code", { src: code, alt }), newTab("a.hall-link", link, ...words)];
}

function newTab(selector: `a.${string}`, href: string, ...label: Content[]): HTMLElement {
  return h(selector, { href, target: "_blank", rel: "noreferrer" }, ...label);
}

/** Its buttons stay while their words change, so that no click is lost. */
function createTableCard(
  parent: HTMLElement,
  { number, watch, seats }: TableAtDesk,
  openSeat: (address: SeatAddress, row: Element) => void,
): (table: TableAtDesk) => void {
  const state = h("p.hall-progress");
  const rows: HTMLElement[] = seats.map((_, seat) =>
    h("button.hall-seat", { onclick: () => openSeat({ table: number, seat }, rows[seat]) }),
  );
  const [summary, games] = [h("summary"), h("div")];
  const results = h("details.hall-results", {}, summary, games);
  const heading = h("h2", {}, `Table ${number}`);
  const top = h("div.hall-top", {}, heading, newTab("a.hall-button", watch, "Watch"));
  const el = h("section.hall-table", {}, top, ...rows, state, results);
  const changed = changeDetector();
  parent.append(el);
  return (table) => {
    if (!changed(JSON.stringify(table))) return;
    const isStalled = table.player !== null && table.minutes > 0;
    for (const [seat, row] of rows.entries()) setChildren(row, ...seatCells(table, seat));
    state.textContent = table.error || progress(table, isStalled);
    results.hidden = table.results.length === 0;
    summary.textContent = [counted(table.results.length, "result"), ...rated(table.results)].join(
      " · ",
    );
    setChildren(games, ...table.results.flatMap(resultLines));
    setClass(el, "hall-stalled", isStalled || lacksPlayer(table) || table.error !== "");
  };
}

/** The mean rating, if there is one. */
function rated(results: GameResult[]): string[] {
  const ratings = results.flatMap((result) => result.ratings);
  const mean = ratings.reduce((sum, rating) => sum + rating, 0) / ratings.length;
  return ratings.length > 0 ? [`★ ${mean.toFixed(1)} from ${ratings.length}`] : [];
}

function resultLines({ names, scores, winners, comments }: GameResult): HTMLElement[] {
  const seats = scores.flatMap((score, seat) => [
    seat > 0 && ", ",
    h(
      winners.includes(seat) ? "b" : "span",
      {},
      h("bdi", {}, names[seat]),
      ` ${formatPoints(score)}`,
    ),
  ]);
  return [h("p", {}, ...seats), ...comments.map((comment) => h("q", { dir: "auto" }, comment))];
}

function progress(table: TableAtDesk, isStalled: boolean): string {
  if (table.step === null) return "Waiting for players";
  const now = isOver(table) ? "Finished" : counted(table.step, "move");
  const wait = lacksPlayer(table)
    ? "a player is away"
    : isStalled && `waiting ${table.minutes} min`;
  return [now, wait].filter(Boolean).join(" · ");
}
