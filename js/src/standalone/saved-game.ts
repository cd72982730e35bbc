// Keeps the reader's game in the browser, so that it outlives a reload.
import { findAll } from "../dom/elements";
import type { Kit, Start } from "./messages";

export class SavedGame {
  readonly #key: string;
  /** The game, if the browser has refused to store it. */
  #unstored: Start | undefined;

  /** Boards must ask in the order of the page, since that tells two equal ones apart. */
  constructor(host: Element, { id }: Kit) {
    host.setAttribute("data-kit", id);
    const place = findAll(document, `[data-kit="${id}"]`).indexOf(host as HTMLElement);
    // A frame that is filled by its parent has no address of its own.
    const page = new URL(location.protocol === "about:" ? document.baseURI : location.href);
    this.#key = `boardwidgets ${page.pathname}${page.search} ${id} ${place}`;
  }

  /** Whether a reload would lose moves. */
  get isAtRisk(): boolean {
    return this.#unstored !== undefined;
  }

  read(): Start | undefined {
    try {
      const game = this.#unstored ?? JSON.parse(localStorage.getItem(this.#key) ?? "null");
      return typeof game?.record === "string" ? game : undefined;
    } catch {
      return undefined;
    }
  }

  /** Keep this game in place of the last. With none, forget the last. */
  write(game?: Start): void {
    try {
      if (game) localStorage.setItem(this.#key, JSON.stringify(game));
      else localStorage.removeItem(this.#key);
      this.#unstored = undefined;
    } catch {
      // Storage is full, or not allowed.
      this.#unstored = game;
    }
    if (this.isAtRisk) addEventListener("beforeunload", this.#askToStay);
    else removeEventListener("beforeunload", this.#askToStay);
  }

  readonly #askToStay = (event: Event) => event.preventDefault();
}
