// The frames that Python drew.
import type { Batch, Frame, Group, Line, Panel } from "../protocol";

/** Read JSON that was compressed by zlib and written in base 64. */
export function decompress<Data>(text: string): Promise<Data> {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** The frames of one epoch, and the parts that they name by index. */
export class Frames {
  readonly #all: Omit<Batch, "epoch" | "after">;

  constructor(...batches: Batch[]) {
    this.#all = {
      frames: batches.flatMap((batch) => batch.frames),
      groups: batches.flatMap((batch) => batch.groups),
      panels: batches.flatMap((batch) => batch.panels),
      lines: batches.flatMap((batch) => batch.lines),
      ledgers: batches.flatMap((batch) => batch.ledgers),
    };
  }

  frame(index: number): Frame {
    return this.#all.frames[index];
  }

  /** The indexes of the frames from the first to this one. */
  routeTo(last: number): number[] {
    const route = [];
    for (let at: number | null = last; at !== null; at = this.frame(at).parent) route.push(at);
    return route.reverse();
  }

  panel(index: number): Panel {
    return this.#all.panels[index];
  }

  group(index: number): Group {
    return this.#all.groups[index];
  }

  /** The same line is the same object in every ledger. */
  ledger(index: number): Line[] {
    return this.#all.ledgers[index].lines.map((line) => this.#all.lines[line]);
  }
}
