// Everything that Python and the page send each other. view/protocol.py says the same.

// The synced values.

/** The part of anywidget's model that a board uses. An export has a model of its own. */
export interface Model {
  get<Name extends keyof Values>(name: Name): Values[Name];
  set<Name extends keyof Values>(name: Name, value: Values[Name]): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}

export interface Values {
  step: number;
  overlay: Overlay;
  selection: string | null;
  viewer: number | null;
  /** Which of the outline's lines is followed. */
  _line: number;
  /** The bulk of the frames: a `Batch` as JSON, compressed by zlib, in base 64. */
  _frames: string;
  /** The frames that were drawn since. */
  _recent: Batch;
  _outline: Outline;
  _help: HelpSection[];
  /** Null where there is no engine to ask. */
  _status: Status | null;
  /** The epoch in which the cover was last lifted. */
  _uncovered: number;
  _request: BoardRequest | null;
}

/** Which points are drawn on the table. */
export type Overlay = "last" | "all" | "off";

/** How the frames form the main line and its variations, and who plays. */
export interface Outline {
  /** A new viewer starts a new epoch, in which every index has a new meaning. */
  epoch: number;
  game: string;
  names: string[];
  seats: string[];
  /** The step of the first frame. */
  first: number;
  /** The last frame of each line. The main line is first. */
  lines: number[];
  /** By frame. */
  comments: Record<number, string | undefined>;
  /** Each seat's chance to win, by frame. */
  chances: Record<number, number[] | undefined>;
  /** The seats of people. There are none in a replay, or when someone just explores. */
  humans: number[];
  /** Whether several people with secrets share the screen. */
  cover: boolean;
  /** What the page neither offers nor may ask for. */
  withheld: Withheld[];
}

// Positions. Frames have much in common, so they name their parts by index.

/** Some frames, and the parts that are new with them. */
export interface Batch {
  epoch: number;
  /** How many frames come before these. */
  after: number;
  frames: Frame[];
  parts: Parts;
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
}

/** One position, as the viewer sees it. */
export interface Frame {
  /** The index of the frame before. */
  parent: number | null;
  turn: number;
  /** The seat to move. */
  player: number | null;
  /** The move that led here, in words. */
  sentence: string;
  scores: number[];
  /** The index of each `Panel`. */
  panels: number[];
  /** The index of each seat's `Ledger`, and of the part of it that this turn has added. */
  ledgers: number[];
  fresh: number[];
  ending: Ending | null;
}

export interface Ending {
  result: string;
  winners: number[];
}

export interface Panel {
  name: string;
  place: "top" | "main" | "seat" | "side" | "bottom";
  seat: number | null;
  title: string;
  note: string;
  /** The index of each `Item`. A tray has many, which wrap, and any other panel has one. */
  items: number[];
  is_tray: boolean;
  /** The tab that it waits in, if it is not always on show. */
  tab: string;
  /** The index of each `Reason`, and of the `Focus`. */
  reasons: number[];
  focus: number | null;
}

/** A drawing, and the part of it to show. */
export interface Item {
  /** The index of a `Group`. */
  drawing: number;
  box: Box;
}

/** The card for a piece: its sum, and sentences beneath. */
export interface Reason {
  piece: string;
  title: string;
  total: number | null;
  /** The index of each `Term`. */
  terms: number[];
  notes: string[];
  /** Other pieces and lines that the notes speak of. */
  concerns: string[];
}

export interface Term {
  label: string;
  points: number;
  /** The id of the line that it stands for, if any. */
  line: string;
  seat: number | null;
}

/** The piece that has just changed, and the pieces that it may have come from. */
export interface Focus {
  piece: string;
  box: Box;
  sources: string[];
}

/** As in SVG's `viewBox`. */
export type Box = [x: number, y: number, width: number, height: number];

/** An SVG `g` element. */
export interface Group {
  transform: string;
  /** The markup of its other attributes, each after a space. */
  attributes: string;
  children: Child[];
}

