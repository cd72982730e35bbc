// How the board's room is shared out. The subject comes first, and columns get what is left.
import type { Size } from "../geometry";

const MAX_PHONE_WIDTH = 640;
/** A lower board is a phone on its side, with a rail of this width for all but the table. */
const MAX_SIDEWAYS_HEIGHT = 420;
const RAIL = 196;
/** About how tall the scores and the prompt are together, and a row of buttons, in pixels. */
const CONTROLS = 112;
const BUTTON_ROW = 34;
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
  shape: "phone" | "sideways" | "medium" | "wide";
  /** Whether it is a phone, either way up. */
  isSmall: boolean;
  /** Of the subject and the columns together. */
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
 * `rows` counts the rows of buttons beneath the prompt, and `strips` counts the strips.
 * `side` is the width at which the text of the side panels can be read.
 */
export function layoutFor({ width, height }: Size, rows: number, strips = 0, side = 0): Layout {
  const small = { isSmall: true, zoom: 1, hasRoomForLedger: false };
  if (height < MAX_SIDEWAYS_HEIGHT && width > UPRIGHT_ASPECT * height + RAIL / 2) {
    const body = {
      width: width - RAIL,
      bodyHeight: height - 8 - rows * BUTTON_ROW,
      isUpright: false,
    };
    const column = Math.max(COLUMN.min, Math.min(side, MAX_SIDE_SHARE * width));
    return { ...small, ...body, shape: "sideways", column };
  }
  const isPhone = width < MAX_PHONE_WIDTH;
  const zoom = width < MIN_PROJECTOR_WIDTH ? 1 : PROJECTOR_ZOOM;
  // A phone has one more row, for its tabs.
  const bodyHeight = Math.max(
    height - (CONTROLS + (rows + Number(isPhone)) * BUTTON_ROW) * zoom,
    1,
  );
  const isUpright = width < UPRIGHT_ASPECT * bodyHeight;
  const measures = { width, bodyHeight, zoom, isUpright, isSmall: false };
  if (isPhone) return { ...measures, ...small, shape: "phone", column: width - 8 };
  const subjectHeight = bodyHeight * (1 - strips * STRIP_SHARE);
  const spare = width - EDGES - (SUBJECT_SHARE * width * height) / subjectHeight;
  const least = Math.max(COLUMN.min, Math.min(side, MAX_SIDE_SHARE * width));
  const columns = spare >= 2 * Math.max(COLUMN.roomy * zoom, least) ? 2 : 1;
  const column = Math.floor(Math.max(least, Math.min(spare / columns, COLUMN.max * zoom)));
  const hasRoomForLedger = width >= MIN_WIDTH_FOR_LEDGER && spare >= COLUMN.min;
  return { ...measures, shape: columns === 2 ? "wide" : "medium", column, hasRoomForLedger };
}
