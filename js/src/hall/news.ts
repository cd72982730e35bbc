// Written from boardwidgets/classroom/hall/pages.py, which explains each field. Run: make bundle

import type { HelpSection, Picture } from "../protocol";

export const MAX_NAME_LENGTH = 24 as const;

export const MAX_COMMENT_LENGTH = 1000 as const;

export const MAX_RATING = 5 as const;

export interface SeatNews {
  name: string;
  bot: string | null;
  for_person: boolean;
  connected: boolean;
  has_played: boolean;
  wants_again: boolean;
  score: number | null;
  wins: boolean;
}

export interface TableNews {
  title: string;
  number: number;
  game: number;
  seats: SeatNews[];
  step: number | null;
  player: number | null;
  error: string;
}

export interface GameResult {
  game: number;
  names: string[];
  scores: number[];
  winners: number[];
  ratings: number[];
  comments: string[];
}

export interface TableAtDesk extends TableNews {
  results: GameResult[];
  variant: string;
  minutes: number;
  watch: string;
}

export interface Guide {
  picture: Picture | null;
  rules: HelpSection[];
}

export interface JoinNews {
  title: string;
  free: number;
  name: string;
  place: number | null;
}

export interface Invitation {
  link: string;
  code: string | null;
}

export interface SeatInvitation extends Invitation {
  table: number;
  seat: number;
}

export interface Waiting {
  name: string;
  connected: boolean;
}

export interface DeskNews {
  title: string;
  notice: string;
  join: Invitation;
  tables: TableAtDesk[];
  waiting: Waiting[];
  closed: boolean;
  shown: SeatInvitation | null;
}
