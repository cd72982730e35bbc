// The bar with which a reader leaves the replay for a game of their own, and comes back.
import { button } from "../dom/buttons";
import { focus, h, setClass } from "../dom/elements";
import type { Model } from "../protocol";
import { Engine, type EngineSource } from "./engine";

const BOTS = ["greedy", "search", "random"];

type Mode = "watching" | "loading" | "playing";

/** `show` puts a board for a model on the page, in place of the one before. */
export function createTakeoverBar(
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
  /** The reader's last game, and the step at which it left the replay. */
  let game: Model | undefined;
  let startStep = 0;

  const engine = new Engine(source, {
    progress: (words) => enter("loading", words),
    started(model) {
      game = model;
      resume();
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
  const playButton = h("button.button.primary", { onclick: start }, "Play from here");
  const resumeButton = button("Back to your game", resume);
  const replayButton = button("Back to the replay", () => {
    show(replay);
    enter("watching");
  });
  const cancelButton = button("Cancel", () => {
    engine.stop();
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
    replayButton,
    cancelButton,
    meter,
    status,
  );

  function start(): void {
    game = undefined;
    startStep = replay.get("step");
    enter("loading", "Setting the table…");
    const takesOneSeat = seatMenu.value !== "" && (names.length > 1 || viewer !== null);
    engine.play({
      line: replay.get("_line"),
      step: startStep,
      seat: takesOneSeat ? Number(seatMenu.value) : null,
      bot: botMenu.value,
      overlay: replay.get("overlay"),
    });
  }

  function resume(): void {
    if (game) show(game);
    const dealt = kit.redealt && names.length > 1 ? " Hidden cards are dealt again." : "";
    enter("playing", `Your game, from step ${startStep} of the replay.${dealt}`);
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
    const hadFocus = el.matches(":focus-within");

    if (!seatIsChosen && !isOver) seatMenu.value = String(player);
    playButton.hidden = !watching;
    playButton.disabled = isOver;
    seatMenu.hidden = !watching || isOver || names.length < 2;
    botMenu.hidden = seatMenu.hidden || !seatMenu.value;
    resumeButton.hidden = !watching || !game;
    replayButton.hidden = mode !== "playing";
    cancelButton.hidden = mode !== "loading";
    meter.hidden = mode !== "loading";

    const words = message.words || (isOver ? "The game is over here. Step back to play." : "");
    setClass(status, "loss", message.isFailure);
    // A screen reader would say the same words again.
    if (status.textContent !== words) status.textContent = words;
    // The button that was pressed is hidden now.
    if (hadFocus && !watching) focus(el.closest<HTMLElement>(".bw-board"));
  }

  replay.on("change:step", paint);
  replay.on("change:_line", paint);
  paint();
  return el;
}
