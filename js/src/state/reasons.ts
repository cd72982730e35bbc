// Why a piece or a seat has its points, and what is lit to show it.
import type { Line, Placing, Term } from "../protocol";
import { changedLines, changedPieces } from "./dials";
import type { Sum } from "./frames";
import type { View } from "./view";

/** The piece whose notes follow the result. */
export const RESULT = "result";
/** The card for a longer ledger has a row for each source of points. */
const MAX_TERMS = 8;

/** The game's own reason, or else one with no title, made of the ledger's lines. */
export function sumFor(view: View, piece: string): Sum | undefined {
  const own = view.panels.map((panel) => view.frames.reason(panel, piece)).find(Boolean);
  const plain = { piece, notes: own?.notes ?? [], concerns: [] };
  const seat = view.seatOfScore(piece);
  if (seat !== undefined) {
    const terms = scoreTerms(view.ledgers[seat]);
    return { ...plain, title: view.outline.names[seat], total: view.frame.scores[seat], terms };
  }
  if (own) return own;
  const terms = view.ledgers.flatMap((lines, owner) =>
    lines.filter((line) => line.pieces.includes(piece)).map((line) => termOf(line, owner)),
  );
  return terms.length > 0 ? { ...plain, title: "", total: total(terms), terms } : undefined;
}

export function total(terms: { points: number }[]): number {
  return terms.reduce((sum, term) => sum + term.points, 0);
}

/**
 * The line at which the walk through a seat's score begins. At the end of a game that is the final
 * scoring: the last lines, of kinds that no seat had a move before. Without any, it is the first.
 */
export function firstLineToExplain(view: View, seat: number): number {
  if (!view.frame.ending || view.at === 0) return 0;
  const before = view.frameAt(view.at - 1).ledgers.flatMap((index) => view.frames.ledger(index));
  const sources = new Set(before.map(({ source }) => source));
  const start = 1 + view.ledgers[seat].findLastIndex(({ source }) => sources.has(source));
  return start < view.ledgers[seat].length ? start : 0;
}

/** The piece that has a card. A selection holds still while the pointer moves on. */
export function pieceInQuestion(view: View): string | undefined {
  if (view.covered || view.explaining) return undefined;
  return view.get("selection") ?? view.pointed.piece;
}

/** Where that piece would go, if it is on offer. */
export function previewInQuestion(view: View): Placing | undefined {
  const previews = view.choices?.previews ?? {};
  const piece = pieceInQuestion(view);
  return piece && Object.hasOwn(previews, piece) ? previews[piece] : undefined;
}

export interface Lit {
  lines: Set<string>;
  pieces: Set<string>;
}

export function whatIsLit(view: View): Lit {
  const { explaining, pointed, ledgers } = view;
  const piece = pointed.line ? undefined : pieceInQuestion(view);
  if (!piece && !explaining && !pointed.line) return whatDialsChanged(view);
  const sum = piece === undefined ? undefined : sumFor(view, piece);
  const own = [pointed.line, ...(sum?.terms ?? []).map((term) => term.line)];
  const concerns = sum?.concerns ?? [];
  // A line that counts this piece among many would light the whole table.
  const isAbout = ({ id, pieces }: Line) =>
    pieces.length <= 2 && (concerns.includes(id) || pieces.includes(piece ?? ""));
  const lines = explaining
    ? ledgers[explaining.seat].slice(explaining.line, explaining.line + 1)
    : ledgers.flat().filter((line) => own.includes(line.id) || isAbout(line));
  const pieces = [...(piece ? [piece] : []), ...concerns, ...lines.flatMap((line) => line.pieces)];
  return { lines: new Set(lines.map((line) => line.id)), pieces: new Set(pieces) };
}

function whatDialsChanged(view: View): Lit {
  const lines = changedLines(view);
  const pieces = [...changedPieces(view), ...lines.flatMap((line) => line.pieces)];
  return { lines: new Set(lines.map((line) => line.id)), pieces: new Set(pieces) };
}

function termOf({ label, points, id }: Line, seat: number | null): Term {
  return { label, points, line: id, seat };
}

function scoreTerms(lines: Line[]): Term[] {
  if (lines.length <= MAX_TERMS) return lines.map((line) => termOf(line, null));
  return [...new Set(lines.map((line) => line.source))].map((source) => {
    const points = total(lines.filter((line) => line.source === source));
    return { label: source, points, line: "", seat: null };
  });
}
