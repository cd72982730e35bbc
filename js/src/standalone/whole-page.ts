// A page that holds nothing but a board.
import { focus } from "../dom/elements";

/** Give the board in this holder the whole window, and the keys from the start. */
export function takeWholePage(holder: HTMLElement): void {
  // A Content Security Policy may refuse the same style as an attribute.
  document.body.style.cssText = "margin:0;--bw-height:max(100dvh,300px)";
  // Taking the focus at once would take it from the page around a frame.
  document.addEventListener("keydown", (event) => {
    const board = holder.querySelector<HTMLElement>(".bw-board");
    if (!board || event.target !== document.body || event.key === "Tab") return;
    focus(board);
    if (!board.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
}
