/** The nearest number from `low` to `high`. */
export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** `crypto.randomUUID` is missing on a page that is served without HTTPS. */
export function randomId(): string {
  return Math.random().toString(36).slice("0.".length);
}
