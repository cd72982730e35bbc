// The frames that Python drew.
import type {
  Arrival,
  Batch,
  Focus,
  Frame,
  Group,
  Item,
  Ledger,
  Line,
  Panel,
  Parts,
  Term,
} from "../protocol";

/** Read JSON that was compressed by zlib and written in base 64. */
export function decompress<Data>(text: string): Promise<Data> {
  if (typeof DecompressionStream === "undefined") {
    throw new Error("The browser is too old. An iPhone or iPad needs iOS 16.4 or later.");
  }
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** A reason, with its terms looked up. */
export type Sum = Omit<Parts["reasons"][number], "terms"> & { terms: Term[] };

/** The frames of one epoch, and the parts that they name by index. */
export class Frames {
  readonly #batches: Batch[];
  readonly #frames: Frame[];

  constructor(...batches: Batch[]) {
    this.#batches = batches;
    this.#frames = batches.flatMap((batch) => batch.frames);
  }

  frame(index: number): Frame {
    return this.#frames[index];
  }

  /** The indexes of the frames from the first to this one. */
  routeTo(last: number): number[] {
    const route = [];
    for (let at: number | null = last; at !== null; at = this.frame(at).parent) route.push(at);
    return route.reverse();
  }

  panels(frame: Frame): Panel[] {
    return frame.panels.map((index) => this.#part("panels", index));
  }

  items(panel: Panel): Item[] {
    return panel.items.map((index) => this.#part("items", index));
  }

  focus({ focus }: Panel): Focus | null {
    return focus === null ? null : this.#part("focuses", focus);
  }

  arrivals(panel: Panel): Arrival[] {
    return panel.arrivals.map((index) => this.#part("arrivals", index));
  }

  piecesWithReasons(panel: Panel): string[] {
    return panel.reasons.map((index) => this.#part("reasons", index).piece);
  }

  reason(panel: Panel, piece: string): Sum | undefined {
    const reasons = panel.reasons.map((index) => this.#part("reasons", index));
    const reason = reasons.find((each) => each.piece === piece);
    return reason && { ...reason, terms: reason.terms.map((term) => this.#part("terms", term)) };
  }

  group(index: number): Group {
    return this.#part("groups", index);
  }

  /** The same line is the same object in every ledger. */
  ledger(index: number): Line[] {
    const changes = [];
    for (let at: number | undefined = index; at !== undefined; ) {
      const ledger: Ledger = this.#part("ledgers", at);
      changes.push(ledger);
      at = ledger.splice?.[0];
    }
    const lines: number[] = [];
    for (const change of changes.reverse()) {
      const [, start, end] = change.splice ?? [0, 0, 0];
      lines.splice(start, end - start, ...change.lines);
    }
    return lines.map((line) => this.#part("lines", line));
  }

  /** Indexes run on from one batch into the next. */
  #part<Kind extends keyof Parts>(kind: Kind, index: number): Parts[Kind][number] {
    let rest = index;
    for (const { parts } of this.#batches) {
      if (rest < parts[kind].length) return parts[kind][rest];
      rest -= parts[kind].length;
    }
    throw new RangeError(`There is no index ${index} among the ${kind}.`);
  }
}
