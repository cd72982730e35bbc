// The match with its dials turned, and how that differs from the match as it was played.
import type { Child, Dials, Frame, Line, Outline, Values } from "../protocol";
import { derived } from "./changes";
import type { Model, View } from "./view";

/** The model, with the lines of the wanted setting in its outline as soon as those are drawn. */
export function withDials(model: Model): Model {
  if (!model.get("_outline").dials) return model;
  const outline = derived(
    () => [model.get("_outline"), model.get("_setting")],
    () => turned(model.get("_outline"), model.get("_setting")),
  );
  return {
    get: (name) => (name === "_outline" ? (outline() as Values[typeof name]) : model.get(name)),
    set: (name, value) => model.set(name, value),
    save_changes: () => model.save_changes(),
    on: (event, listener) => model.on(event, listener),
    off: (event, listener) => model.off(event, listener),
  };
}

function turned(outline: Outline, wanted = ""): Outline {
  const dials = outline.dials as Dials;
  const setting = wanted in dials.settings ? wanted : dials.setting;
  const { lines } = dials.settings[setting];
  return { ...outline, lines: lines.length ? lines : outline.lines, dials: { ...dials, setting } };
}

export function ownSetting({ dials }: Dials): string {
  return dials.map(({ own }) => own).join();
}

/** The frames of the line under the game's own rules. There are none until a dial is turned. */
export function routeBefore(view: View): number[] {
  const { dials } = view.outline;
  if (!dials || dials.setting === ownSetting(dials)) return [];
  const { lines } = dials.settings[ownSetting(dials)];
  return view.frames.routeTo(lines[view.get("_line")] ?? lines[0]);
}

export function frameBefore(view: View): Frame | undefined {
  const index = routeBefore(view).at(view.at);
  return index === undefined ? undefined : view.frames.frame(index);
}

/** A line of a ledger that a dial has added, removed or given other points. */
export interface Change extends Line {
  seat: number;
  before: number;
}

export function changedLines(view: View): Change[] {
  return (frameBefore(view)?.ledgers ?? []).flatMap((ledger, seat) => {
    const changes = new Map<string, Change>();
    const add = (line: Line, side: "before" | "points") => {
      const change = changes.get(line.id) ?? { ...line, seat, before: 0, points: 0 };
      changes.set(line.id, { ...change, [side]: change[side] + line.points });
    };
    for (const line of view.ledgers[seat]) add(line, "points");
    for (const line of view.frames.ledger(ledger)) add(line, "before");
    return [...changes.values()].filter(({ before, points }) => before !== points);
  });
}

/** The pieces that a dial has drawn otherwise, such as a card with another cost. */
export function changedPieces(view: View): string[] {
  const before = frameBefore(view);
  if (!before) return [];
  const { frames } = view;
  const drawings = (frame: Frame) =>
    frames.panels(frame).flatMap((panel) => frames.items(panel).map(({ drawing }) => drawing));
  // Only equal drawings share the index of their group.
  const old = new Set(drawings(before));
  for (const index of old) {
    for (const child of frames.group(index).children) if (typeof child === "number") old.add(child);
  }

  /** A zone is not lit for a card in it. */
  function innermost(index: Child): string[] {
    if (typeof index === "string" || old.has(index)) return [];
    const { attributes, children } = frames.group(index);
    const inner = children.flatMap(innermost);
    const id = / data-piece='([^']*)'/.exec(attributes)?.[1];
    return inner.length > 0 || !id ? inner : [unescaped(id)];
  }

  return drawings(view.frame).flatMap(innermost);
}

function unescaped(markup: string): string {
  if (!markup.includes("&")) return markup;
  return new DOMParser().parseFromString(markup, "text/html").body.textContent;
}
