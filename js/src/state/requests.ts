// What the person asks of the engine. The model holds one request at a time, so the others queue.
import { randomId } from "../numbers";
import type { BoardRequest, RequestKind } from "../protocol";
import { changeDetector } from "./changes";
import { Timer } from "./timer";

/** How long the engine may stay silent before the board says so. */
const PATIENCE_MS = 2500;
/** Each of these counts. Any other request is the same one again, while it waits. */
const REPEATABLE: RequestKind[] = ["undo", "redo", "comment", "saved"];

/** A comment that is being typed, and the id of the position that it is about. */
export interface Draft {
  at: string;
  text: string;
}

interface Listener {
  /** Hand the request to the model. */
  deliver(request: BoardRequest | null): void;
  fellSilent(): void;
}

export class Requests {
  draft: Draft | null = null;
  /** Whether the person has waited long for the engine. */
  isOverdue = false;
  /** The id of this view's newest request. Another view of the model sees its answer too. */
  newest: string | undefined;

  /** The first has been delivered. */
  readonly #queue: BoardRequest[] = [];
  readonly #listener: Listener;
  readonly #patience = new Timer();
  readonly #waitChanged = changeDetector();

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** The id of the request that awaits its answer. */
  get pending(): string | null {
    return this.#queue.at(0)?.id ?? null;
  }

  /** Returns the id that the answer will carry. A comment that was typed before goes first. */
  add(kind: RequestKind, text: string, at: string): string {
    this.sendDraft();
    const same = this.#queue.find((each) => each.kind === kind && each.at === at);
    const request = same && !REPEATABLE.includes(kind) ? same : { id: randomId(), at, kind, text };
    const wasIdle = this.pending === null;
    if (request !== same) this.#queue.push(request);
    if (wasIdle) this.#listener.deliver(request);
    else if (this.isOverdue) this.#repeatFirst();
    this.newest = request.id;
    return request.id;
  }

  sendDraft(): void {
    const { draft } = this;
    this.draft = null;
    if (draft) this.add("comment", draft.text, draft.at);
  }

  /** The newest comment on a position that the engine has not taken yet. */
  unsavedComment(at: string): string | undefined {
    return this.#queue.findLast((each) => each.kind === "comment" && each.at === at)?.text;
  }

  /** Take note of the last request that the engine has answered, and deliver the next. */
  settle(answered: string | null | undefined): void {
    if (this.pending === null || this.pending !== answered) return;
    this.#queue.shift();
    const next = this.#queue.at(0);
    // The board must first see this answer, which the next one replaces.
    if (next) queueMicrotask(() => this.#listener.deliver(next));
  }

  /** Time the wait for an answer, or else for the moves that the person wants to choose from. */
  watch(lacksMoves: boolean): void {
    const awaited = this.pending ?? lacksMoves;
    if (!this.#waitChanged(awaited)) return;
    this.isOverdue = false;
    this.#patience.stop();
    if (!awaited) return;
    this.#patience.start(PATIENCE_MS, () => {
      this.isOverdue = true;
      this.#listener.fellSilent();
    });
  }

  close(): void {
    this.sendDraft();
    this.#patience.stop();
  }

  /** A broken connection may have lost it. The engine knows its id, and acts on it only once. */
  #repeatFirst(): void {
    const [first] = this.#queue;
    // A model sends only values that have changed.
    this.#listener.deliver(null);
    this.#listener.deliver(first);
  }
}
