// Moves that are not on the table: a few as buttons, and many as a list to search and filter.
import { findAll, h, setChildren, setClass } from "../dom/elements";
import { glyph } from "../dom/glyph";
import type { Choices, Target } from "../protocol";
import { derived, type Part } from "../state/changes";
import type { View } from "../state/view";

const MAX_BUTTONS = 8;

/** The targets that are on no piece or card. Many go in the list, but a way out never does. */
export function targetsOffTable(choices: Choices | null): { buttons: Target[]; listed: Target[] } {
  const targets = choices?.targets.filter(({ piece, card }) => !piece && !card) ?? [];
  const listed = targets.filter((target) => !target.cancels);
  return listed.length > MAX_BUTTONS
    ? { buttons: targets.filter((target) => target.cancels), listed }
    : { buttons: targets, listed: [] };
}

/** The move of the target that is a way out of this decision, if there is one. */
export function cancelMove(choices: Choices | null): string | undefined {
  return choices?.targets.find((target) => target.cancels)?.move;
}

/** A button that plays its move. The prompt handles the click. */
export function moveButton(
  { move, label, icon, cancels }: Pick<Target, "move" | "label"> & Partial<Target>,
  selector: `button.${string}` = cancels ? "button.button" : "button.button.primary",
): HTMLElement {
  return h(selector, { "data-play": move }, icon && glyph(icon, "fixed"), h("span", {}, label));
}

export function createPalette(view: View): Part {
  const search = h("input.input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    oninput: filter,
  });
  const tagMenu = h("select.input", { "aria-label": "Filter", onchange: filter });
  const list = h("div.list");
  const noMatch = h("p.quiet", {}, "No match.");
  const el = h("div.sheet.palette", {}, h("div.commenting", {}, search, tagMenu), list);
  const listed = () => targetsOffTable(view.choices).listed;
  const fillList = derived(
    () => [
      listed()
        .map(({ move, label }) => move + label)
        .join(),
    ],
    fill,
  );

  function filter(): void {
    const words = search.value.toLowerCase().split(" ");
    const fits = listed().map((target) => matches(target, words, tagMenu.value));
    for (const [index, row] of findAll(list, "button").entries()) {
      row.toggleAttribute("hidden", !fits[index]);
    }
    noMatch.hidden = fits.includes(true);
  }

  function fillTagMenu(): void {
    const tags = [...new Set(listed().flatMap((target) => target.tags))];
    tags.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const chosen = tags.includes(tagMenu.value) ? tagMenu.value : "";
    const options = tags.map((tag) => h("option", {}, tag));
    setChildren(tagMenu, h("option", { value: "" }, "All"), ...options);
    tagMenu.value = chosen;
    tagMenu.hidden = tags.length === 0;
  }

  function fill(): void {
    // The chosen tag is kept while the list is away.
    if (listed().length > 0) fillTagMenu();
    setChildren(list, ...listed().map(listRow), noMatch);
    filter();
  }

  function update(): void {
    el.hidden = listed().length === 0;
    setClass(el, "waiting", Boolean(view.choices?.placing));
    fillList();
  }

  return { el, update };
}

/** What follows a label's colon goes on a second line, so that names are easy to scan. */
function listRow({ move, label, icon }: Target): HTMLElement {
  const [name, ...details] = label.split(": ");
  const second = details.length > 0 && h("small", {}, ` ${details.join(": ")}`);
  const words = h("span", {}, name, second);
  return h("button.row", { "data-play": move }, icon && glyph(icon, "fixed"), words);
}

function matches({ label, move, tags }: Target, words: string[], tag: string): boolean {
  const text = `${label} ${move} ${tags.join()}`.toLowerCase();
  return words.every((word) => text.includes(word)) && (!tag || tags.includes(tag));
}
