// What a hall and a page send each other. hall/pages.py says the same.
import type { Batch, Values } from "../protocol";

export const MAX_NAME_LENGTH = 24;
export const MAX_COMMENT_LENGTH = 1000;
export const MAX_RATING = 5;

export interface SeatNews {
  /** Empty while the seat is free. */
  name: string;
  /** The bot that plays here now, and whether the seat is meant for a person. */
  bot: string | null;
  for_person: boolean;
  connected: boolean;
  /** False if the game is over, and the seat has been freed or has changed hands since. */
  has_played: boolean;
  wants_again: boolean;
  score: number | null;
  wins: boolean;
}

/** What anyone may know of a table. */
export interface TableNews {
  title: string;
  number: number;
  game: number;
  seats: SeatNews[];
  /** Null until the game begins. */
  step: number | null;
  player: number | null;
  error: string;
}

export interface Rating {
  rating: number | null;
  comment: string;
}

export interface You {
  seat: number;
  rated: Rating | null;
}

/** What the join link leads to. */
export interface Door {
  title: string;
  free: number;
  /** The name with which this browser waits for a seat, and its place in the queue from 1. */
  name: string;
  place: number | null;
}

export interface Invitation {
  link: string;
  /** The address of its QR code's picture, unless only this computer can follow the link. */
  code: string | null;
}

export interface SeatAddress {
  table: number;
  seat: number;
}

export interface TableAtDesk extends TableNews {
  variant: string;
  /** How long the seat to move has taken so far. */
  minutes: number;
  watch: string;
}

export interface Overview {
  title: string;
  notice: string;
  join: Invitation;
  tables: TableAtDesk[];
  waiting: { name: string; connected: boolean }[];
  closed: boolean;
  /** The seat whose link the teacher has asked for. */
  shown: (SeatAddress & Invitation) | null;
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
  door?: Door;
  /** Of the seat that the page has been given at the door. */
  token?: string;
  table?: TableNews;
  you?: You | null;
  board?: WholeBoard;
  update?: BoardUpdate;
  desk?: Overview;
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
