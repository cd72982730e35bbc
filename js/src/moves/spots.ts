// Finds the spot that a player means. The piece's picture on a spot is its ghost.
import type { Point } from "../geometry";
import type { Placing, Spot } from "../protocol";

const QUARTER_TURNS = 4;
/** A spot lies in a direction if it is within 60 degrees of it. */
const MIN_COSINE = 0.5;

export interface Snap {
  spot: Spot | undefined;
  /** A spot that is nearer to the pointer, but against the rules. */
  refused: Spot | undefined;
}

export function legalSpots(placing: Placing): Spot[] {
  return placing.spots.filter((spot) => spot.move);
}

/** The centre of the ghost. */
export function centreOf(placing: Placing, spot: Spot): Point {
  const [x, y, width, height] = placing.ghosts[spot.turns].box;
  return { x: spot.x + x + width / 2, y: spot.y + y + height / 2 };
}

/** The spot for a pointer at `aim`. `turns` is how the player has turned the piece, if at all. */
export function snap(placing: Placing, aim: Point, turns: number | null): Snap {
  const distanceTo = (spot: Spot) => distance(placing, spot, aim);
  const legal = legalSpots(placing);
  const illegal = placing.spots.filter((spot) => !spot.move);
  const best = nearest(placing, legal, aim);
  const refused = nearest(placing, illegal, aim);
  if (!best) return { spot: undefined, refused };

  const [, , width, height] = placing.ghosts[best.turns].box;
  const size = Math.min(width, height);
  // The way that the player turned it wins, unless it fits only far from the pointer.
  const asTurned = nearest(placing, withTurns(legal, turns), aim);
  const spot = asTurned && distanceTo(asTurned) < distanceTo(best) + size ? asTurned : best;
  // A refusal shows only if the pointer is at that spot, and clearly further from the legal one.
  const meansRefused =
    refused && distanceTo(refused) <= size && distanceTo(refused) + size / 2 <= distanceTo(spot);
  return { spot, refused: meansRefused ? refused : undefined };
}

/** The legal spot nearest to `aim`, for the next way round that fits anywhere. */
export function nextTurned(placing: Placing, aim: Point, turns: number): Spot | undefined {
  for (let more = 1; more <= QUARTER_TURNS; more++) {
    const spots = withTurns(legalSpots(placing), (turns + more) % QUARTER_TURNS);
    if (spots.length > 0) return nearest(placing, spots, aim);
  }
  return undefined;
}

/** The nearest legal spot in a direction, which is a vector of length 1. */
export function nextToward(placing: Placing, from: Point, direction: Point): Spot | undefined {
  const ahead = legalSpots(placing).filter((spot) => {
    const { x, y } = centreOf(placing, spot);
    const progress = (x - from.x) * direction.x + (y - from.y) * direction.y;
    return progress > MIN_COSINE * distance(placing, spot, from);
  });
  return nearest(placing, ahead, from);
}

function withTurns(spots: Spot[], turns: number | null): Spot[] {
  return spots.filter((spot) => spot.turns === turns);
}

function distance(placing: Placing, spot: Spot, point: Point): number {
  const { x, y } = centreOf(placing, spot);
  return Math.hypot(x - point.x, y - point.y);
}

function nearest(placing: Placing, spots: Spot[], point: Point): Spot | undefined {
  const distances = spots.map((spot) => distance(placing, spot, point));
  return spots[distances.indexOf(Math.min(...distances))];
}
