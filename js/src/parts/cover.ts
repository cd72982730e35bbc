// Hides the table until the next person has the screen.
import { button } from "../dom/buttons";
import { h, setChildren } from "../dom/elements";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";

export function createCover(view: View): Part {
  const el = h("div.cover");
  const changed = changeDetector();

  function update(): void {
    const { covered } = view;
    const viewer = view.get("viewer");
    el.hidden = !covered;
    if (!changed(covered, viewer) || !covered) return;
    const name = viewer === null ? "everyone" : view.tree.names[viewer];
    const lift = button(`Show the table to ${name}`, (event) => {
      // The last player's double click must not show the next player's hand.
      if (event.detail > 1) return;
      view.uncoveredFor = viewer;
      view.sync();
    });
    setChildren(el, h("b", {}, `Pass the screen to ${name}.`), lift);
  }

  return { el, update };
}
