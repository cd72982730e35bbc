// Marks pieces by their own outline. The marks are shapes in a layer over the drawing, since WebKit
// paints no CSS outline or shadow on a group.
import { arrangeChildren, closest, findAll, h, setAttribute, setClass } from "../dom/elements";
import { around, padded, type Rect } from "../geometry";
import { randomId } from "../numbers";
import { derived, type Part } from "../state/changes";
import type { View } from "../state/view";

/** The kinds of mark, and what gets each. A later kind wins, and lies on top. */
const KINDS = Object.entries({
  playable: ".bw-target:not(.bw-resting)",
  lit: "[data-piece].bw-lit",
  taking: ".bw-taking",
  hinted: "g.bw-hinted",
  selected: "[data-piece].bw-selected",
  picked: ".bw-picked",
  ghost: ".bw-ghost > .bw-art",
  refused: ".bw-refused > .bw-art",
});
const FOCUSED = ":is(.bw-target,.bw-editable):focus-visible";
const MARKED = [...KINDS.map(([, selector]) => selector), FOCUSED].join();
/** The strokes of one mark, from the bottom up. The style sheet shows those that its kind needs. */
const STROKES = ["halo", "casing", "line"];

/** What a mark keeps of a shape. */
const GEOMETRY = ["d", "x", "y", "width", "height", "rx", "cx", "cy", "r"];
/** A shape is a piece's outline if its box has this share of the piece's box. */
const MIN_COVER = 0.6;
/** The radius of the box that stands in for an outline, as a share of its shorter side. */
const ROUNDING = 0.12;
/** The share of a text's box that is empty above its letters, and again below them. */
const LEADING = 0.14;
/** A few playable pieces glow. Many, such as the cells of a grid, would hide the table. */
const MAX_GLOWING = 14;
/** In pixels: further than any mark reaches from its drawing. */
const FAR = 1e5;

/** Call `update` when the pieces have their classes. It lays the page out if any is marked. */
export function createOutlines(view: View, root: HTMLElement): Pick<Part, "update"> {
  let layers = new Map<SVGSVGElement, Layer>();
  let hovered: Element | null = null;

  function update(): void {
    // A replay's steps are mostly of this kind, and must be quick.
    if (layers.size === 0 && !view.choices && !root.querySelector(".bw-lit")) return;
    const byDrawing = new Map<SVGSVGElement, SVGGElement[]>();
    for (const piece of root.querySelectorAll(MARKED)) {
      if (!(piece instanceof SVGGElement) || !piece.ownerSVGElement) continue;
      const pieces = byDrawing.get(piece.ownerSVGElement) ?? [];
      pieces.push(piece);
      byDrawing.set(piece.ownerSVGElement, pieces);
    }
    for (const [svg, layer] of layers) if (!byDrawing.has(svg)) layer.el.remove();
    layers = new Map(
      [...byDrawing.keys()].map((svg) => [svg, layers.get(svg) ?? new Layer(svg, view)]),
    );
    // All is measured before anything is changed, so that the page is laid out once.
    for (const [svg, pieces] of byDrawing) layers.get(svg)?.measure(pieces);
    for (const layer of layers.values()) layer.show(hovered);
  }

  function hover(event: PointerEvent): void {
    const target = event.pointerType === "touch" ? null : closest(event, ".bw-target");
    if (target === hovered) return;
    hovered = target;
    update();
  }

  root.addEventListener("pointerover", hover);
  root.addEventListener("pointerleave", hover);
  root.addEventListener("focusin", update);
  root.addEventListener("focusout", () => requestAnimationFrame(update));
  return { update };
}

/** The marks of one drawing. They have gaps where they would cross its text. */
class Layer {
  readonly el = h("g.outlines", { "aria-hidden": true });
  readonly #svg: SVGSVGElement;
  readonly #art: SVGGElement;
  readonly #marksGroup = h("g");
  readonly #clip = h("path", { "clip-rule": "evenodd" });
  #gaps = "";
  #marks = new Map<SVGGElement, SVGGElement>();
  readonly #measureText: () => string;

