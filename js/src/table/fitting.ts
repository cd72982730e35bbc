// The scale at which the small panels are drawn.
import { rectOf, type Size, scaleToFit } from "../geometry";
import type { Item, Panel } from "../protocol";
import type { Frames } from "../state/frames";
import type { View } from "../state/view";
import { minScale } from "./drawing";

/** In pixels, as in the style sheet. */
const ITEM_GAP = 3;
const PANEL_PADDING = 8;
const HEADING_HEIGHT = 22;
const SECOND_LINE = 18;
const STEP = 0.05;

/** A tray wraps, so its items need not shrink much. */
const MIN_TRAY_SCALE = 0.92;

/** The scale that is wanted, or the larger one that the item needs. */
export function scaleOfItem(frames: Frames, panel: Panel, item: Item, wanted: number): number {
  return Math.max(wanted, minScale(frames, item), panel.is_tray ? MIN_TRAY_SCALE : 0);
}

/** A side panel that is no tray cannot wrap, so it is never drawn larger than its column. */
export function largestScale({ layout }: View, panel: Panel, item: Item): number {
  if (!isPlainSide(panel)) return Infinity;
  const height = layout.shape === "phone" ? Infinity : layout.bodyHeight - 2 * HEADING_HEIGHT;
  return scaleToFit(rectOf(item.box), { width: layout.column - PANEL_PADDING - 1, height });
}

/** The width of a column in which the text of those panels can be read, now and at the end. */
export function widthOfSides(view: View): number {
  const { frames, panels, last } = view;
  const sides = [...panels, ...frames.panels(view.frameAt(last))].filter(isPlainSide);
  const items = sides.flatMap((panel) => frames.items(panel));
  const widths = items.map((item) => rectOf(item.box).width * minScale(frames, item));
  return Math.max(0, ...widths) + PANEL_PADDING + 2;
}

/** On a phone on its side, trays that are too tall together get two items to a row. */
export function widthOfColumn({ layout, frames, panels, choices, seat, tab }: View): number {
  const { shape, column, bodyHeight } = layout;
  if (shape !== "sideways" || !choices) return column;
  const inTab = panels.filter((panel) => panel.tab === tab);
  const shown = inTab.length > 0 ? inTab : panels.filter((p) => p.place === "side" && !p.tab);
  const sizes = shown
    .filter((panel) => panel.is_tray && (panel.seat ?? seat) === seat)
    .map((panel) => wrappedSize(frames, panel, 0, column - PANEL_PADDING));
  // A heading may take a second line.
  const height = sizes.reduce((sum, size) => sum + size.height + PANEL_PADDING, SECOND_LINE);
  return height > bodyHeight
    ? Math.max(column, 2 * sizes[0].width + ITEM_GAP + PANEL_PADDING)
    : column;
}

function isPlainSide({ place, is_tray }: Panel): boolean {
  return place === "side" && !is_tray;
}

/** The largest scale, up to `largest`, at which panels fit a space one above the other. */
export function scaleInColumn(frames: Frames, panels: Panel[], space: Size, largest: number) {
  const width = space.width - PANEL_PADDING;
  return largestThat(largest, (scale) => {
    const sizes = panels.map((panel) => wrappedSize(frames, panel, scale, width));
    const height = sizes.reduce((sum, size) => sum + size.height + PANEL_PADDING, 0);
    return height <= space.height && sizes.every((size) => size.width <= width);
  });
}

/** The same, for panels side by side. */
export function scaleInStrip(frames: Frames, panels: Panel[], space: Size, largest: number) {
  return largestThat(largest, (scale) => {
    const sizes = panels.map((panel) => wrappedSize(frames, panel, scale, Infinity));
    const width = sizes.reduce((sum, size) => sum + size.width + 2 * PANEL_PADDING, 0);
    return width <= space.width && sizes.every((size) => size.height <= space.height);
  });
}

/** If nothing fits the answer is small, and each drawing is then as large as its text needs. */
function largestThat(largest: number, fits: (scale: number) => boolean): number {
  let scale = largest;
  while (scale > 4 * STEP && !fits(scale)) scale -= STEP;
  return scale;
}

/** The size of a panel whose items wrap at a width. */
function wrappedSize(frames: Frames, panel: Panel, wanted: number, maxWidth: number): Size {
  const top = panel.title || panel.note || panel.seat !== null ? HEADING_HEIGHT : 0;
  const size = { width: 0, height: top };
  let [x, y] = [0, top];
  for (const item of frames.items(panel)) {
    const box = rectOf(item.box);
    const scale = scaleOfItem(frames, panel, item, wanted);
    const [width, height] = [Math.ceil(box.width * scale), Math.ceil(box.height * scale)];
    if (x > 0 && x + width > maxWidth) [x, y] = [0, size.height + ITEM_GAP];
    size.width = Math.max(size.width, x + width);
    size.height = Math.max(size.height, y + height);
    x += width + ITEM_GAP;
  }
  return size;
}
