// How seats and points are shown.
import { h } from "./elements";

/** How many colours a theme has for seats. */
const SEAT_COLOURS = 6;
const MAX_DECIMALS = 2;

export function seatColour(seat: number): string {
  return `var(--bw-seat${seat % SEAT_COLOURS})`;
}

/** A disc with the seat's colour and number. */
export function seatBadge(seat: number): HTMLElement {
  const el = h("span.disc", { "aria-hidden": true }, String(seat));
  el.style.background = seatColour(seat);
  return el;
}

/** With a true minus sign, and no zeros after the point. */
export function formatPoints(points: number): string {
  return String(Number(points.toFixed(MAX_DECIMALS))).replace("-", "−");
}

export function signedPoints(points: number): HTMLElement {
  return h(points < 0 ? "b.loss" : "b.gain", {}, (points > 0 ? "+" : "") + formatPoints(points));
}