  constructor(svg: SVGSVGElement, view: View) {
    this.#svg = svg;
    this.#art = svg.querySelector("g") as SVGGElement;
    this.#measureText = derived(
      // The zoom chooses which labels are drawn.
      () => [this.#isShown, view.positionId, matrixOf(this.#art).a],
      () => {
        this.#marks.clear();
        return this.#isShown ? allButText(this.#art, matrixOf(this.#art).inverse()) : "";
      },
    );
    // A page may have many boards, from several copies of this script.
    const id = `bw-${randomId()}`;
    setAttribute(this.#marksGroup, "clip-path", `url(#${id})`);
    this.el.append(h("clipPath", { id }, this.#clip), this.#marksGroup);
  }

  get #isShown(): boolean {
    return this.#svg.getClientRects().length > 0;
  }

  measure(pieces: SVGGElement[]): void {
    const toUnits = matrixOf(this.#art).inverse();
    this.#gaps = this.#measureText();
    // A ghost is no part of the art, and moves while the position stays.
    const known = (piece: SVGGElement) => this.#art.contains(piece) && this.#marks.get(piece);
    const shown = this.#isShown ? pieces : [];
    this.#marks = new Map(shown.map((piece) => [piece, known(piece) || keptMark(piece, toUnits)]));
  }

  show(hovered: Element | null): void {
    const ranked = [...this.#marks].map(([piece, mark]) => {
      const rank = KINDS.findLastIndex(([, selector]) => piece.matches(selector));
      const hasFocus = piece.matches(FOCUSED);
      setAttribute(mark, "data-kind", KINDS[rank]?.[0]);
      setClass(mark, "hovered", piece === hovered);
      setClass(mark, "focused", hasFocus);
      return { mark, rank: hasFocus || piece === hovered ? KINDS.length : rank };
    });
    const marks = ranked.sort((a, b) => a.rank - b.rank).map(({ mark }) => mark);
    setClass(this.el, "few", marks.length <= MAX_GLOWING);
    arrangeChildren(this.#marksGroup, marks);
    setAttribute(this.#clip, "d", this.#gaps);
    // Beside the art and not in it, since patching counts the art's children.
    if (!this.el.parentNode) this.#art.after(this.el);
  }
}

const lastMarks = new WeakMap<Element, { look: string; mark: SVGGElement }>();

/** A piece keeps its mark while it looks the same, since a grid may have thousands of them. */
function keptMark(piece: SVGGElement, toUnits: DOMMatrix): SVGGElement {
  const { a, b, e, f } = toUnits.multiply(matrixOf(piece));
  const look = [a, b, e, f].map((each) => Math.round(100 * each)).join() + piece.innerHTML;
  const last = lastMarks.get(piece);
  const mark = last?.look === look ? last.mark : markFor(piece, toUnits);
  lastMarks.set(piece, { look, mark });
  return mark;
}

function markFor(piece: SVGGElement, toUnits: DOMMatrix): SVGGElement {
  const own = outlineOf(piece);
  const shape = own ?? roundedBox(piece.getBBox());
  const { a, b, c, d, e, f } = toUnits.multiply(matrixOf(own ?? piece));
  const strokes = STROKES.map((name) => {
    const copy = shape.cloneNode() as SVGElement;
    for (const each of copy.getAttributeNames())
      if (!GEOMETRY.includes(each)) copy.removeAttribute(each);
    setClass(copy, `outline-${name}`, true);
    return copy;
  });
  const attributes = {
    transform: `matrix(${[a, b, c, d, e, f].join()})`,
    "data-outline-of": piece.dataset.piece ?? piece.dataset.move,
  };
  return h("g.outline", attributes, ...strokes);
}

/** The largest closed shape of a piece, if it covers most of the piece. */
function outlineOf(piece: SVGGElement): SVGGraphicsElement | undefined {
  const parts = [...piece.querySelectorAll<SVGGraphicsElement>("rect, circle, path, text")]
    .filter((el) => !el.closest("[data-line]") || piece.closest("[data-line]"))
    .map((el) => ({ el, box: el.getBoundingClientRect() }))
    .filter(({ box }) => area(box) > 0);
  const closed = parts.filter(({ el }) => isClosed(el));
  const largest = closed.sort((a, b) => area(b.box) - area(a.box)).at(0);
  const whole = around(parts.map(({ box }) => box));
  return largest && area(largest.box) >= MIN_COVER * area(whole) ? largest.el : undefined;
}

function isClosed(el: SVGGraphicsElement): boolean {
  if (el.tagName !== "path") return el.tagName !== "text";
  return /z\s*$/i.test(el.getAttribute("d") ?? "");
}

function area({ width, height }: Rect): number {
  return width * height;
}

function roundedBox({ x, y, width, height }: Rect): SVGElement {
  return h("rect", { x, y, width, height, rx: ROUNDING * Math.min(width, height) });
}

/** A path round everything, with a hole for each text. */
function allButText(art: SVGGElement, toUnits: DOMMatrix): string {
  const letters = findAll(art, "text").map((text) => {
    const { x, y, width, height } = text.getBoundingClientRect();
    return { x, y: y + LEADING * height, width, height: (1 - 2 * LEADING) * height };
  });
  const rects = [padded(art.getBoundingClientRect(), FAR), ...letters];
  const subpaths = rects.map(({ x, y, width, height }) => {
    const corner = toUnits.transformPoint({ x, y });
    const [across, down] = [width * toUnits.a, height * toUnits.d];
    return `M${corner.x} ${corner.y}h${across}v${down}h${-across}z`;
  });
  return subpaths.join("");
}

/** From an element's own units to the screen's pixels. */
function matrixOf(el: SVGGraphicsElement): DOMMatrix {
  return DOMMatrix.fromMatrix(el.getScreenCTM() ?? undefined);
}
