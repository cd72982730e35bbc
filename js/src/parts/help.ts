// How to play: the game's own words, and then the board's.
import { iconButton } from "../dom/buttons";
import { focus, h, setAttribute, setChildren } from "../dom/elements";
import { canFillScreen } from "../dom/full-screen";
import { glyph } from "../dom/glyph";
import type { HelpRow, HelpSection } from "../protocol";
import type { Part } from "../state/changes";
import type { View } from "../state/view";

const THE_BOARD = [
  "Point at a piece or a score to see the reason for its points. Click it to keep the reason.",
  "Click a seat's name to keep that seat in view. Drag the table to look round it.",
];
const BY_TOUCH = [
  "Tap a piece to read it, or a score to see its reason. A piece with an outline can be played.",
  "Tap a seat's name to keep that seat in view. Pinch the table to zoom, and drag it to look round.",
];
const KEYS = [
  ["→ ←", "Forward or back a turn. With Shift, a move."],
  ["Home, End", "The start or the end"],
  ["Space", "Play by itself, or pause"],
  ["Page Down, Up", "For a clicker: through the turns, and then the final scoring"],
  ["E", "Explain the score, a line for each press"],
  ["+ − 0", "Zoom in, zoom out, fit"],
  ["Tab, Enter", "Go to a piece that can be played, and choose it"],
  ["R, N", "Turn the piece being placed, or try its next spot"],
  ["H", "Hint"],
  ["Ctrl Z, Ctrl Y", "Undo and redo"],
  ["F", "Full screen"],
  ["Esc", "Close, clear the selection, or put the piece away"],
  ["?", "This page"],
];

export interface Help extends Part {
  opener: HTMLElement;
  readonly isOpen: boolean;
  toggle(): void;
}

export function createHelp(view: View, root: HTMLElement): Help {
  const el = h("div.help", { role: "dialog", "aria-label": "How to play", hidden: "" });
  const pages = h("div.help-pages", { tabindex: 0 });
  const opener = h(
    "button.button.tool.question",
    { title: "How to play (?)", "aria-label": "How to play", onclick: toggle },
    "?",
  );

  function fill(): void {
    const hasKeys = !matchMedia("(pointer: coarse)").matches;
    const plain = (hasKeys ? THE_BOARD : BY_TOUCH).map((text) => ({ picture: null, text }));
    const sections = [...(view.get("_help") ?? []), { heading: "The board", rows: plain }];
    const keys = KEYS.filter(([key]) => key !== "F" || canFillScreen()).map(([key, does]) =>
      h("p", {}, h("kbd", {}, key), h("span", {}, does)),
    );
    setChildren(pages, ...helpSections(sections), hasKeys && section("Keys", keys));
    const close = iconButton("Close (Esc)", "close", toggle);
    setChildren(el, h("div.card-title", {}, h("b", {}, "How to play"), close), pages);
  }

  function toggle(): void {
    if (!el.firstChild) fill();
    el.hidden = !el.hidden;
    setAttribute(opener, "aria-expanded", !el.hidden);
    focus(el.hidden ? root : pages);
  }

  return {
    el,
    opener,
    toggle,
    get isOpen() {
      return !el.hidden;
    },
    update() {},
  };
}

export function helpSections(sections: HelpSection[]): HTMLElement[] {
  return sections.map(({ heading, rows }) => section(heading, rows.map(row)));
}

function section(heading: string, rows: HTMLElement[]): HTMLElement {
  return h("section", {}, heading && h("b", {}, heading), ...rows);
}

function row({ picture, text }: HelpRow): HTMLElement {
  return h("p", {}, picture && glyph(picture, "natural"), h("span", { dir: "auto" }, text));
}
