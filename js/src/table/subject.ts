// The large panel, with its zoom buttons, its small map and its badges.
import { iconButton } from "../dom/buttons";
import { arrangeChildren, findAll, h, pieceSelector, setClass } from "../dom/elements";
import { around, padded, type Rect, rectIn, rectOf, scaleToFit } from "../geometry";
import type { Item, Panel, Placing } from "../protocol";
import { changeDetector } from "../state/changes";
import { previewInQuestion } from "../state/reasons";
import type { View } from "../state/view";
import { Badges } from "./badges";
import { Camera, type Shot } from "./camera";
import { minScale } from "./drawing";
import { listenToGestures } from "./gestures";
import { SmallMap } from "./map";
import { MIN_NAME, MIN_TEXT, nameSize } from "./markup";
import type { PanelView } from "./panel";

/** The factor for one press of a button or key. */
const ZOOM_STEP = 1.4;
/** Units kept round the pieces of a line that is being explained. */
const LINE_MARGIN = 12;
const PREVIEW_MARGIN = 40;

export class Subject {
  readonly el = h("div.middle");
  /** The elements that the last paint added or moved. */
  changes: Element[] = [];
  readonly #view: View;
  readonly #camera = new Camera();
  readonly #badges = new Badges();
  readonly #maps = new WeakMap<PanelView, SmallMap>();
  readonly #buttons: HTMLElement;
  readonly #sizes = new ResizeObserver(([entry]) => this.#resized(entry.contentRect));
  readonly #badgesChanged = changeDetector();
  #shown: PanelView | undefined;
  /** Where the piece that is being placed was last put. */
  #ghost: Rect | undefined;

