// The bar with which a reader leaves the replay for a game of their own, and comes back.
import { button } from "../dom/buttons";
import { focus, h, setClass } from "../dom/elements";
import type { Model } from "../protocol";
import { Engine, type EngineSource } from "./engine";
import type { Start } from "./messages";
import { SavedGame } from "./saved-game";

const BOTS = ["greedy", "search", "random"];
const NOT_SAVED = "This browser cannot save your game. Download the record before you leave.";

type Mode = "watching" | "confirming" | "loading" | "playing";

/** `show` puts a board for a model on the page, in place of the one before. */
export function createTakeoverBar(
  host: Element,
  replay: Model,
  source: EngineSource,
  show: (model: Model) => void,
): HTMLElement {
  const { kit } = source;
  const { names, first } = replay.get("_outline");
  const viewer = replay.get("viewer");
  let mode: Mode = "watching";
  let message = { words: "", isFailure: false };
  /** Until the reader chooses a seat, the menu follows the seat to move. */
  let seatIsChosen = viewer !== null;
  const saved = new SavedGame(host, kit);
  /** The game that the engine has or is loading, and its model once it is there. */
  let start: Start;
  let game: Model | undefined;

  const engine = new Engine(source, {
    progress: (words) => enter("loading", words),
    started(model) {
      game = model;
      // The last game is kept until its successor has really begun.
      if (!start.record) saved.write();
      resume();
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
    ...BOTS.map((bot) => h("option", { value: bot }, `against ${bot} bots`)),
  );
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
    const last = saved.read();
    if (last) enter("confirming", `A new game replaces your game from step ${last.step}.`);
    else load(chosenStart());
  }

  function load(next: Start): void {
    start = next;
    game = undefined;
    enter("loading", "Setting the table…");
    engine.play(start);
  }

  function resume(): void {
    if (!game) {
      load(saved.read() ?? chosenStart());
      return;
    }
    show(game);
    const unseen = start.seat === null ? "Hidden cards" : "Cards that your seat cannot see";
    const dealt = kit.redealt && names.length > 1 ? ` ${unseen} are dealt again.` : "";
    enter("playing", `Your game, from step ${start.step} of the replay.${dealt}`);
  }

  function enter(next: Mode, words = "", { isFailure = false } = {}): void {
    mode = next;
    message = { words, isFailure };
    paint();
  }

  function paint(): void {
    const player = kit.players[replay.get("_line")][replay.get("step") - first];
    const isOver = player === null;
    const watching = mode === "watching";
    const confirming = mode === "confirming";
    const focused = el.querySelector<HTMLElement>(":focus");
    const last = saved.read();

    if (!seatIsChosen && !isOver) seatMenu.value = String(player);
    playButton.hidden = !watching;
    playButton.disabled = isOver;
    seatMenu.hidden = !watching || isOver || names.length < 2;
    botMenu.hidden = seatMenu.hidden || !seatMenu.value;
    resumeButton.hidden = !(watching || confirming) || !(game || last);
    replaceButton.hidden = !confirming;
    replaceButton.disabled = isOver;
    replayButton.hidden = mode !== "playing";
    cancelButton.hidden = mode !== "loading" && !confirming;
    meter.hidden = mode !== "loading";

    const warns = mode === "playing" && saved.isAtRisk;
    const words = warns ? NOT_SAVED : message.words || idleWords(isOver, last);
    setClass(status, "loss", warns || message.isFailure);
    // A screen reader would say the same words again.
    if (status.textContent !== words) status.textContent = words;
    if (focused?.hidden) focus(confirming ? resumeButton : el.closest<HTMLElement>(".bw-board"));
  }

  function idleWords(isOver: boolean, last: Start | undefined): string {
    if (isOver) return "The game is over here. Step back to play.";
    return last && !game ? `You have a game from step ${last.step}.` : "";
  }

  replay.on("change:step", paint);
  replay.on("change:_line", paint);
  paint();
  return el;
}
