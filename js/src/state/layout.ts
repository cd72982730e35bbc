// How the board's room is shared out. The subject comes first, and columns get what is left.
import type { Size } from "../geometry";
import { clamp } from "../numbers";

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
  /** How much larger than usual the small things are. */
  zoom: number;
}

/** `controls` is the height of all that is not the body, and `strips` counts the strips. */
export function layoutFor({ width, height }: Size, controls: number, strips = 0): Layout {
  const zoom = width < MIN_PROJECTOR_WIDTH ? 1 : PROJECTOR_ZOOM;
  const bodyHeight = Math.max(height - controls * zoom, 1);
  const measures = { width, bodyHeight, zoom };
  if (width < MAX_PHONE_WIDTH)
    return { ...measures, shape: "phone", column: width - 12, hasRoomForLedger: false };
  const subjectHeight = bodyHeight * (1 - strips * STRIP_SHARE);
  const spare = width - EDGES - (SUBJECT_SHARE * width * height) / subjectHeight;
  const columns = spare >= 2 * COLUMN.roomy * zoom ? 2 : 1;
  const column = Math.floor(clamp(spare / columns, COLUMN.min, COLUMN.max * zoom));
  const hasRoomForLedger = width >= MIN_WIDTH_FOR_LEDGER && spare >= COLUMN.min;
  return { ...measures, shape: columns === 2 ? "wide" : "medium", column, hasRoomForLedger };
}
