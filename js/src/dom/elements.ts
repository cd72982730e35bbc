// Builds and changes elements. Text always goes in as text.

/** Every class has this prefix, since in a notebook our style applies to the whole page. */
const CLASS_PREFIX = "bw-";
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SVG_TAGS = ["svg", "g", "path", "rect", "text", "clipPath"] as const;

type ElementsByTag = HTMLElementTagNameMap & Pick<SVGElementTagNameMap, (typeof SVG_TAGS)[number]>;
type AttributeValue = string | number | boolean | null | undefined;
type Listeners = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void;
};
type Attributes = Listeners & Record<string, AttributeValue | Listeners[keyof Listeners]>;

/** A child of an element. The empty values are left out, so a child can have a condition. */
export type Content = Node | string | false | null | undefined;

/**
 * Make an element, as in `h("button.row.wide", { title, onclick }, "Text")`.
 * The selector is a tag and its classes, each without the prefix.
 */
export function h<Tag extends keyof ElementsByTag>(
  selector: Tag | `${Tag}.${string}`,
  attributes: Attributes = {},
  ...children: Content[]
): ElementsByTag[Tag] {
  const [tag, ...classes] = selector.split(".");
  const el = SVG_TAGS.some((svgTag) => svgTag === tag)
    ? document.createElementNS(SVG_NAMESPACE, tag)
    : document.createElement(tag);
  // By default a button would submit a form that the board stands in.
  if (tag === "button") el.setAttribute("type", "button");
  for (const name of classes) setClass(el, name, true);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value !== "function") setAttribute(el, name, value);
    else el.addEventListener(name.slice("on".length), value as EventListener);
  }
  setChildren(el, ...children);
  return el as ElementsByTag[Tag];
}

export function setChildren(el: Element, ...children: Content[]): void {
  el.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** The markup that each rendered node was made with. Highlights and the focus may add to it. */
const renderedAs = new WeakMap<Node, string>();

/**
 * Show this content, but keep each child that was made alike, with its focus and its layout.
 * So a part can be built afresh from the state. Children that look alike must act alike.
 */
export function render(el: Element, ...children: Content[]): void {
  const old = [...el.childNodes];
  const wanted = children.filter((child): child is Node | string => Boolean(child));
  for (const [index, child] of wanted.entries()) {
    const node = typeof child === "string" ? new Text(child) : child;
    const markup = node instanceof Element ? node.outerHTML : `text ${node.textContent}`;
    renderedAs.set(node, markup);
    if (index >= old.length) el.append(node);
    else if (renderedAs.get(old[index]) !== markup) old[index].replaceWith(node);
  }
  for (const child of old.slice(wanted.length)) child.remove();
}

/** Set an attribute if it differs, or remove it for null. */
export function setAttribute(el: Element, name: string, value: AttributeValue): void {
  if (value === null || value === undefined) el.removeAttribute(name);
  else if (el.getAttribute(name) !== String(value)) el.setAttribute(name, String(value));
}

/** Add or remove a class, named without the prefix. */
export function setClass(el: Element, name: string, on: boolean): void {
  el.classList.toggle(CLASS_PREFIX + name, on);
}

/** Give an element these children. Those in place stay, since a moved one is styled again. */
export function arrangeChildren(el: Element, children: Element[]): void {
  const wanted = new Set(children);
  for (const child of [...el.children]) {
    if (!wanted.has(child)) child.remove();
  }
  for (const [index, child] of children.entries()) {
    if (child !== el.children[index]) el.insertBefore(child, el.children[index]);
  }
}

export type AnyElement = HTMLElement | SVGElement;

export function pieceSelector(piece: string): string {
  return `[data-piece="${CSS.escape(piece)}"]`;
}

export function findAll(el: ParentNode, selector: string): AnyElement[] {
  return [...el.querySelectorAll<AnyElement>(selector)];
}

/** The event's target, or the nearest element around it, that fits the selector. */
export function closest<Found extends Element = AnyElement>(
  event: Event,
  selector: string,
): Found | null {
  return event.target instanceof Element ? event.target.closest<Found>(selector) : null;
}

/** Move the focus without scrolling the notebook. */
export function focus(el: AnyElement | null | undefined): void {
  el?.focus({ preventScroll: true });
}

/** Scroll a list, and never the notebook, to one of its rows. */
export function scrollToRow(list: HTMLElement, row: Element | undefined): void {
  if (!(row instanceof HTMLElement)) return;
  const { offsetTop: top, offsetHeight: height } = row;
  if (top < list.scrollTop || top + height > list.scrollTop + list.clientHeight) {
    list.scrollTop = top - (list.clientHeight - height) / 2;
  }
}
