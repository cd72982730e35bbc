// Finds the spot that a player means. The piece's picture on a spot is its ghost.
import { centreOf, type Point, type Rect, rectOf } from "../geometry";
import type { Placing, Region, Spot } from "../protocol";

/** A spot lies in a direction if it is within 60 degrees of it. */
const MIN_COSINE = 0.5;
const NO_SPOT = "It cannot go here.";

/** Where the player wants the piece, in the drawing's units. */
export interface Aim extends Point {
  /** A ghost whose centre is this near counts as covering the aim, however small it is. */
  reach: number;
}

export function legalSpots(placing: Placing): Spot[] {
  return placing.spots.filter((spot) => spot.move);
}

/** The same placing in other units. The matrix may only scale and move. */
export function scaled(placing: Placing, { a, e, f }: DOMMatrix): Placing {
  return {
    ...placing,
    spots: placing.spots.map((spot) => ({ ...spot, x: a * spot.x + e, y: a * spot.y + f })),
    ghosts: placing.ghosts.map(({ svg, box: [x, y, width, height] }) => ({
      svg: `<g transform='scale(${a})'>${svg}</g>`,
      box: [a * x, a * y, a * width, a * height],
    })),
  };
}

/** The box of the ghost. */
export function rectAt(placing: Placing, spot: Spot): Rect {
  const box = rectOf(placing.ghosts[spot.turns].box);
  return { ...box, x: spot.x + box.x, y: spot.y + box.y };
}

export function centreAt(placing: Placing, spot: Spot): Point {
  return centreOf(rectAt(placing, spot));
}

export function isSameSpot(a: Spot | undefined, b: Spot): boolean {
  return a?.x === b.x && a.y === b.y && a.turns === b.turns;
}

/**
 * The spot for an aim. Its ghost always covers the aim. The piece turns by itself to fit, but the
 * way that the player has turned it comes first.
 */
export function snap(placing: Placing, aim: Aim, turns: number, isTurned: boolean): Spot {
  const near = spotsNear(placing, aim);
  const asTurned = near.filter((spot) => spot.turns === turns);
  const spots = isTurned && asTurned.some((spot) => spot.move) ? asTurned : near;
  // Of spots that are equally near, the first wins.
  return meant(placing, [...asTurned, ...spots], aim) ?? freeSpot(placing, aim, turns);
}

/** The next way round that fits at the aim. If there is none, just the next way round. */
export function nextTurned(placing: Placing, aim: Aim, turns: number): Spot {
  const near = spotsNear(placing, aim);
  const count = placing.ghosts.length;
  const turnedBy = (more: number) => near.filter((spot) => spot.turns === (turns + more) % count);
  for (let more = 1; more < count; more++) {
    const legal = turnedBy(more).filter((spot) => spot.move);
    const spot = nearest(placing, legal, aim);
    if (spot) return spot;
  }
  return meant(placing, turnedBy(1), aim) ?? freeSpot(placing, aim, (turns + 1) % count);
}

/** The nearest legal spot in a direction, which is a vector of length 1. */
export function nextToward(placing: Placing, from: Point, direction: Point): Spot | undefined {
  const ahead = legalSpots(placing).filter((spot) => {
    const { x, y } = centreAt(placing, spot);
    const progress = (x - from.x) * direction.x + (y - from.y) * direction.y;
    return progress > MIN_COSINE * distance(placing, spot, from);
  });
  return nearest(placing, ahead, from);
}

/** The listed spots that cover the aim. On a grid, a refused one draws the ghost only a cell. */
function spotsNear(placing: Placing, aim: Aim): Spot[] {
  return placing.spots.filter((spot) => {
    const rect = rectAt(placing, spot);
    const { x, y } = centreOf(rect);
    const covers =
      Math.abs(x - aim.x) <= Math.max(rect.width / 2, aim.reach) &&
      Math.abs(y - aim.y) <= Math.max(rect.height / 2, aim.reach);
    const limit = spot.move || !placing.grid ? Infinity : placing.grid.cell;
    return covers && distance(placing, spot, aim) < limit;
  });
}

/** The nearest legal spot, unless the aim is clearly at a refused one. */
function meant(placing: Placing, spots: Spot[], aim: Point): Spot | undefined {
  const bias = (placing.grid?.cell ?? 0) / 2;
  const doubt = (spot: Spot) => distance(placing, spot, aim) + (spot.move ? 0 : bias);
  return least(spots.toSorted(legalFirst), doubt);
}

function legalFirst(a: Spot, b: Spot): number {
  return Number(!a.move) - Number(!b.move);
}

/** The ghost right at the aim, or on the nearest cell of a grid, with the reason against it. */
function freeSpot(placing: Placing, aim: Point, turns: number): Spot {
  const { grid, ghosts, spots } = placing;
  const centre = centreOf(rectOf(ghosts[turns].box));
  const [x, y] = [aim.x - centre.x, aim.y - centre.y];
  if (!grid) return { x, y, turns, note: NO_SPOT, move: null };
  const [column, row] = [Math.round(x / grid.cell), Math.round(y / grid.cell)];
  const note = contains(grid.blocked[turns], column, row) ? grid.blocked_note : grid.other_note;
  const free = { x: column * grid.cell, y: row * grid.cell, turns, note, move: null };
  return spots.find((spot) => isSameSpot(spot, free)) ?? free;
}

function contains({ left, top, width, bits }: Region, column: number, row: number): boolean {
  if (column < left || column >= left + width || row < top) return false;
  return ((BigInt(bits) >> BigInt((row - top) * width + column - left)) & 1n) === 1n;
}

function distance(placing: Placing, spot: Spot, point: Point): number {
  const { x, y } = centreAt(placing, spot);
  return Math.hypot(x - point.x, y - point.y);
}

function nearest(placing: Placing, spots: Spot[], point: Point): Spot | undefined {
  return least(spots, (spot) => distance(placing, spot, point));
}

function least(spots: Spot[], measure: (spot: Spot) => number): Spot | undefined {
  const values = spots.map(measure);
  return spots[values.indexOf(Math.min(...values))];
}
