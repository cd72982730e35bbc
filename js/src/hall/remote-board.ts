// A board whose presenter is in the hall.
import { render } from "../board";
import type { Batch, BoardRequest, Parts, Values } from "../protocol";
import { LocalModel } from "../standalone/local-model";
import { Timer } from "../state/timer";
import type { BoardUpdate, Send, WholeBoard } from "./messages";
import type { Stored } from "./pieces";

/** Dragging the timeline must keep within the hall's limit on messages. */
const MIN_GAP_MS = 60;

/** A move that the hall has not answered, and where it was made. */
export interface OpenMove {
  game: number;
  step: number;
  request: BoardRequest;
}

export class RemoteBoard {
  readonly #id: number;
  readonly #game: number;
  readonly #openMove: Stored<OpenMove>;
  readonly #send: Send;
  readonly #model: LocalModel;
  readonly #remove: () => void;
  readonly #gap = new Timer();
  #unsent: Partial<Values> | null = null;
  #number = 0;
  #last: number;

  constructor(
    { id, game, values }: WholeBoard,
    el: Element,
    send: Send,
    openMove: Stored<OpenMove>,
  ) {
    this.#id = id;
    this.#game = game;
    this.#openMove = openMove;
    this.#send = send;
    this.#model = new LocalModel(values, (changes) => this.#save(changes));
    this.#last = this.#model.get("step");
    this.#remove = render({ model: this.#model, el });
    this.#repeatOpenMove();
  }

  update({ number, inputs, changes, batch, last }: BoardUpdate): void {
    this.#last = last;
    if (changes._status?.answered === this.#openMove.get()?.request.id) this.#openMove.set(null);
    const frames = batch.frames.length > 0 && {
      _recent: joined(this.#model.get("_recent"), batch),
    };
    // An answer to an old message must not drag the player back to its step.
    this.#model.receive({ ...changes, ...frames, ...(number === this.#number && inputs) });
  }

  remove(): void {
    this.#gap.stop();
    this.#remove();
  }

  /** The connection may have lost it. It counts only if the game has not gone on. */
  #repeatOpenMove(): void {
    const move = this.#openMove.get();
    const status = this.#model.get("_status");
    this.#openMove.set(null);
    if (!status || move?.game !== this.#game || move.step !== this.#last) return;
    if (status.answered !== move.request.id) {
      this.#save({ _request: { ...move.request, at: status.at } });
    }
  }

  #save(changes: Partial<Values>): void {
    const request = changes._request;
    if (request?.kind === "move" && request.at === this.#model.get("_status")?.at) {
      this.#openMove.set({ game: this.#game, step: this.#last, request });
    }
    // Whoever goes to the end wants to follow the game, even if it has just gone on.
    const follows = changes.step === this.#last && { step: Number.MAX_SAFE_INTEGER };
    this.#unsent = { ...this.#unsent, ...changes, ...follows };
    this.#number++;
    if (changes._request || !this.#gap.isRunning) this.#flush();
  }

  #flush(): void {
    if (!this.#unsent) return;
    this.#send({ kind: "board", board: this.#id, number: this.#number, changes: this.#unsent });
    this.#unsent = null;
    this.#gap.start(MIN_GAP_MS, () => this.#flush());
  }
}

function joined(before: Batch, after: Batch): Batch {
  const kinds = Object.keys(before.parts) as (keyof Parts)[];
  const parts = kinds.map((kind) => [kind, [...before.parts[kind], ...after.parts[kind]]]);
  return {
    ...before,
    frames: [...before.frames, ...after.frames],
    parts: Object.fromEntries(parts),
  };
}
