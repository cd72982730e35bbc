// The state of one view of a board. Several views may share a model.

import { clamp } from "../numbers";
import type {
  Batch,
  Choices,
  Coaching,
  Frame,
  Item,
  Line,
  Outline,
  Panel,
  RequestKind,
  Status,
  Values,
} from "../protocol";
import { changeDetector } from "./changes";
import { decompress, Frames } from "./frames";
import { type Layout, layoutFor } from "./layout";
import { Requests } from "./requests";
import { Timer } from "./timer";

/** The part of anywidget's model that a board uses. An export has a model of its own. */
export interface Model {
  get<Name extends keyof Values>(name: Name): Values[Name];
  set<Name extends keyof Values>(name: Name, value: Values[Name]): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}

/** How long a bot's turn stays on show, unless more than `MAX_SLOW_TURNS` are waiting. */
const BOT_TURN_MS = 1400;
const MAX_SLOW_TURNS = 3;
/** The kernel hears of a step after the paint, so that its work does not hold the paint up. */
const SAVE_DELAY_MS = 1;
const RETRY_MS = 100;
/** Steps that come faster than this are from a key held down, and are not animated. */
const MIN_STEP_MS = 70;

export interface ShownLine extends Line {
  /** Whether the turn on show added it. */
  isNew: boolean;
}

/** A place in the walk through a score: an index into a seat's ledger. */
export interface Explaining {
  seat: number;
  line: number;
}

/** The piece that stands for a seat's score. */
export function scoreId(seat: number): string {
  return `score-${seat}`;
}

export class View {
  outline: Outline;
  frames = new Frames();
  /** The indexes of the frames of the line being followed. */
  route: number[] = [];
  /** The place on show in the route. It is behind the step while the bots' replies are shown. */
  at = -1;
  panels: Panel[] = [];
  /** By seat. */
  ledgers: ShownLine[][] = [];
  /** The place before, if this one was reached by one step forward and should be animated. */
  steppedFrom: number | null = null;

  layout: Layout = layoutFor({ width: 900, height: 600 }, 0);
  /** The tab that is open, and the pixels that the columns take from the subject. */
  tab: string | null = null;
  columnsWidth = 0;

  /** The seat that the person has asked to keep in view. */
  pinnedSeat: number | null = null;
  /** What the pointer or the focus is on. */
  pointed: { piece?: string; line?: string } = {};
  explaining: Explaining | null = null;
  /** Whether the person tries moves in a replay. */
  exploring = false;
  /** While this holds, the model's changes are the view's own, and no news to it. */
  isSaving = false;

  readonly requests = new Requests({
    deliver: (request) => this.set({ _request: request }),
    fellSilent: () => this.paint(),
  });
  readonly timers = {
    autoplay: new Timer(),
    botTurn: new Timer(),
    cover: new Timer(),
    save: new Timer(),
  };
  /** Update every part of the board. */
  readonly paint: () => void;

  readonly #model: Model;
  readonly #fail: (error: unknown) => void;
  /** What the model is about to be told. */
  #unsaved: Partial<Values> = {};
  /** The compressed frames, once they are read. */
  #bulk: Batch | undefined;
  #closed = false;
  #steppedAt = 0;
  readonly #bulkChanged = changeDetector();
  readonly #coverChanged = changeDetector();
  readonly #routeChanged = changeDetector();
  readonly #positionChanged = changeDetector();