  constructor(view: View, signal: AbortSignal) {
    this.#view = view;
    this.#buttons = h(
      "div.zoom",
      {},
      iconButton("Zoom in (+)", "zoomIn", this.zoomIn),
      iconButton("Zoom out (−)", "zoomOut", this.zoomOut),
      iconButton("Fit (0)", "fit", this.fit),
    );
    listenToGestures(this.el, this.#camera, view.paint);
    this.el.addEventListener("focusin", ({ target }) => {
      if (target instanceof SVGGElement && target.matches(":focus-visible")) this.reveal([target]);
    });
    signal.addEventListener("abort", () => this.#sizes.disconnect());
  }

  readonly zoomIn = () => this.#move((camera) => camera.zoom(ZOOM_STEP));
  readonly zoomOut = () => this.#move((camera) => camera.zoom(1 / ZOOM_STEP));
  readonly fit = () => this.#move((camera) => camera.fit());

  /** Pan so that these elements of the drawing are in view. */
  reveal(elements: Element[]): void {
    const rect = this.#rectOf(elements);
    if (rect) this.#move((camera) => camera.reveal(rect));
  }

  /** Keep the piece that is being placed in view, with its neighbours. */
  follow(ghost: Rect): void {
    this.#ghost = ghost;
    if (!this.#camera.showsAll) this.#move((camera) => camera.reveal(this.#withNeighbours(ghost)));
  }

  show(panel: Panel | undefined, panelView: PanelView | undefined): void {
    if (panelView !== this.#shown) this.#take(panelView);
    if (!panel || !panelView) return;
    const { frames } = this.#view;
    const item = this.#view.itemOf(panel);
    const camera = this.#camera;
    const draw = () => panelView.drawing.show(frames, item, camera.window, camera.scale);
    panelView.showHeading(this.#view, panel);
    // The pieces of a line are found by measuring them, so they must be drawn first.
    if (this.#view.explaining) draw();
    const shot = this.#shotOf(panel, item);
    camera.aim(shot);
    draw();
    this.changes = panelView.drawing.takeChanges();
    if (this.changes.length > 0 && !shot.focus && !camera.showsAll) {
      const news = this.#rectOf(this.changes);
      if (news && scaleToFit(news, camera.window) > 1) camera.reveal(news);
      draw();
    }
    this.#maps.get(panelView)?.update(frames, item, camera, shot.focus?.rect);
    setClass(this.el, "zoomed", !camera.showsAll);
  }

  hideBadges(): void {
    this.#badgesChanged();
    this.#badges.el.replaceChildren();
  }

  /** Call this last, once the marks are lit and nothing else will change the page. */
  placeBadges(): void {
    const view = this.#view;
    const shown = this.#shown;
    if (!shown) return;
    const marks = findAll(shown.drawing.art, ":is(.bw-on, .bw-lit)[data-line]");
    const state = marks.map((mark) => mark.dataset.line + mark.classList.value).join();
    const window = shown.drawing.svg.getAttribute("viewBox");
    if (!this.#badgesChanged(shown, view.positionId, window, state, view.layout)) return;
    this.#badges.update(view.frames, shown.canvas, view.layout.zoom);
  }

  #take(panelView: PanelView | undefined): void {
    if (this.#shown) setClass(this.#shown.el, "main", false);
    this.#shown = panelView;
    this.#sizes.disconnect();
    if (!panelView) return;
    setClass(panelView.el, "main", true);
    const map = this.#maps.get(panelView) ?? new SmallMap();
    this.#maps.set(panelView, map);
    panelView.heading.append(this.#buttons);
    arrangeChildren(panelView.canvas, [panelView.drawing.svg, map.el, this.#badges.el]);
    this.#sizes.observe(panelView.canvas);
  }

  #resized({ width, height }: DOMRectReadOnly): void {
    const { size } = this.#camera;
    if (width < 1 || height < 1 || (width === size.width && height === size.height)) return;
    this.#move((camera) => Object.assign(camera, { size: { width, height } }));
  }

  #move(change: (camera: Camera) => void): void {
    change(this.#camera);
    this.#view.paint();
  }

  #shotOf(panel: Panel, item: Item): Shot {
    const { frames, choices } = this.#view;
    const placing = choices?.placing?.panel === panel.name ? choices.placing : undefined;
    const shot = { name: panel.name, whole: rectOf(item.box), minScale: minScale(frames, item) };
    // A figure of one position is there to be taken in at a glance.
    if (this.#view.outline.small && this.#view.last === 0)
      return { ...shot, minScale: 0, focus: null };
    if (placing && !placing.within) {
      const whole = around([shot.whole, ...ghosts(placing)]);
      return { ...shot, whole, focus: this.#ghostInFocus(panel, item, placing) };
    }
    // There is room for every preview, so that the view holds still as the pointer moves.
    const previews = Object.values(choices?.previews ?? {}).filter((p) => p.panel === panel.name);
    const whole = around([shot.whole, ...previews.flatMap(ghosts)]);
    const focus = this.#lineInFocus(item) ?? this.#newsInFocus(panel, item);
    // On a phone, whoever must choose needs the whole more than the last change.
    const usual = choices && this.#view.layout.isSmall ? null : focus;
    return { ...shot, whole, focus: this.#previewInFocus(panel, focus?.scale ?? 0) ?? usual };
  }

  #previewInFocus({ name }: Panel, usualScale: number): Shot["focus"] {
    const preview = previewInQuestion(this.#view);
    if (preview?.panel !== name) return null;
    const rect = padded(ghosts(preview)[0], PREVIEW_MARGIN);
    const scale = Math.min(usualScale, scaleToFit(rect, this.#camera.size));
    return { id: preview.spots[0].move ?? "", rect, scale };
  }

  /** Whoever places a piece must be able to read the names of those beside it. */
  #ghostInFocus(panel: Panel, item: Item, placing: Placing): Shot["focus"] {
    const { frames, positionId } = this.#view;
    const rect = this.#ghost ?? ghosts(placing).at(0);
    if (!rect) return null;
    const pieces = frames.piecesWithReasons(panel);
    const readable = (this.#scaleForNames(item, pieces) * MIN_TEXT) / MIN_NAME;
    const { width, height } = rectOf(placing.ghosts[0].box);
    const side = Math.max(width, height);
    const scale = Math.min(readable, scaleToFit({ width: side, height: side }, this.#camera.size));
    return { id: positionId, rect: this.#withNeighbours(rect), scale };
  }

  #withNeighbours(rect: Rect): Rect {
    const { width, height } = this.#camera.window;
    return padded(rect, Math.max(0, Math.min(width - rect.width, height - rect.height) / 4));
  }

  #newsInFocus(panel: Panel, item: Item): Shot["focus"] {
    const focus = this.#view.frames.focus(panel);
    if (!focus || this.#view.explaining) return null;
    const id = `${focus.piece} ${focus.box}`;
    return { id, rect: rectOf(focus.box), scale: this.#scaleForNames(item, [focus.piece]) };
  }

  /** The pieces of the line being explained: readable if they fit, and at any rate all in view. */
  #lineInFocus(item: Item): Shot["focus"] {
    const { explaining, ledgers } = this.#view;
    const line = explaining && ledgers[explaining.seat][explaining.line];
    if (!line?.pieces.length || !this.#shown) return null;
    const selector = line.pieces.map(pieceSelector).join();
    const found = this.#rectOf(findAll(this.#shown.drawing.art, selector));
    if (!found) return null;
    const rect = padded(found, LINE_MARGIN);
    const readable = this.#scaleForNames(item, line.pieces);
    // Measuring varies in the last digits, which must not make the zoom restless.
    const fitting = Math.floor(20 * scaleToFit(rect, this.#camera.size)) / 20;
    return { id: line.id, rect, scale: Math.min(readable, fitting) };
  }

  #scaleForNames(item: Item, pieces: string[]): number {
    const sizes = pieces.map((piece) => nameSize(this.#view.frames, item.drawing, piece));
    return MIN_NAME / Math.min(...sizes.filter(Boolean));
  }

  /** Where elements are, in the drawing's units. This lays the page out. */
  #rectOf(elements: Element[]): Rect | undefined {
    const rects = elements.map((el) => el.getBoundingClientRect()).filter((rect) => rect.width > 0);
    if (!this.#shown || rects.length === 0) return undefined;
    return rectIn(this.#shown.drawing.svg, around(rects));
  }
}

/** The piece being placed, on each legal spot. */
function ghosts({ spots, ghosts }: Placing): Rect[] {
  return spots
    .filter((spot) => spot.move)
    .map(({ x, y, turns }) => {
      const ghost = rectOf(ghosts[turns].box);
      return { ...ghost, x: x + ghost.x, y: y + ghost.y };
    });
}
