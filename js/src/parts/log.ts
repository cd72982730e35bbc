// The moves of the line being followed, with its variations and comments.
import { button } from "../dom/buttons";
import { type Content, h, scrollToRow, setAttribute, setChildren, setClass } from "../dom/elements";
import { seatBadge } from "../dom/labels";
import { derived, type Part } from "../state/changes";
import type { View } from "../state/view";
import { createCommentForm } from "./commenting";

const MAIN_LINE = 0;

/** Where another line parts from the one being followed. */
interface Branch {
  line: number;
  /** The place of its first own move, and the frame that this move leads to. */
  at: number;
  frame: number;
}

export function createLog(view: View): Part {
  const lineBar = h("div.lines");
  const list = h("div.list");
  const commentForm = createCommentForm(view);
  const el = h("div.sheet.log", {}, lineBar, list, commentForm.el);
  const forgetLastViewer = derived(
    () => [view.outline.epoch],
    () => setChildren(list),
  );
  const rows = derived(() => [view.route], build);
  const markCurrentRow = derived(() => [rows(), view.at], markRow);

  /** Returns the row for each place in the route. */
  function build(): HTMLElement[] {
    const { route } = view;
    const branches = findBranches(view);
    const rows = route.map((_, at) => moveRow(view, at));
    const children = rows.flatMap((row, at) => {
      const comment = view.outline.comments[route[at]];
      const here = branches.filter((branch) => branch.at === at);
      return [
        row,
        comment && h("p.comment", {}, comment),
        ...here.map((branch) => branchRow(view, branch)),
      ];
    });
    setChildren(list, ...children);
    setChildren(lineBar, ...lineControls(view, branches));
    return rows;
  }

  function markRow(): void {
    const current = rows()[view.at];
    for (const row of rows()) {
      setAttribute(row, "aria-current", row === current ? "step" : null);
      setAttribute(row, "tabindex", row === current ? 0 : -1);
    }
    requestAnimationFrame(() => scrollToRow(list, current));
  }

  function update(): void {
    // A hidden log can wait, except that the last viewer's secrets must go.
    forgetLastViewer();
    if (el.hidden || view.covered) return;
    markCurrentRow();
    commentForm.update();
  }

  return { el, update };
}

/** Lines that begin with the same move count as one branch. */
function findBranches({ outline, frames, route }: View): Branch[] {
  const byFrame = new Map<number, Branch>();
  for (const [line, last] of outline.lines.entries()) {
    const other = frames.routeTo(last);
    const at = other.findIndex((frame, index) => frame !== route[index]);
    const frame = other[at];
    if (at > 0 && !byFrame.has(frame)) byFrame.set(frame, { line, at, frame });
  }
  return [...byFrame.values()];
}

function lineName(line: number): string {
  return line === MAIN_LINE ? "Main line" : `Variation ${line}`;
}

/** The row for the move that led to a place in the route. */
function moveRow(view: View, at: number): HTMLElement {
  const attributes = { tabindex: -1, onclick: () => view.go(at) };
  if (at === 0) return h("button.row", attributes, h("span", {}, "Start"));
  const { player, turn } = view.frameAt(at - 1);
  const { sentence } = view.frameAt(at);
  const row = h("button.row", attributes, seatBadge(player ?? 0), h("span", {}, sentence));
  setClass(row, "new-turn", at === 1 || turn !== view.frameAt(at - 2).turn);
  return row;
}

function branchRow(view: View, { line, at, frame }: Branch): HTMLElement {
  const words = `${lineName(line)}: ${view.frames.frame(frame).sentence}`;
  return h("button.row.branch", { onclick: () => view.go(at, line) }, words);
}

/** The name of the line being followed, and what can be done with it. */
function lineControls(view: View, branches: Branch[]): Content[] {
  const line = view.get("_line");
  const name = view.outline.lines.length > 1 && h("b", {}, lineName(line));
  if (line === MAIN_LINE) return [name];
  const fork = branches.find((branch) => branch.line === MAIN_LINE)?.at ?? 0;
  return [
    name,
    button("Main line", () => view.go(Math.min(view.at, fork), MAIN_LINE)),
    view.allows("promote") && button("Promote", () => view.send("promote", "", view.last)),
    view.allows("delete") && button("Delete", () => view.send("delete", "", view.last)),
  ];
}
