// Draws the piece that is being placed, its note, and a dot on each legal spot.
import { findAll, h, setAttribute, setChildren, setClass } from "../dom/elements";
import { centreOf, holds, overlap, padded, type Rect, rectIn } from "../geometry";
import { clamp } from "../numbers";
import type { Placing, Spot } from "../protocol";
import type { Drawing } from "../table/drawing";
import { MIN_TEXT } from "../table/markup";
import { centreAt, legalSpots, rectAt } from "./spots";

/** In pixels, at any zoom of the drawing. A refusal is longer than a note of points. */
const NOTE_SIZE = 18;
const REFUSAL_SIZE = 13;
const MARGIN = 4;
/** As parts of the font's size. */
const LETTER_WIDTH = 0.65;
const LINE_HEIGHT = 1.25;

/** Make a panel one to place on, or with null an ordinary one again. */
export function showSpots({ svg, layer }: Drawing, placing: Placing | null): void {
  setAttribute(svg, "tabindex", placing ? 0 : null);
  setClass(svg, "placing", placing !== null);
  setChildren(layer);
  svg.querySelector(".bw-spots")?.remove();
  if (!placing) return;
  // Beneath the drawing they cover nothing, but a board that is drawn solid would hide them.
  if (placing.grid) svg.prepend(dotsOf(placing));
  else layer.before(dotsOf(placing));
}

/** Show where a piece on offer would fit, with its ghost on the first spot. */
export function showPreview(drawing: Drawing, preview: Placing): void {
  showGhost(drawing, preview, preview.spots[0]);
  const { layer } = drawing;
  layer.firstElementChild?.firstElementChild?.classList.add("bw-preview");
  layer.prepend(dotsOf(preview));
}

function dotsOf(placing: Placing): SVGElement {
  const centres = legalSpots(placing).map((spot) => centreAt(placing, spot));
  return h("path.spots", { d: centres.map(({ x, y }) => `M${x} ${y}h0`).join("") });
}

/** This lays the page out. */
export function showGhost({ svg, layer }: Drawing, placing: Placing, spot: Spot): void {
  const art = h("g.art", { transform: `translate(${spot.x} ${spot.y})` });
  art.innerHTML = placing.ghosts[spot.turns].svg;
  const ghost = h(spot.move ? "g.ghost" : "g.ghost.refused", { "data-spot": spot.move }, art);
  setChildren(layer, ghost);

  const scale = svg.getScreenCTM()?.a ?? 1;
  const panel = svg.getBoundingClientRect();
  const unreadable = findAll(art, "text").filter((text) => !isReadable(text, panel));
  // In a label, a number's disc goes with it.
  for (const text of unreadable) {
    (text.matches("[data-detail] g circle + text") ? text.parentElement : text)?.remove();
  }
  const size = (spot.move ? NOTE_SIZE : REFUSAL_SIZE) / scale;
  const space = padded(rectOfView(svg), -MARGIN / scale);
  const labels = findAll(svg, "text").map((text) => rectIn(svg, text.getBoundingClientRect()));
  // The prompt has room to work the sum.
  const [note] = spot.note.split(" = ");
  addNote(ghost, note, size, rectAt(placing, spot), space, labels);
}

function rectOfView(svg: SVGSVGElement): Rect {
  const { x, y, width, height } = svg.viewBox.baseVal;
  return { x, y, width, height };
}

function isReadable(text: Element, panel: Rect): boolean {
  const { a, b } = (text as SVGTextElement).getScreenCTM() ?? new DOMMatrix();
  const pixels = Number.parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
  return pixels >= MIN_TEXT && holds(panel, text.getBoundingClientRect());
}

/**
 * The note stands above the piece, where no finger hides it, unless it covers fewer of the labels
 * elsewhere. It stays inside the space.
 */
function addNote(
  ghost: SVGGElement,
  note: string,
  size: number,
  piece: Rect,
  space: Rect,
  labels: Rect[],
): void {
  const letters = Math.max(1, Math.floor(space.width / (size * LETTER_WIDTH)));
  const lines = note.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "gu"));
  if (!lines) return;
  const texts = lines.map((line) => h("text", { "font-size": size }, line));
  ghost.append(...texts);
  const half = Math.max(...texts.map((text) => text.getComputedTextLength())) / 2;
  const height = lines.length * size * LINE_HEIGHT;
  const middle = centreOf(piece);
  const places = [
    { x: middle.x - half, y: piece.y - height },
    { x: middle.x - half, y: piece.y + piece.height },
    { x: piece.x + piece.width + size / 4, y: middle.y - height / 2 },
    { x: piece.x - 2 * half - size / 4, y: middle.y - height / 2 },
  ].map(({ x, y }) => ({
    x: clamp(x, space.x, space.x + space.width - 2 * half),
    y: clamp(y, space.y, space.y + space.height - height),
    width: 2 * half,
    height,
  }));
  const covered = places.map((place) => labels.filter((label) => overlap(place, label)).length);
  const { x, y } = places[covered.indexOf(Math.min(...covered))];
  for (const [index, text] of texts.entries()) {
    setAttribute(text, "x", x + half);
    setAttribute(text, "y", y + (index + 0.5) * size * LINE_HEIGHT);
  }
}
