// What an exported page holds, and what it and its worker send each other.
import type { Choices, Coaching, Overlay, Values } from "../protocol";

/** What all the boards of a page share. */
export interface Assets {
  style: string;
  /** The worker's source. */
  worker: string;
}

/** The data of one exported board. */
export interface Embed {
  values: Omit<Values, "_status" | "_request" | "_uncovered">;
  /** Null if the board is only a replay. */
  play: PlayData | null;
  /** Of a puzzle: its `Practice`, compressed like the frames. */
  practice?: string;
}

/** All that a static page needs to set a puzzle. */
export interface Practice {
  /** By frame. */
  stops: Stop[];
  notice: string;
}

/** A frame of a practice page. */
export interface Stop {
  coaching: Coaching;
  choices: Choices | null;
  /** The frame after each move. */
  next: Record<string, number | undefined>;
  presses: Record<string, Press | undefined>;
}

/** Where a coach's button leads, and what is said there from then on. */
export interface Press {
  frame: number;
  coaching: Coaching | null;
}

/** What it takes to play. */
export interface PlayData {
  /** A digest of the game, by which a board knows its saved games. */
  id: string;
  /** The address of Pyodide's folder. */
  pyodide: string;
  /** Whether the reader's game has other secrets than the replay. */
  redealt: boolean;
  /** The bot that suits the game, such as "search(playouts=16)". */
  bot: string;
  /** The seat to move, by line and then by step from the first. */
  players: (number | null)[][];
  /** The `GameData`, compressed like the frames. */
  game: string;
  /** The `EngineCode`, compressed by bzip2. A site keeps it in the global `boardwidgetsEngine`. */
  engine?: string;
}

/** The package's files by path, and the module that has `Takeover`. */
export interface EngineCode {
  main: string;
  files: Record<string, string>;
}

/** The part of a record that tells which board a saved game began on. */
export interface MatchRecord {
  game: string;
  rules: object;
  seed: number | null;
  position: object | null;
}

/** The game's class, and its record or else each of its positions, dealt again. */
export type GameData = { class: string } & (
  | { record: MatchRecord }
  | {
      rules: object;
      first: number;
      positions: ({ fields: object; by_seat: Record<string, object | undefined> } | null)[];
      /** The index of each position, by line and then by step from the first. */
      lines: number[][];
    }
);

/** The first message to a worker. The others are each an `EngineRequest` as JSON. */
export interface WorkerSetup {
  /** The full address of Pyodide's folder. */
  address: string;
  engine: string | undefined;
  game: string;
}

/** A reply is an `EngineReply` as JSON. */
export type WorkerMessage = { progress: string } | { failure: string } | { reply: string };

/** Where the reader's own game leaves the replay. */
export interface Start {
  line: number;
  step: number;
  /** Null to move for every seat. */
  seat: number | null;
  bot: string;
  overlay: Overlay;
  /** The compressed record of the game so far, if it is being taken up again. */
  record?: string;
}

export type EngineCommand = { start: Start } | { changes: Partial<Values> };

/** Requests are numbered from 1. */
export type EngineRequest = EngineCommand & { number: number };

export interface EngineReply {
  /** The number of the last request that the engine has seen. */
  number: number;
  /** The values that the page may set, changed or not. */
  inputs: Partial<Values>;
  changes: Partial<Values>;
  /** For `Start`, when the reader's game has changed. */
  record: string | null;
}