  constructor(model: Model, paint: () => void, fail: (error: unknown) => void) {
    this.#model = model;
    this.#fail = fail;
    this.paint = () => {
      this.requests.watch(this.#lacksMoves);
      paint();
    };
    this.outline = this.get("_outline");
  }

  // The position on show.

  get frame(): Frame {
    return this.frameAt(this.at);
  }

  frameAt(at: number): Frame {
    return this.frames.frame(this.route[at]);
  }

  /** The drawing of a large panel. It may have another for an upright screen. */
  itemOf(panel: Panel): Item {
    const [usual, upright = usual] = this.frames.items(panel);
    return this.layout.isUpright && !panel.is_tray ? upright : usual;
  }

  /** The last place in the route. */
  get last(): number {
    return this.route.length - 1;
  }

  /** The name by which the engine knows the position on show. */
  get positionId(): string {
    return this.idAt(this.at);
  }

  idAt(at: number): string {
    return `${this.outline.epoch}:${this.route[at]}`;
  }

  /** Whether people have seats, and do not just watch or explore. */
  get isSeated(): boolean {
    return this.outline.humans.length > 0;
  }

  /** Where the next turn starts, or the route ends. */
  get nextTurn(): number {
    return this.#turnStart(1);
  }

  /** The nearest place before this one at which a turn starts. */
  get previousTurn(): number {
    return this.#turnStart(-1);
  }

  /** Whether the table is hidden, until the next person has the screen. */
  get covered(): boolean {
    return this.outline.cover && this.get("_uncovered") !== this.outline.epoch;
  }

  /** Whether the game is ahead of the position on show. */
  get catchingUp(): boolean {
    return this.at < this.#wanted;
  }

  /** The seat of the person at this screen, unless several share it. */
  get you(): number | null {
    return this.outline.you ?? null;
  }

  nameOf(seat: number): string {
    return seat === this.you ? "You" : this.outline.names[seat];
  }

  /** The seat whose panel and ledger are shown large. */
  get seat(): number {
    const asked = this.explaining?.seat ?? this.pinnedSeat;
    if (asked !== null) return asked;
    const { player, ending } = this.frame;
    const deciding =
      this.isSeated || this.exploring || this.coaching ? this.choices : this.choices?.placing;
    const lastMover = this.frameAt(Math.max(0, this.at - 1)).player;
    return (deciding ? player : (this.#seatOfSelection ?? ending?.winners[0])) ?? lastMover ?? 0;
  }

  seatOfScore(piece: string): number | undefined {
    const seat = this.ledgers.findIndex((_, each) => scoreId(each) === piece);
    return seat < 0 ? undefined : seat;
  }

  // What the engine allows.

  get hasEngine(): boolean {
    return this.latestStatus !== null;
  }

  /** The engine's last status, which may be for another position. */
  get latestStatus(): Status | null {
    return this.get("_status");
  }

  /** The engine's status for the position on show. */
  get status(): Status | null {
    const status = this.latestStatus;
    return status?.at === this.positionId && !this.covered ? status : null;
  }

  get coaching(): Coaching | null {
    return this.latestStatus?.coaching ?? null;
  }

  allows(what: RequestKind | "viewer" | "previews"): boolean {
    return this.hasEngine && !this.outline.withheld.includes(what);
  }

  /** In the middle of a replay, moves would only be in the way until they are asked for. */
  get inPlay(): boolean {
    return this.isSeated || this.exploring || this.at === this.last || this.coaching !== null;
  }

  /** They wait while a score is explained, since the prompt is out of sight. */
  get choices(): Choices | null {
    return this.inPlay && !this.explaining ? (this.status?.choices ?? null) : null;
  }

  // Talking to the model.

  get<Name extends keyof Values>(name: Name): Values[Name] {
    const unsaved = this.#unsaved[name];
    return unsaved === undefined ? this.#model.get(name) : unsaved;
  }

  set(values: Partial<Values>): void {
    this.#save(values);
    this.sync();
  }

  /** Show a place in a line's route at once, and tell the model soon. */
  go(at: number, line = this.get("_line")): void {
    this.timers.botTurn.stop();
    const last = this.frames.routeTo(this.outline.lines[line]).length - 1;
    const step = this.outline.first + clamp(at, 0, last);
    // The game may have gone on by now, and sending the engine's own step would take it back.
    const isKnown = step === this.#model.get("step") && line === this.#model.get("_line");
    this.#unsaved = isKnown ? {} : { _line: line, step };
    // A selection would keep the view on its seat.
    if (this.#model.get("selection") !== null) this.#unsaved.selection = null;
    this.#saveAfter(SAVE_DELAY_MS);
    this.sync();
  }

  /** Go to a place with no animation. */
  scrub(at: number): void {
    this.#steppedAt = performance.now();
    this.go(at);
  }

  /** Keep a seat in view, or with null follow the game again. */
  pin(seat: number | null): void {
    this.pinnedSeat = seat;
    this.explaining = null;
    this.paint();
  }

  explain(place: Explaining | null): void {
    this.explaining = place;
    this.timers.autoplay.stop();
    this.set(this.get("selection") === null ? {} : { selection: null });
  }

  /** Select a piece. Selecting it again, or selecting none, clears the selection. */
  toggleSelection(piece: string | undefined): void {
    this.explaining = null;
    this.set({ selection: piece === this.get("selection") ? null : (piece ?? null) });
  }

  /** Ask the engine to act on a place in the route. Returns the id that its answer will carry. */
  send(kind: RequestKind, text = "", at = this.at): string {
    if (kind === "move") {
      this.pinnedSeat = null;
      this.exploring = true;
    }
    return this.requests.add(kind, text, this.idAt(at));
  }

  /** Take in the model's values, and paint. */
  sync(): void {
    this.#readBulk();
    const bulk = this.#bulk;
    const recent = this.get("_recent");
    const outline = this.get("_outline");
    if (this.#closed || !bulk || !fitTogether(bulk, recent, outline)) return;

    const outlineIsNew = outline !== this.outline;
    const lastFrame = outline.lines[this.get("_line")] ?? outline.lines[0];
    if (this.#routeChanged(bulk, recent, outline, lastFrame)) {
      this.outline = outline;
      this.frames = new Frames(bulk, recent);
      this.route = this.frames.routeTo(lastFrame);
    }
    this.requests.settle(this.latestStatus?.answered);

    // In a game, new moves are shown turn by turn. Any other change of step is a jump.
    const isUncovered = this.#coverChanged(this.covered) && !this.covered && outline.cover;
    if (isUncovered && this.at === this.last) this.at = this.#afterLastHuman();
    const behindGame = this.isSeated && this.at >= 0 && this.catchingUp && !this.covered;
    if (behindGame && this.timers.botTurn.isRunning) this.#show(this.at);
    else if (behindGame && (outlineIsNew || isUncovered)) this.#showNextTurn();
    else this.#show(this.#wanted);
  }

  close(): void {
    this.#closed = true;
    this.requests.close();
    for (const timer of Object.values(this.timers)) timer.stop();
  }

  #save(values: Partial<Values>): void {
    const changes = Object.entries({ ...this.#unsaved, ...values });
    this.#unsaved = {};
    this.isSaving = true;
    try {
      for (const [name, value] of changes) this.#model.set(name as keyof Values, value);
      this.#model.save_changes();
    } catch {
      // With the kernel gone there is nobody to tell, and the replay goes on.
    }
    this.isSaving = false;
  }

  /** A look back waits while a bot thinks, since the engine would hear of the return too late. */
  #saveAfter(delay: number): void {
    this.timers.save.start(delay, () => {
      const isAtEnd = this.#model.get("step") === this.outline.first + this.last;
      if (this.#botIsThinking && isAtEnd) this.#saveAfter(RETRY_MS);
      else if (Object.keys(this.#unsaved).length > 0) this.#save({});
    });
  }

  /** The place in the route that the model's step names. */
  get #wanted(): number {
    return clamp(this.get("step") - this.outline.first, 0, this.last);
  }

  get #seatOfSelection(): number | undefined {
    const piece = this.get("selection");
    if (!piece) return undefined;
    const owner = this.panels.find((panel) => this.frames.reason(panel, piece));
    return (owner?.place === "seat" ? owner.seat : null) ?? this.seatOfScore(piece);
  }

  /** Whether the person wants to move here, and the engine has not said how. A replay needs none. */
  get #lacksMoves(): boolean {
    const wantsToMove = this.isSeated ? this.at === this.last : this.exploring;
    return wantsToMove && this.hasEngine && !this.status && !this.covered && !this.frame.ending;
  }

  get #botIsThinking(): boolean {
    return this.latestStatus?.bot === "thinking";
  }

  /** The next person has not seen what the bots did while the table was covered. */
  #afterLastHuman(): number {
    const { humans } = this.outline;
    const movers = this.route.slice(0, -1).map((index) => this.frames.frame(index).player);
    return 1 + movers.findLastIndex((seat) => seat !== null && humans.includes(seat));
  }

  #turnStart(direction: 1 | -1): number {
    let at = this.at + direction;
    while (at > 0 && at < this.last && this.frameAt(at).turn === this.frameAt(at - 1).turn) {
      if (this.frameAt(at).pause) break;
      at += direction;
    }
    return clamp(at, 0, this.last);
  }

  /** If the compressed frames are new, start to read them, and sync again when that is done. */
  #readBulk(): void {
    const compressed = this.get("_frames");
    if (!this.#bulkChanged(compressed)) return;
    this.#bulk = undefined;
    decompress<Batch>(compressed)
      .then((batch) => {
        if (compressed !== this.get("_frames")) return;
        this.#bulk = batch;
        this.sync();
      })
      .catch(this.#fail);
  }

  /** Show the next turn, and stay on it for a while so that the bots' replies can be followed. */
  #showNextTurn(): void {
    const wanted = this.#wanted;
    let next = this.at;
    // A player's own moves need no telling.
    while (next < wanted && this.frameAt(next).player === this.get("viewer")) next++;
    if (next === this.at) next = Math.min(this.nextTurn, wanted);
    if (next < wanted || this.#botIsThinking) {
      const turnsLeft = 1 + this.frameAt(wanted).turn - this.frameAt(next).turn;
      const share = this.frameAt(next).pause ? 1 : Math.min(1, MAX_SLOW_TURNS / turnsLeft) ** 2;
      this.timers.botTurn.start(BOT_TURN_MS * share, () => {
        if (this.catchingUp) this.#showNextTurn();
      });
    }
    this.#show(next);
  }

  #show(at: number): void {
    const before = this.at;
    this.at = at;
    if (!this.catchingUp && !this.#botIsThinking) this.timers.botTurn.stop();
    if (this.#positionChanged(this.positionId)) this.#readPosition(before);
    this.paint();
  }

  #readPosition(before: number): void {
    const { frames, frame } = this;
    const now = performance.now();
    const isStep = this.previousTurn <= before && before < this.at;
    this.steppedFrom = isStep && now - this.#steppedAt > MIN_STEP_MS ? before : null;
    this.#steppedAt = now;
    this.explaining = null;
    this.panels = frames.panels(frame);
    this.ledgers = frame.ledgers.map((ledger, seat) => {
      const fresh = frames.ledger(frame.fresh[seat]);
      return frames.ledger(ledger).map((line) => ({ ...line, isNew: fresh.includes(line) }));
    });
    this.pointed = {};
  }
}

/** Some hosts deliver the values of one message one by one, so for a moment they disagree. */
function fitTogether(bulk: Batch, recent: Batch, outline: Outline): boolean {
  return (
    bulk.epoch === outline.epoch &&
    recent.epoch === outline.epoch &&
    recent.after === bulk.frames.length &&
    Math.max(...outline.lines) < bulk.frames.length + recent.frames.length
  );
}
