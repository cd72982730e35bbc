// What a hall and a page send each other, round the news that Python describes.
import type { Batch, Values } from "../protocol";
import type { DeskNews, Guide, JoinNews, TableNews } from "./news";

export * from "./news";

export interface Rating {
  rating: number | null;
  comment: string;
}

export interface You {
  seat: number;
  rated: Rating | null;
}

export interface SeatAddress {
  table: number;
  seat: number;
}

export interface WholeBoard {
  id: number;
  /** The number of its game at the table. */
  game: number;
  values: Partial<Values>;
}

export interface BoardUpdate {
  /** The number of the last message that the hall has seen. */
  number: number;
  /** The values that the page may set, changed or not. */
  inputs: Partial<Values>;
  changes: Partial<Values>;
  /** The frames since the last update. */
  batch: Batch;
  /** The step that the game has reached. */
  last: number;
}

/** An empty one only shows that the connection works. */
export interface HallMessage {
  door?: JoinNews;
  guide?: Guide;
  /** Of the seat that the page has been given at the door. */
  token?: string;
  table?: TableNews;
  you?: You | null;
  board?: WholeBoard;
  update?: BoardUpdate;
  desk?: DeskNews;
  refusal?: string;
  /** The id of a rating that need not be sent again. */
  answered?: string;
}

export type PageMessage =
  | { kind: "name"; name: string }
  | { kind: "board"; board: number; number: number; changes: Partial<Values> }
  | ({ kind: "rate"; id: string; game: number } & Rating)
  | { kind: "again"; game: number }
  | { kind: "back" | "hide" | "add" }
  | ({ kind: "link" | "bot" | "back" | "free" } & SeatAddress);

export type Send = (message: PageMessage) => void;
