// Written from boardwidgets/board/protocol.py, which explains each field. Run: make bundle

export interface Forecast {
  move: string;
  label: string;
  outlook: string;
  rows: Record<string, string>;
  reason: string;
}

export interface Arrival {
  targets: string[];
  sources: string[];
}

export interface Focus {
  piece: string;
  box: Box;
  sources: string[];
}

export interface Term {
  label: string;
  points: number;
  line: string;
  seat: number | null;
}

export const INPUTS = ["_line", "step", "overlay", "selection", "viewer", "_uncovered", "_request"] as const;

export const REPLAY = ["_line", "step", "overlay", "selection", "viewer", "_frames", "_recent", "_outline", "_help"] as const;

export type RequestKind = "move" | "hint" | "futures" | "coach" | "resume" | "undo" | "redo" | "comment" | "promote" | "delete" | "download" | "saved";

export type Overlay = "last" | "all" | "off";

export type Box = [number, number, number, number];

export type Child = string | number;

export interface Group {
  transform: string;
  attributes: string;
  children: Child[];
}

export interface Item {
  drawing: number;
  box: Box;
}

export interface Panel {
  name: string;
  place: "top" | "main" | "seat" | "side" | "bottom";
  seat: number | null;
  title: string;
  note: string;
  items: number[];
  is_tray: boolean;
  tab: string;
  reasons: number[];
  focus: number | null;
  arrivals: number[];
}

export interface Line {
  id: string;
  source: string;
  label: string;
  points: number;
  pieces: string[];
}

export interface Ledger {
  lines: number[];
  splice: [number, number, number] | null;
}

export interface Reason {
  piece: string;
  title: string;
  total: number | null;
  terms: number[];
  notes: string[];
  concerns: string[];
}

export interface Parts {
  groups: Group[];
  items: Item[];
  panels: Panel[];
  lines: Line[];
  ledgers: Ledger[];
  reasons: Reason[];
  terms: Term[];
  focuses: Focus[];
  arrivals: Arrival[];
}

export interface Ending {
  result: string;
  winners: number[];
}

export interface Frame {
  parent: number | null;
  turn: number;
  player: number | null;
  sentence: string;
  scores: number[];
  panels: number[];
  ledgers: number[];
  fresh: number[];
  ending: Ending | null;
  pause?: boolean;
  last_round?: boolean;
}

export interface Batch {
  epoch: number;
  after: number;
  frames: Frame[];
  parts: Parts;
}

export interface Dial {
  name: string;
  labels: string[];
  own: number;
}

export interface Setting {
  lines: number[];
  notes: string[];
}

export interface Dials {
  dials: Dial[];
  settings: Record<string, Setting>;
  setting: string;
}

export interface Outline {
  epoch: number;
  game: string;
  names: string[];
  seats: string[];
  humans: number[];
  you: number | null;
  first: number;
  lines: number[];
  comments: Record<string, string>;
  chances: Record<string, number[]>;
  cover: boolean;
  withheld: string[];
  dials?: Dials;
  small?: boolean;
}

export interface Picture {
  svg: string;
  box: Box;
}

export interface HelpRow {
  picture: Picture | null;
  text: string;
}

export interface HelpSection {
  heading: string;
  rows: HelpRow[];
}

export interface Target {
  move: string;
  label: string;
  piece: string | null;
  onto: string | null;
  icon: Picture | null;
  tags: string[];
  card: string | null;
  lifts: boolean;
  keeps_card: boolean;
  cancels: boolean;
}

export interface Spot {
  x: number;
  y: number;
  turns: number;
  note: string;
  move: string | null;
}

export interface Region {
  left: number;
  top: number;
  width: number;
  bits: string;
}

export interface Grid {
  cell: number;
  blocked: Region[];
  blocked_note: string;
  other_note: string;
}

export interface Placing {
  panel: string;
  ghosts: Picture[];
  spots: Spot[];
  within: string | null;
  grid: Grid | null;
}

export interface Choices {
  prompt: string;
  targets: Target[];
  revisions: Target[];
  drawn: string[];
  placing: Placing | null;
  previews: Record<string, Placing>;
  refusals: Record<string, string>;
}

export interface CoachButton {
  name: string;
  label: string;
  primary: boolean;
}

export interface Mark {
  step: number;
  label: string;
}

export interface Coaching {
  task: string;
  verdict: string;
  right: boolean | null;
  words: string;
  buttons: CoachButton[];
  marks: Mark[];
}

export interface Press {
  frame: number;
  coaching: Coaching | null;
}

export interface Stop {
  coaching: Coaching;
  choices: Choices | null;
  next: Record<string, number>;
  presses: Record<string, Press>;
}

export interface Practice {
  stops: Stop[];
  notice: string;
}

export interface Download {
  name: string;
  text: string;
}

export interface Answer {
  hint?: string;
  hint_words?: string;
  progress?: number;
  forecasts?: Forecast[];
  futures?: unknown[];
  download?: Download;
}

export interface Status extends Answer {
  at: string;
  answered: string | null;
  choices: Choices | null;
  bot: "thinking" | "stopped" | null;
  error: string;
  undo: boolean;
  redo: boolean;
  coaching: Coaching | null;
  offer: CoachButton | null;
  next_viewer?: number | null;
}

export interface BoardRequest {
  id: string;
  at: string;
  kind: RequestKind;
  text: string;
}

export interface Values {
  step: number;
  overlay: Overlay;
  selection: string | null;
  viewer: number | null;
  _line: number;
  _frames: string;
  _recent: Batch;
  _outline: Outline;
  _help: HelpSection[];
  _status: Status | null;
  _uncovered: number;
  _request: BoardRequest | null;
  _setting?: string;
}
