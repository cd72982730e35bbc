// Keeps the reader's games in the browser, so that they outlive a reload.
import { findAll } from "../dom/elements";
import { decompress } from "../state/frames";
import type { GameData, MatchRecord, PlayData, Start } from "./messages";

/** A key holds the page, the board's id, its place among equal boards, and when the game began. */
const KEY = /^boardwidgets (\S*) (\S+) (\d+)(?: (\d+))?$/;

export interface SavedGame {
  key: string;
  /** What was stored under the key when this tab last looked. */
  text: string;
  start: Start & { record: string };
}

export class SavedGames {
  readonly #host: Element;
  readonly #playData: PlayData;
  readonly #page: string;
  /** The keys of games that began on this board when it had another id. */
  readonly #adopted = new Set<string>();
  /** The game that this tab plays, once it has been saved or has failed to be. */
  current: SavedGame | undefined;
  /** Whether a reload would lose moves. */
  isAtRisk = false;
  /** Whether another tab went on with the game, so that this tab's is kept beside it. */
  hasSplit = false;

  constructor(host: Element, playData: PlayData) {
    this.#host = host;
    this.#playData = playData;
    host.setAttribute("data-game-id", playData.id);
    // A frame that is filled by its parent has no address of its own.
    const { pathname } = new URL(location.protocol === "about:" ? document.baseURI : location.href);
    this.#page = pageOf(pathname);
  }

  /** This board's games, oldest first. */
  list(): SavedGame[] {
    const stored = this.#onPage().filter(({ key }) => this.#adopted.has(key) || this.#owns(key));
    const unstored = this.isAtRisk ? this.current : undefined;
    return unstored ? [...stored.filter(({ key }) => key !== unstored.key), unstored] : stored;
  }

  /** A board's id changes when its game's code or boardwidgets does, but its games stay its own. */
  async adoptOlderGames(): Promise<void> {
    for (const { key, start } of this.#onPage()) {
      const { id, place } = partsOf(key);
      if (boardsWith(id).length || !this.#isAt(place)) continue;
      const board = await decompress<GameData>(this.#playData.game);
      const record = await attempt(() => decompress<MatchRecord>(start.record).catch(() => null));
      if (record && beganOn(board, record, start)) this.#adopted.add(key);
    }
  }

  /** From here on, `write` goes on with this game, or with none begins a new one. */
  open(game?: SavedGame): void {
    this.current = game;
    this.hasSplit = false;
  }

  write(start: SavedGame["start"]): void {
    const text = JSON.stringify(start);
    let key = this.current?.key ?? this.#newKey();
    let stored = this.current?.text ?? "";
    try {
      const found = localStorage.getItem(key);
      if (found !== null && found !== stored) {
        key = this.#newKey();
        this.hasSplit = true;
      }
      localStorage.setItem(key, text);
      stored = text;
      this.#setAtRisk(false);
    } catch {
      // Storage is full, or not allowed.
      this.#setAtRisk(true);
    }
    this.current = { key, text: stored, start };
  }

  /** Delete a game, unless another tab has gone on with it. */
  forget({ key, text }: SavedGame): void {
    this.#setAtRisk(false);
    if (this.#onPage().some((game) => game.key === key && game.text === text)) {
      localStorage.removeItem(key);
    }
  }

  #onPage(): SavedGame[] {
    return storedGames().filter(({ key }) => partsOf(key).page === this.#page);
  }

  #owns(key: string): boolean {
    const { id, place } = partsOf(key);
    return id === this.#playData.id && this.#isAt(place);
  }

  /** The last of several equal boards also stands for any that the author has removed. */
  #isAt(place: number): boolean {
    const boards = boardsWith(this.#playData.id);
    return boards[Math.min(place, boards.length - 1)] === this.#host;
  }

  #newKey(): string {
    const { id } = this.#playData;
    return `boardwidgets ${this.#page} ${id} ${boardsWith(id).indexOf(this.#host)} ${Date.now()}`;
  }

  #setAtRisk(isAtRisk: boolean): void {
    this.isAtRisk = isAtRisk;
    if (isAtRisk) addEventListener("beforeunload", this.#askToStay);
    else removeEventListener("beforeunload", this.#askToStay);
  }

  readonly #askToStay = (event: Event) => event.preventDefault();
}

/** One page answers to `/a`, `/a/`, `/a.html` and `/a/index.html`, with any query. */
function pageOf(address: string): string {
  return address.split("?")[0].replace(/(\/index)?(\.html?)?\/?$/, "");
}

function partsOf(key: string) {
  const [, address, id, place, began] = KEY.exec(key) ?? [];
  return { page: pageOf(address), id, place: Number(place), began: Number(began ?? 0) };
}

function boardsWith(id: string): Element[] {
  return findAll(document, "[data-game-id]").filter((host) => host.dataset.gameId === id);
}

function storedGames(): SavedGame[] {
  // Storage may not be allowed, and an entry may be damaged.
  return (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => KEY.test(key))
    .sort((one, other) => partsOf(one).began - partsOf(other).began)
    .map((key) => {
      const text = localStorage.getItem(key) ?? "";
      return { key, text, start: attempt(() => JSON.parse(text)) };
    })
    .filter(({ start }) => typeof start?.record === "string");
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Whether a saved game has this board's rules, and began from its deal or one of its positions. */
function beganOn(board: GameData, saved: MatchRecord, { line, step, seat }: Start): boolean {
  if (saved.game !== board.class) return false;
  if ("record" in board) {
    const { rules, position, seed } = board.record;
    const hasSameStart = position ? agree(saved.position, position) : saved.seed === seed;
    return hasSameStart && agree(saved.rules, rules);
  }
  const position = board.positions[board.lines[line]?.[step - board.first]];
  const fields = position && { ...position.fields, ...position.by_seat[String(seat)] };
  return Boolean(fields) && agree(saved.position, fields) && agree(saved.rules, board.rules);
}

/** Whether two JSON values are equal, apart from versions and fields that only one has. */
function agree(one: unknown, other: unknown): boolean {
  if (!(one instanceof Object && other instanceof Object)) return one === other;
  if (Array.isArray(one) && one.length !== Object.keys(other).length) return false;
  const theirs = new Map(Object.entries(other));
  return Object.entries(one).every(
    ([name, value]) => name === "version" || !theirs.has(name) || agree(value, theirs.get(name)),
  );
}
