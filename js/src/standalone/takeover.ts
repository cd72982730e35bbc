// The bar with which a reader leaves the replay for a game of their own, and comes back.
import { button } from "../dom/buttons";
import { focus, h, setClass } from "../dom/elements";
import type { Model } from "../state/view";
import { Engine, type EngineSource } from "./engine";
import type { Start } from "./messages";
import { type SavedGame, SavedGames } from "./saved-games";

const BOTS = ["greedy", "search", "random"];
const NOT_SAVED = "This browser cannot save your game. Download the record before you leave.";
const SPLIT = "Another tab has gone on with this game, so this one is saved as a second game.";

type Mode = "watching" | "confirming" | "loading" | "playing";

/** `show` puts a board for a model on the page, in place of the one before. */
export function createTakeoverBar(
  host: Element,
  replay: Model,
  source: EngineSource,
  show: (model: Model) => void,
): HTMLElement {
  const { playData } = source;
  const { names, first } = replay.get("_outline");
  const viewer = replay.get("viewer");
  let mode: Mode = "watching";
  let message = { words: "", isFailure: false };
  /** Until the reader chooses a seat, the menu follows the seat to move. */
  let seatIsChosen = viewer !== null;
  const saved = new SavedGames(host, playData);
  /** The game that the engine has or is loading, and its model once it is there. */
  let start: Start;
  let game: Model | undefined;
  /** The saved game that the reader has agreed to replace. */
  let replaced: SavedGame | undefined;

  const engine = new Engine(source, {
    progress: (words) => enter("loading", words),
    started(model) {
      game = model;
      // The last game is kept until its successor has really begun.
      if (!start.record && replaced) saved.forget(replaced);
      replaced = undefined;
      if (!start.record) saved.open();
      showGame(model);
    },
    changed(record) {
      saved.write({ ...start, record });
      paint();
    },
    failed(reason) {
      if (mode === "playing") show(replay);
      game = undefined;
      enter("watching", `Cannot play. ${reason} The replay still works.`, { isFailure: true });
    },
  });

  const seatMenu = h(
    "select.input",
    {
      "aria-label": "Your seat",
      oninput() {
        seatIsChosen = true;
      },
      onchange: paint,
    },
    ...names.map(
      (name, seat) =>
        (viewer === null || viewer === seat) && h("option", { value: seat }, `as ${name}`),
    ),
    h("option", { value: "" }, "for every seat"),
  );
  const botMenu = h(
    "select.input",
    { "aria-label": "The bots" },
    ...BOTS.map((bot) => {
      const suits = playData.bot.startsWith(bot);
      return new Option(`against ${bot} bots`, suits ? playData.bot : bot, suits, suits);
    }),
  );
  const gameMenu = h("select.input", { "aria-label": "Your saved games", onchange: paint });
  const playButton = h("button.button.primary", { onclick: playFromHere }, "Play from here");
  const replaceButton = button("Start a new game", () => load(chosenStart()));
  const resumeButton = button("Back to your game", resume);
  const replayButton = button("Back to the replay", () => {
    show(replay);
    enter("watching");
  });
  const cancelButton = button("Cancel", () => {
    if (mode === "loading") engine.stop();
    enter("watching");
  });
  const meter = h("progress", { "aria-label": "Loading" });
  const status = h("span.news", { role: "status" });
  const el = h(
    "div.takeover",
    {},
    playButton,
    seatMenu,
    botMenu,
    resumeButton,
    gameMenu,
    replaceButton,
    replayButton,
    cancelButton,
    meter,
    status,
  );

  function chosenStart(): Start {
    const takesOneSeat = seatMenu.value !== "" && (names.length > 1 || viewer !== null);
    return {
      line: replay.get("_line"),
      step: replay.get("step"),
      seat: takesOneSeat ? Number(seatMenu.value) : null,
      bot: botMenu.value,
      overlay: replay.get("overlay"),
    };
  }

  function playFromHere(): void {
    replaced = chosenGame();
    if (!replaced) load(chosenStart());
    else enter("confirming", `A new game replaces your game from step ${replaced.start.step}.`);
  }

  function chosenGame(): SavedGame | undefined {
    const games = saved.list();
    return games.find(({ key }) => key === gameMenu.value) ?? games[0];
  }

  function load(next: Start): void {
    start = next;
    game = undefined;
    enter("loading", "Setting the table…");
    engine.play(start);
  }

  function resume(): void {
    const chosen = chosenGame();
    const { current } = saved;
    // The game that the engine has may be one that another tab has gone on with.
    const isLoaded = !chosen || (chosen.key === current?.key && chosen.text === current.text);
    if (game && isLoaded) {
      showGame(game);
    } else if (chosen) {
      saved.open(chosen);
      load(chosen.start);
    }
  }

  function showGame(model: Model): void {
    show(model);
    const unseen = start.seat === null ? "Hidden cards" : "Cards that your seat cannot see";
    const dealt = playData.redealt && names.length > 1 ? ` ${unseen} are dealt again.` : "";
    enter("playing", `Your game, from step ${start.step} of the replay.${dealt}`);
  }

  function enter(next: Mode, words = "", { isFailure = false } = {}): void {
    mode = next;
    message = { words, isFailure };
    paint();
  }

  function paint(): void {
    const player = playData.players[replay.get("_line")][replay.get("step") - first];
    const isOver = player === null;
    const watching = mode === "watching";
    const confirming = mode === "confirming";
    const focused = el.querySelector<HTMLElement>(":focus");
    const games = saved.list();

    listGames(games);
    if (!seatIsChosen && !isOver) seatMenu.value = String(player);
    playButton.hidden = !watching;
    playButton.disabled = isOver;
    seatMenu.hidden = !watching || isOver || names.length < 2;
    botMenu.hidden = seatMenu.hidden || !seatMenu.value;
    resumeButton.hidden = !(watching || confirming) || !(game || games.length);
    gameMenu.hidden = !watching || games.length < 2;
    replaceButton.hidden = !confirming;
    replaceButton.disabled = isOver;
    replayButton.hidden = mode !== "playing";
    cancelButton.hidden = mode !== "loading" && !confirming;
    meter.hidden = mode !== "loading";

    const warns = mode === "playing" && saved.isAtRisk;
    const news = mode === "playing" && saved.hasSplit ? SPLIT : message.words;
    const words = warns ? NOT_SAVED : news || idleWords(isOver, games);
    setClass(el, "folds", mode === "playing" && !warns && !saved.hasSplit);
    setClass(status, "loss", warns || message.isFailure);
    // A screen reader would say the same words again.
    if (status.textContent !== words) status.textContent = words;
    if (focused?.hidden) focus(confirming ? resumeButton : el.closest<HTMLElement>(".bw-board"));
  }

  /** The menu keeps the reader's choice, and follows the game in play. */
  function listGames(games: SavedGame[]): void {
    const chosen = mode === "playing" ? saved.current?.key : gameMenu.value;
    gameMenu.replaceChildren(
      ...games.map(({ key, start: { step } }, index) => {
        return new Option(`Game ${index + 1}, from step ${step}`, key, false, key === chosen);
      }),
    );
  }

  function idleWords(isOver: boolean, games: SavedGame[]): string {
    if (isOver) return "The game is over here. Step back to play.";
    if (games.length > 1) return `You have ${games.length} games.`;
    return games.length && !game ? `You have a game from step ${games[0].start.step}.` : "";
  }

  /** A board can tell which games are its own only when all the page's boards are there. */
  function findGames(): void {
    if (document.readyState === "loading") return;
    saved.adoptOlderGames().then(paint);
  }

  replay.on("change:step", paint);
  replay.on("change:_line", paint);
  addEventListener("storage", paint, { signal: source.signal });
  document.addEventListener("DOMContentLoaded", findGames);
  queueMicrotask(findGames);
  paint();
  return el;
}
