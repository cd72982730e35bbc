// How the board's room is shared out. The subject comes first, and columns get what is left.
import type { Size } from "../geometry";

const MAX_PHONE_WIDTH = 640;
/** From here up the board is taken to be on a projector, and all is drawn larger. */
const MIN_PROJECTOR_WIDTH = 1500;
const PROJECTOR_ZOOM = 1.35;
/** The part of the board that the subject keeps. */
const SUBJECT_SHARE = 0.475;
/** What the margins, the gaps and the tabs take of the width. */
const EDGES = 52;
/** The part of the body's height that a strip may take. */
export const STRIP_SHARE = 0.2;
/** A narrower board keeps its ledger closed until it is asked for. */
const MIN_WIDTH_FOR_LEDGER = 1000;
const UPRIGHT_ASPECT = 1.3;
/** The part of the width that a column may take for a wide side panel. */
const MAX_SIDE_SHARE = 0.4;
const COLUMN = { min: 196, roomy: 250, max: 290 };

export interface Layout {
  /** A phone has its column beneath the subject. Only a wide board has two. */
  shape: "phone" | "medium" | "wide";
  width: number;
  /** Of the part between the scores and the prompt. */
  bodyHeight: number;
  /** The width of a column. */
  column: number;
  hasRoomForLedger: boolean;
  /** Whether the body is about as tall as it is wide, or taller. */
  isUpright: boolean;
  /** How much larger than usual the small things are. */
  zoom: number;
}

/**
 * `controls` is the height of all that is not the body, and `strips` counts the strips.
 * `side` is the width at which the text of the side panels can be read.
 */
export function layoutFor({ width, height }: Size, controls: number, strips = 0, side = 0): Layout {
  const zoom = width < MIN_PROJECTOR_WIDTH ? 1 : PROJECTOR_ZOOM;
  const bodyHeight = Math.max(height - controls * zoom, 1);
  const measures = { width, bodyHeight, zoom, isUpright: width < UPRIGHT_ASPECT * bodyHeight };
  if (width < MAX_PHONE_WIDTH)
    return { ...measures, shape: "phone", column: width - 12, hasRoomForLedger: false };
  const subjectHeight = bodyHeight * (1 - strips * STRIP_SHARE);
  const spare = width - EDGES - (SUBJECT_SHARE * width * height) / subjectHeight;
  const least = Math.max(COLUMN.min, Math.min(side, MAX_SIDE_SHARE * width));
  const columns = spare >= 2 * Math.max(COLUMN.roomy * zoom, least) ? 2 : 1;
  const column = Math.floor(Math.max(least, Math.min(spare / columns, COLUMN.max * zoom)));
  const hasRoomForLedger = width >= MIN_WIDTH_FOR_LEDGER && spare >= COLUMN.min;
  return { ...measures, shape: columns === 2 ? "wide" : "medium", column, hasRoomForLedger };
}
