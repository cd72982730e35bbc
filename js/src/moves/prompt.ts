// The bar that asks for a move, or says why none can be made.
import { button } from "../dom/buttons";
import { type Content, h, render, setAttribute, setClass } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import type { Choices } from "../protocol";
import type { Part } from "../state/changes";
import type { View } from "../state/view";
import type { MoveInput } from "./input";
import { moveButton, targetsOffTable } from "./palette";
import { legalSpots } from "./spots";

/** True of a notebook's kernel, and of Python in the page. */
const WAITING = "Waiting for Python, which is busy or has stopped.";

/** On a narrower board a sum lies over the narration, since a growing bar would move the table. */
const MIN_WIDTH_FOR_SUM = 1000;

export function createPrompt(view: View, { picker, placer, guideFocus, tapped }: MoveInput): Part {
  const question = h("div.prompt", { "aria-live": "polite" });
  const buttonRow = h("div.choices");
  const sum = h("div.sum", { "aria-live": "polite" });
  const el = h("div.ask", {}, sum, question, buttonRow);

  function refusal(): string | undefined {
    const { spot, isAway } = placer;
    return picker.refusal || (spot && !spot.move && !isAway ? spot.note : undefined);
  }

  function isOwnMove(): boolean {
    const { player } = view.frame;
    return (view.get("viewer") ?? player) === player;
  }

  /** The person to move, if the table is shown as another seat sees it. */
  function waitingHuman(): number | null {
    const { player } = view.frame;
    const isHuman =
      player !== null && view.allows("viewer") && view.outline.humans.includes(player);
    return isHuman && view.status && !isOwnMove() ? player : null;
  }

  function words(): string {
    const { choices, status, outline } = view;
    const name = outline.names[view.frame.player ?? 0];
    if (view.requests.isOverdue) return WAITING;
    if (view.catchingUp) return `${name} is playing…`;
    if (status?.bot === "thinking") return `${name} is thinking…`;
    if (status?.bot === "stopped") return `${name} has not moved.`;
    if (view.covered) return "";
    const isAwaited = view.isSeated && view.at === view.last && !isOwnMove() && !view.frame.ending;
    if (typeof status?.next_viewer === "number") return "";
    if (!choices && (isAwaited || waitingHuman() !== null)) {
      return view.frame.player === view.you ? "You are to move." : `${name} is to move.`;
    }
    if (!choices) return view.isSeated && view.at < view.last ? "An earlier position." : "";
    return refusal() || instruction(choices);
  }

  function instruction({ prompt, placing }: Choices): string {
    if (picker.alternatives.length > 0) return "Choose how.";
    if (picker.inHand) return "Now choose where it goes, or pick it again to let go.";
    const target = tapped();
    if (target) return `${target.label}? ${hasRoomForSum() ? workedSum() : ""}`;
    if (placer.preview && hasRoomForSum()) return workedSum();
    if (placer.isAway) return "You have a piece to place.";
    const { spot } = placer;
    const { hint, hint_words } = view.status ?? {};
    const isElsewhere =
      spot && placing?.spots.some(({ move }) => move === hint) && spot.move !== hint;
    if (hint && !isElsewhere) return `Hint: ${hint_words}`;
    if (!spot?.note) return prompt;
    return `${prompt} Here:\u00a0${hasRoomForSum() ? spot.note : spot.note.split(" = ")[0]}`;
  }

  function hasRoomForSum(): boolean {
    return view.layout.width >= MIN_WIDTH_FOR_SUM * view.layout.zoom;
  }

  /** Why the ghost on show would score its points. */
  function workedSum(): string {
    const { preview, spot } = placer;
    if (preview) return `At its best spot:\u00a0${preview.spots[0].note}`;
    return spot?.move && spot.note.includes(" = ") ? spot.note : "";
  }

  function buttons(): Content[] {
    const { choices, status } = view;
    if (view.catchingUp) return [button("Skip", () => view.go(view.last))];
    if (status?.bot === "stopped")
      return [view.allows("resume") && button("Let it move", () => view.send("resume"))];
    if (placer.isAway)
      return [h("button.button.primary", { onclick: placer.comeBack }, "Back to your move")];
    const target = tapped();
    if (target)
      return [
        button("Cancel", () => view.set({ selection: null })),
        moveButton({ move: target.move, label: "Confirm" }),
      ];
    const viewer = status?.next_viewer;
    if (typeof viewer === "number") return [button("Pass the screen", () => view.set({ viewer }))];
    const offer = status?.offer;
    const offered = offer && button(offer.label, () => view.send("coach", offer.name));
    if (choices)
      return [...moveButtons(choices), offered, view.allows("hint") && hintButton(), backButton()];
    if (offered) return [offered];
    const mayHaveMoves = !status || status.choices;
    if (!view.inPlay && mayHaveMoves)
      return [button("Try another move", () => explore(true)), view.allows("hint") && hintButton()];
    const seat = waitingHuman();
    const name = view.outline.names[seat ?? 0];
    const sitDown =
      seat !== null && button(`Play as ${name}`, () => view.set({ viewer: waitingHuman() }));
    return [sitDown, backButton()];
  }

  function moveButtons(choices: Choices): Content[] {
    const { alternatives } = picker;
    const targets = alternatives.length > 0 ? alternatives : targetsOffTable(choices).buttons;
    // Beside moves on the table, a button such as "Pass" must not look like the thing to do.
    const isAside =
      alternatives.length === 0 && (choices.placing || choices.targets.some(({ piece }) => piece));
    const forTargets = targets.map((target) =>
      moveButton(target, isAside ? "button.button" : undefined),
    );
    if (!choices.placing) return [...forTargets, finishButton(choices)];
    const { ghosts } = choices.placing;
    const canPlace = legalSpots(choices.placing).length > 0;
    return [
      ...forTargets,
      canPlace && ghosts.length > 1 && keyButton("Turn", "R", placer.turn),
      canPlace && keyButton("Next spot", "N", placer.nextSpot),
      canPlace && placeButton(),
    ];
  }

  function placeButton(): HTMLElement {
    const disabled = placer.spot?.move ? null : "";
    return h("button.button.primary", { "data-confirm": "", disabled }, "Place");
  }

  /** The last move of a turn that can be revised is forced, and only says that the turn is done. */
  function finishButton({ targets, revisions }: Choices): Content {
    const isLast = targets.length === 1 && revisions.length > 0;
    return isLast && moveButton({ move: targets[0].move, label: "Finish" });
  }

  /** It asks for a hint, and then plays it. The prompt has the words, which may be many. */
  function hintButton(): HTMLElement {
    const { hint: move, hint_words } = view.status ?? {};
    if (!move || !view.choices) return button("Hint", askForHint);
    const el = moveButton({ move, label: "Play hint" }, "button.button.hinted");
    setAttribute(el, "aria-label", `Play hint: ${hint_words}`);
    return el;
  }

  function askForHint(): void {
    view.send("hint");
    if (!view.inPlay) explore(true);
  }

  /** The way out of playing from an earlier position. */
  function backButton(): Content {
    if (view.at >= view.last || !view.inPlay || view.coaching) return null;
    return view.isSeated
      ? button("Back to the game", () => view.go(view.last))
      : button("Just watch", () => explore(false));
  }

  function explore(on: boolean): void {
    view.exploring = on;
    view.pinnedSeat = null;
    view.paint();
  }

  function update(): void {
    el.hidden = !view.hasEngine;
    if (el.hidden) return;
    const { choices, status, catchingUp } = view;
    const { player } = view.frame;
    const text = words();
    const isYours = choices !== null && player === view.you;
    // A small screen has no room for more than the words, and the player's chip says it too.
    const yours = !view.layout.isSmall && h("b.you", {}, "Your turn");
    const who = isYours ? yours : text && player !== null && seatBadge(player);
    render(question, who, h("span", {}, text));
    render(sum, !hasRoomForSum() && workedSum());
    render(buttonRow, ...buttons());
    setClass(el, "asking", choices !== null);
    setClass(el, "sending", view.requests.pending !== null);
    setClass(el, "refusing", Boolean(refusal()));
    setClass(el, "thinking", status?.bot === "thinking" || catchingUp);
    guideFocus();
  }

  return { el, update };
}

/** A phone has no keys, and no room to name them. */
function keyButton(label: string, key: string, onclick: () => void): HTMLElement {
  return h("button.button", { onclick }, `${label} `, h("span.shortcut", {}, `(${key})`));
}
