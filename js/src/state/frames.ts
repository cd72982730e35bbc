// Decodes what Python sends into records with named fields. No other file knows the encoding.
import type {
  Batch,
  Choices,
  EncodedChoices,
  EncodedFrame,
  EncodedGroup,
  EncodedHeading,
  EncodedLine,
  EncodedPanel,
  EncodedSpot,
  EncodedStatus,
  Frame,
  Group,
  Line,
  Panel,
  Spot,
  Status,
} from "../protocol";

/** Read JSON that was compressed by zlib and written in base 64. */
export function decompress<Data>(text: string): Promise<Data> {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** The frames of one epoch, and the parts that they name by index. */
export class Frames {
  readonly #pool: unknown[];
  readonly #frames: Frame[];
  /** The groups decoded so far. One step looks at the same group many times. */
  readonly #groups = new Map<number, Group>();

  constructor(...batches: Batch[]) {
    this.#pool = batches.flatMap((batch) => batch.pool);
    this.#frames = batches.flatMap((batch) => batch.frames.map((frame) => this.#decode(frame)));
  }

  frame(index: number): Frame {
    return this.#frames[index];
  }

  /** The indexes of the frames from the first to this one. */
  routeTo(last: number): number[] {
    const route = [];
    for (let index = last; index >= 0; index = this.frame(index).parent) route.push(index);
    return route.reverse();
  }

  panel(index: number): Panel {
    const [heading, note, drawing] = this.#pool[index] as EncodedPanel;
    const [name, place, seat, title, box] = this.#pool[heading] as EncodedHeading;
    return { name, place, seat, title, note, box, drawing };
  }

  group(index: number): Group {
    let group = this.#groups.get(index);
    if (!group) {
      const [transform, attributes, ...children] = this.#pool[index] as EncodedGroup;
      group = { transform, attributes, children };
      this.#groups.set(index, group);
    }
    return group;
  }

  line(index: number): Line {
    const [source, label, points, pieces, id] = this.#pool[index] as EncodedLine;
    return { id: id ?? `${source}:${pieces.join("+")}`, source, label, points, pieces };
  }

  #decode([parent, turn, player, sentence, scores, panels, ledgers, ending]: EncodedFrame): Frame {
    return {
      parent,
      turn,
      player,
      sentence,
      scores,
      panels: this.#list(panels),
      ledgers: this.#list(ledgers).map((ledger) => this.#list(ledger)),
      ending: ending ? { result: ending[0], winners: ending[1] } : null,
    };
  }

  #list(index: number): number[] {
    return this.#pool[index] as number[];
  }
}

export function decodeStatus({ moves, ...rest }: EncodedStatus): Status {
  return { ...rest, choices: moves && decodeChoices(moves) };
}

function decodeChoices({ placing, ...rest }: EncodedChoices): Choices {
  return { ...rest, placing: placing && { ...placing, spots: placing.spots.map(decodeSpot) } };
}

function decodeSpot([x, y, turns, note, move]: EncodedSpot): Spot {
  return { x, y, turns, note, move };
}