/** The markup of one SVG element, or the index of a `Group`. */
export type Child = string | number;

/** One line of a ledger: points, and where they came from. */
export interface Line {
  id: string;
  source: string;
  label: string;
  points: number;
  pieces: string[];
}

export interface Ledger {
  /** The index of each `Line`. */
  lines: number[];
}

export interface HelpSection {
  heading: string;
  rows: HelpRow[];
}

export interface HelpRow {
  picture: Picture | null;
  text: string;
}

// Playing.

/** What the engine is doing, and what it allows, in one position. */
export interface Status {
  /** The position that this is for, as "epoch:frame". */
  at: string;
  /** The id of the last request that was handled. */
  answered: string | null;
  choices: Choices | null;
  bot: "thinking" | "stopped" | null;
  error: string;
  undo: boolean;
  redo: boolean;
  coaching: Coaching | null;
  /** A coach's button that is shown in the prompt. */
  offer?: CoachButton | null;
  /** The move that is suggested, and the same in words. */
  hint?: string;
  hint_words?: string;
  download?: Download;
}

/** What a coach says about the position on show. */
export interface Coaching {
  task: string;
  /** A few words in bold, whether they are good news, and the rest. */
  verdict: string;
  right: boolean | null;
  words: string;
  buttons: CoachButton[];
  marks: Mark[];
}

export type Withheld = RequestKind | "viewer" | "previews";

export interface CoachButton {
  name: string;
  label: string;
  primary: boolean;
}

/** A step of the line being followed, to which the timeline points. */
export interface Mark {
  step: number;
  label: string;
}

export interface Download {
  name: string;
  text: string;
}

/** The legal moves, by the way in which each is made. */
export interface Choices {
  prompt: string;
  targets: Target[];
  /** Changes of mind about this turn. Each is asked for as if it were a move. */
  revisions: Target[];
  /** Moves that groups in the drawing carry. */
  drawn: string[];
  placing: Placing | null;
  /** Why a piece cannot be played, by piece. */
  refusals: Record<string, string>;
}

/** A move made by a button, by clicking a piece, or by taking a piece onto another. */
export interface Target {
  move: string;
  label: string;
  piece: string | null;
  onto: string | null;
  icon: Picture | null;
  tags: string[];
  /** The piece on whose card it is a button, and whether dragging that piece makes it too. */
  card: string | null;
  lifts: boolean;
  /** Whether that piece stays selected after the move. */
  keeps_card: boolean;
  /** Whether Esc makes it. */
  cancels: boolean;
}

/** Moves made by putting a piece on a spot of a panel. */
export interface Placing {
  panel: string;
  /** The piece's picture, by quarter turns. */
  ghosts: Picture[];
  spots: Spot[];
  grid: Grid | null;
}

/** Why the spots that a placing does not list are refused. */
export interface Grid {
  cell: number;
  /** By ghost, the spots that `blocked_note` is for. `other_note` is for all the rest. */
  blocked: Region[];
  blocked_note: string;
  other_note: string;
}

/** Cells as the bits of a hexadecimal number, row after row. */
export interface Region {
  left: number;
  top: number;
  width: number;
  bits: string;
}

export interface Spot {
  x: number;
  y: number;
  /** Quarter turns. */
  turns: number;
  note: string;
  /** Null if the rules refuse this spot. The note then says why. */
  move: string | null;
}

export interface Picture {
  svg: string;
  box: Box;
}

/** A request to the engine. It names its position, so that a late one can be dropped. */
export interface BoardRequest {
  id: string;
  at: string;
  kind: RequestKind;
  text: string;
}

export type RequestKind =
  | "move"
  | "hint"
  | "coach"
  | "resume"
  | "undo"
  | "redo"
  | "comment"
  | "promote"
  | "delete"
  | "download"
  | "saved";
