// A control for each dial, and what turning them has changed.
import { type Content, focus, h, render, setAttribute, setClass } from "../dom/elements";
import { seatBadge, signedPoints } from "../dom/labels";
import { clamp } from "../numbers";
import type { Dial, Dials, Line } from "../protocol";
import type { Part } from "../state/changes";
import { changedLines, frameBefore, ownSetting, routeBefore } from "../state/dials";
import type { View } from "../state/view";

/** A dial with more values than this, or with more letters in all, is a slider. */
const MAX_BUTTONS = 6;
const MAX_LETTERS = 24;
const MAX_CHANGES = 6;
const STEPS: Record<string, number | undefined> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  Home: -Infinity,
  End: Infinity,
};

export function createDials(view: View, root: HTMLElement): Part {
  const wanted = () => view.get("_setting") || (view.outline.dials?.setting ?? "");
  const controls = (view.outline.dials?.dials ?? []).map((dial, at) =>
    createDial(
      dial,
      () => Number(wanted().split(",")[at]),
      (index) => view.set({ _setting: wanted().split(",").with(at, String(index)).join() }),
    ),
  );
  // It may have to scroll, which a keyboard must be able to do.
  const news = h("div.dial-news", { role: "status", tabindex: 0 });
  const el = h("div.dials", {}, news, h("div.dial-row", {}, ...controls.map((each) => each.el)));
  el.hidden = controls.length === 0;
  setClass(root, "with-dials", !el.hidden);

  /** A figure has no ledger, so a short one is spelled out here. */
  function sum(): Content[] | undefined {
    const lines = view.ledgers.flatMap((ledger, seat) => ledger.map((line) => ({ ...line, seat })));
    const fits = lines.length > 0 && lines.length <= MAX_CHANGES;
    if (!view.outline.small || view.last > 0 || !fits) return undefined;
    return lines.map((line) => lineInWords(line, signedPoints(line.points)));
  }

  function lineInWords({ seat, label }: Line & { seat: number }, ...points: Content[]): Content {
    const owner = view.ledgers.length > 1 && [seatBadge(seat), "\u00a0"];
    return h("span", {}, ...(owner || []), `${label} `, h("span.dial-change", {}, ...points));
  }

  function words(dials: Dials): Content[] {
    if (dials.setting !== wanted()) {
      return [view.hasEngine ? "Waiting for Python…" : "This setting was not saved with the page."];
    }
    if (dials.setting === ownSetting(dials)) return sum() ?? ["Turn a dial to try another rule."];
    const { lines, notes } = dials.settings[dials.setting];
    const note = notes[view.get("_line")] ?? notes[0];
    if (lines.length === 0) return [h("b", {}, note)];
    const [before, changes] = [frameBefore(view)?.ending?.result, changedLines(view)];
    const isCut = view.route.length < routeBefore(view).length;
    return [
      note && h(isCut ? "b" : "span", {}, note),
      before && before !== view.frame.ending?.result && h("b", {}, `Before: ${before}`),
      ...changes
        .slice(0, MAX_CHANGES)
        .map((line) =>
          lineInWords(line, signedPoints(line.before), " → ", signedPoints(line.points)),
        ),
      changes.length > MAX_CHANGES && `and ${changes.length - MAX_CHANGES} more.`,
      changes.length === 0 && "No points change here.",
    ];
  }

  function update(): void {
    const { dials } = view.outline;
    if (!dials) return;
    for (const control of controls) control.update();
    render(news, ...words(dials));
    const hasTable = dials.setting === wanted() && dials.settings[dials.setting].lines.length > 0;
    setClass(root, "unscored", !hasTable);
  }

  return { el, update };
}

function createDial(dial: Dial, value: () => number, turn: (index: number) => void): Part {
  const { name, labels, own } = dial;
  const hasButtons = labels.length <= MAX_BUTTONS && labels.join("").length <= MAX_LETTERS;
  const control = (hasButtons ? createButtons : createSlider)(dial, value, turn);
  const el = h("div.dial", {}, h("code", {}, name), control.el);
  setAttribute(el, "title", `The game's own value is ${labels[own]}.`);
  el.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    // Anywhere else on the board, these keys go through the game.
    event.stopPropagation();
    event.preventDefault();
    turn(clamp(value() + step, 0, labels.length - 1));
    focus(el.querySelector<HTMLElement>("[aria-checked=true]"));
  });
  return { el, update: control.update };
}

function createButtons(dial: Dial, value: () => number, turn: (index: number) => void): Part {
  const buttons = dial.labels.map((label, index) =>
    h("button.button", { role: "radio", onclick: () => turn(index) }, label),
  );
  setClass(buttons[dial.own], "own", true);
  return {
    el: h("div.dial-values", { role: "radiogroup", "aria-label": dial.name }, ...buttons),
    update() {
      for (const [index, el] of buttons.entries()) {
        setAttribute(el, "aria-checked", index === value());
        el.tabIndex = index === value() ? 0 : -1;
      }
    },
  };
}

function createSlider(dial: Dial, value: () => number, turn: (index: number) => void): Part {
  const { name, labels, own } = dial;
  const slider = h("input", { type: "range", max: labels.length - 1, "aria-label": name });
  slider.addEventListener("input", () => turn(slider.valueAsNumber));
  const shown = h("b");
  shown.style.minWidth = `${Math.max(...labels.map((label) => label.length))}ch`;
  const attributes = { "aria-label": `Back to ${labels[own]}`, onclick: () => turn(own) };
  const back = h("button.button", attributes, "Reset");
  return {
    el: h("div.dial-values", {}, slider, shown, back),
    update() {
      slider.value = String(value());
      setAttribute(slider, "aria-valuetext", labels[value()]);
      render(shown, labels[value()]);
      back.disabled = value() === own;
    },
  };
}
