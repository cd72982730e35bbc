// The bar that asks for a move, or says why none can be made.
import { button } from "../dom/buttons";
import { type Content, h, setChildren, setClass } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import type { Choices } from "../protocol";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";
import type { MoveInput } from "./input";
import { moveButton, targetsOffTable } from "./palette";

/** True of a notebook's kernel, and of Python in the page. */
const WAITING = "Waiting for Python, which is busy or has stopped.";

export function createPrompt(view: View, { picker, placer, guideFocus }: MoveInput): Part {
  const question = h("div.prompt", { "aria-live": "polite" });
  const buttonRow = h("div.choices");
  const el = h("div.ask", {}, question, buttonRow);
  const questionChanged = changeDetector();
  const buttonsChanged = changeDetector();

  function refusal(): string | undefined {
    return picker.refusal || placer.refusal;
  }

  /** The person to move, if the table is shown as another seat sees it. */
  function waitingHuman(): number | null {
    const { player } = view.frame;
    const isHuman = player !== null && view.outline.humans.includes(player);
    return isHuman && view.status && (view.get("viewer") ?? player) !== player ? player : null;
  }

  function words(): string {
    const { choices, status, outline } = view;
    const name = outline.names[view.frame.player ?? 0];
    if (view.requests.isOverdue) return WAITING;
    if (view.catchingUp) return `${name} is playing…`;
    if (status?.bot === "thinking") return `${name} is thinking…`;
    if (status?.bot === "stopped") return `${name} has not moved.`;
    if (view.covered) return "";
    if (!choices && waitingHuman() !== null) return `${name} is to move.`;
    if (!choices) return view.isSeated && view.at < view.last ? "An earlier position." : "";
    return refusal() || instruction(choices);
  }

  function instruction({ prompt }: Choices): string {
    if (picker.alternatives.length > 0) return "Choose how.";
    if (picker.inHand) return "Now choose where it goes.";
    return placer.note === undefined ? prompt : `${prompt} Here: ${placer.note}`;
  }

  function buttons(): Content[] {
    const { choices, status } = view;
    if (view.catchingUp) return [button("Skip", () => view.go(view.last))];
    if (status?.bot === "stopped") return [button("Let it move", () => view.send("resume"))];
    if (choices) return [...moveButtons(choices), hintButton(choices), backButton()];
    const mayHaveMoves = !status || status.choices;
    if (!view.inPlay && mayHaveMoves) return [button("Try another move", () => explore(true))];
    const seat = waitingHuman();
    const name = view.outline.names[seat ?? 0];
    const sitDown = seat !== null && button(`Play as ${name}`, () => view.set({ viewer: seat }));
    return [sitDown, backButton()];
  }

  function moveButtons(choices: Choices): HTMLElement[] {
    const { alternatives } = picker;
    const targets = alternatives.length > 0 ? alternatives : targetsOffTable(choices).buttons;
    const forTargets = targets.map((target) => moveButton(target));
    if (!choices.placing) return forTargets;
    const { cancel } = choices.placing;
    return [
      ...forTargets,
      ...(cancel ? [moveButton({ move: cancel, label: "Put it away" }, "button.button")] : []),
      button("Turn (R)", placer.turn),
      button("Next spot (N)", placer.nextSpot),
      h("button.button.primary", { "data-confirm": "" }, "Place"),
    ];
  }

  /** It asks for a hint, and then plays it. */
  function hintButton({ targets }: Choices): HTMLElement {
    const move = view.status?.hint;
    if (!move) return button("Hint", () => view.send("hint"));
    const label = targets.find((target) => target.move === move)?.label ?? move;
    return moveButton({ move, label: `Hint: ${label}` }, "button.button.hinted");
  }

  /** The way out of playing from an earlier position. */
  function backButton(): Content {
    if (view.at >= view.last || !view.inPlay) return null;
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
    const { choices, status, catchingUp } = view;
    const { player } = view.frame;
    const text = words();
    if (questionChanged(text, player)) {
      setChildren(question, text && player !== null && seatBadge(player), h("span", {}, text));
    }
    const position = [view.positionId, view.last, view.inPlay, catchingUp];
    const engine = [!status, !choices, status?.bot, status?.hint];
    if (buttonsChanged(...position, ...engine, picker.inHand, picker.destination)) {
      setChildren(buttonRow, ...buttons());
    }
    el.hidden = !view.hasEngine;
    setClass(el, "asking", choices !== null);
    setClass(el, "refusing", Boolean(refusal()));
    setClass(el, "thinking", status?.bot === "thinking" || catchingUp);
    guideFocus();
  }

  return { el, update };
}
