// Why forecasts differ: their ledgers side by side, and one possible future of each to step through.
//
// A future is a replay with a model of its own, shown in the board's place. So nothing that is done
// there can reach the game.
import { button } from "../dom/buttons";
import { focus, h, setAttribute } from "../dom/elements";
import type { Forecast, Values } from "../protocol";
import { LocalModel } from "../standalone/local-model";
import type { Part } from "../state/changes";
import type { Model, View } from "../state/view";

const AVERAGES =
  "A forecast is an average of trial games. In each, all that the player cannot see is dealt " +
  "again, and a bot plays on for every seat.";
const MADE_UP = "Not the real game: all unseen cards were dealt again.";

/** Show a board in this element, with a banner at its top. Returns what removes it. */
type ShowBoard = (model: Model, el: HTMLElement, banner: HTMLElement) => () => void;

export function createFutures(
  view: View,
  root: HTMLElement,
  showBoard: ShowBoard,
  signal: AbortSignal,
): Pick<Part, "update"> {
  const holder = h("div.holder.futures");
  let removeBoard = () => {};
  let futures: Partial<Values>[] = [];
  /** The request whose futures were shown last. */
  let opened: string | null = null;

  function close(): void {
    removeBoard();
    holder.remove();
    root.hidden = false;
  }

  function goBack(): void {
    close();
    view.paint();
    focus(root);
  }

  /** With no rank, the table lies over the first future. */
  function show(forecasts: Forecast[], rank?: number): void {
    removeBoard();
    const { label } = forecasts[rank ?? 0];
    const tabs = [undefined, ...forecasts.keys()].map((each) => {
      const tab = button(each === undefined ? "Forecasts" : `Future ${each + 1}`, () =>
        show(forecasts, each),
      );
      setAttribute(tab, "aria-pressed", each === rank);
      return tab;
    });
    const back = h("button.button.primary", { onclick: goBack }, "Close");
    const words = h(
      "span",
      {},
      h("b", {}, `One possible future: ${label}`),
      h("small", {}, MADE_UP),
    );
    const banner = h("div.banner", {}, h("div.choices", {}, ...tabs, back));
    banner.append(rank === undefined ? comparison(forecasts) : words);
    setAttribute(holder, "data-future", rank ?? "none");
    removeBoard = showBoard(new LocalModel(futures[rank ?? 0]), holder, banner);
  }

  function comparison(forecasts: Forecast[]): HTMLElement {
    const row = (name: string, cell: (each: Forecast, rank: number) => Node | string) =>
      h("tr", {}, h("th", {}, name), ...forecasts.map((f, at) => h("td", {}, cell(f, at))));
    const rows = Object.keys(forecasts[0].rows).map((name) => {
      const el = row(name, ({ rows }) => rows[name]);
      const isReason = ({ reason }: Forecast) => reason.startsWith(`${name} `);
      setAttribute(el, "data-differs", forecasts.some(isReason));
      return el;
    });
    const table = h(
      "table",
      {},
      row("", ({ label }, rank) => h("span", {}, h("b.rank", {}, `${rank + 1}`), ` ${label}`)),
      ...rows,
      row("Forecast", ({ outlook }) => h("b", {}, outlook)),
      row("", (_, rank) => button("Step through", () => show(forecasts, rank))),
    );
    return h("div.comparison", { tabindex: 0 }, h("p", {}, AVERAGES), table);
  }

  function update(): void {
    const { status } = view;
    const isNew = status?.answered === view.requests.newest && status?.answered !== opened;
    if (isNew && status?.forecasts && status.futures?.length) {
      opened = status.answered;
      futures = status.futures as Partial<Values>[];
      const fillsScreen = root.matches(":fullscreen");
      root.after(holder);
      root.hidden = true;
      if (fillsScreen) holder.requestFullscreen();
      show(status.forecasts);
    }
  }

  signal.addEventListener("abort", close);
  return { update };
}
