// A board whose presenter is in the hall.
import { render } from "../board";
import type { Batch, Parts, Values } from "../protocol";
import { LocalModel } from "../standalone/local-model";
import { Timer } from "../state/timer";
import type { BoardUpdate, Send, WholeBoard } from "./messages";

/** Dragging the timeline must keep within the hall's limit on messages. */
const MIN_GAP_MS = 60;

export class RemoteBoard {
  readonly #id: number;
  readonly #send: Send;
  readonly #model: LocalModel;
  readonly #remove: () => void;
  readonly #gap = new Timer();
  #unsent: Partial<Values> | null = null;
  #number = 0;
  #last: number;

  constructor({ id, values }: WholeBoard, el: Element, send: Send) {
    this.#id = id;
    this.#send = send;
    this.#model = new LocalModel(values, (changes) => this.#save(changes));
    this.#last = this.#model.get("step");
    this.#remove = render({ model: this.#model, el });
  }

  update({ number, inputs, changes, batch, last }: BoardUpdate): void {
    this.#last = last;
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

  #save(changes: Partial<Values>): void {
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
