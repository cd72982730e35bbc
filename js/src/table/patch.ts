// Changes a drawing in place. Parsing, styling and laying out all of it would make a step slow.
import { setAttribute } from "../dom/elements";
import type { Child } from "../protocol";
import type { Frames } from "../state/frames";
import { isDeferred, isGroup, markup } from "./markup";

/**
 * Make an element that shows the children `before` show the children `after`.
 * No element is moved, since one that is must be styled again. Returns those that are new or moved.
 * `draw` gives one element for a child. It may leave a group empty.
 */
export function patch(
  frames: Frames,
  el: Element,
  before: Child[],
  after: Child[],
  draw = markup,
): Element[] {
  const changes: Element[] = [];
  const elements = [...el.children];
  /** The first of the old children that is neither kept nor removed yet. */
  let next = 0;

  function removeUntil(end: number): void {
    for (; next < end; next++) elements[next].remove();
  }

  /** A group with the same attributes is the same thing on the table, wherever it is. */
  function findOlderVersion(child: Child): number {
    if (!isGroup(child) || isDeferred(frames.group(child))) return -1;
    const { attributes } = frames.group(child);
    return before.findIndex(
      (old, index) =>
        index >= next &&
        isGroup(old) &&
        frames.group(old).attributes === attributes &&
        frames.group(old).children.length === elements[index].childElementCount &&
        !after.includes(old),
    );
  }

  for (const child of after) {
    const unchanged = before.indexOf(child, next);
    const found = unchanged >= 0 ? unchanged : findOlderVersion(child);
    if (found < 0) {
      const html = draw(frames, child);
      if (next < elements.length) elements[next].insertAdjacentHTML("beforebegin", html);
      else el.insertAdjacentHTML("beforeend", html);
      changes.push((elements[next]?.previousElementSibling ?? el.lastElementChild) as Element);
      continue;
    }
    removeUntil(found);
    const old = before[found];
    if (old !== child && isGroup(old) && isGroup(child)) {
      const { transform, children } = frames.group(child);
      if (transform !== frames.group(old).transform) changes.push(elements[found]);
      setAttribute(elements[found], "transform", transform || null);
      changes.push(...patch(frames, elements[found], frames.group(old).children, children, draw));
    }
    next++;
  }
  removeUntil(before.length);
  return changes;
}
