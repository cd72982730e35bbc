// The SVG of a group, and the size of the text in it.
import type { Child, Group } from "../protocol";
import type { Frames } from "../state/frames";

/** In pixels, each with a little to spare for rounding. */
export const MIN_TEXT = 10.05;
export const MIN_NAME = 12.1;

const FONT_SIZE = /<text [^>]*font-size='([\d.]+)'/g;
const SCALE = /scale\(([\d.]+)\)/g;

export function isGroup(child: Child): child is number {
  return typeof child === "number";
}

/** A label in several versions, of which the zoom picks one. */
function isDetail({ attributes }: Group): boolean {
  return attributes.startsWith(" data-detail=");
}

/** Details and badges start empty, since what they show depends on the zoom. */
export function isDeferred(group: Group): boolean {
  return isDetail(group) || group.attributes.startsWith(" data-badge=");
}

export function markup(frames: Frames, child: Child): string {
  if (!isGroup(child)) return child;
  const group = frames.group(child);
  if (isDeferred(group)) return wrap(group, `${group.attributes} data-group='${child}'`, []);
  const inner = group.children.map((each) => markup(frames, each));
  return wrap(group, group.attributes, inner);
}

/** The shapes alone, with no text, no marks and nothing to click. */
export function silhouette(frames: Frames, child: Child): string {
  if (!isGroup(child))
    return child.includes("<text") || child.startsWith("<title") ? "<g/>" : child;
  const group = frames.group(child);
  if (isDeferred(group) || group.attributes.includes(" data-line=")) return "<g/>";
  const inner = group.children.map((each) => silhouette(frames, each));
  return wrap(group, group.attributes.match(/ opacity='[\d.]+'/)?.[0] ?? "", inner);
}

function wrap({ transform }: Group, attributes: string, inner: string[]): string {
  return `<g${transform && ` transform='${transform}'`}${attributes}>${inner.join("")}</g>`;
}

export function scaleOf(transform: string): number {
  return [...transform.matchAll(SCALE)].reduce((scale, found) => scale * Number(found[1]), 1);
}

const smallestSizes = new WeakMap<Group, number>();

/** The size of the smallest text that always shows. It is infinite if there is none. */
export function smallestText(frames: Frames, child: Child): number {
  if (!isGroup(child)) return child.includes("<text") ? Math.min(...fontSizes(child)) : Infinity;
  const group = frames.group(child);
  let size = smallestSizes.get(group);
  if (size === undefined) {
    const children = isDeferred(group) ? [] : group.children;
    size = children.reduce<number>((a, b) => Math.min(a, smallestText(frames, b)), Infinity);
    size *= scaleOf(group.transform) || Infinity;
    smallestSizes.set(group, size);
  }
  return size;
}

/** The size of a piece's largest text in any version, which is its name. It is 0 without one. */
export function nameSize(frames: Frames, child: Child, piece: string, within = false): number {
  if (!isGroup(child)) return within ? Math.max(0, ...fontSizes(child)) : 0;
  const group = frames.group(child);
  const { transform, attributes, children } = group;
  if (attributes.includes(" data-line=") || (!within && isDeferred(group))) return 0;
  const isInside = within || attributes.includes(` data-piece='${piece}'`);
  const sizes = children.map((each) => nameSize(frames, each, piece, isInside));
  const largest = sizes.reduce((a, b) => Math.max(a, b), 0);
  return largest && largest * scaleOf(transform);
}

function fontSizes(element: string): number[] {
  return [...element.matchAll(FONT_SIZE)].map((found) => Number(found[1])).filter(Boolean);
}
