// Hides the table until the next person has the screen.
import { button } from "../dom/buttons";
import { focus, h, render } from "../dom/elements";
import { derived, type Part } from "../state/changes";
import type { View } from "../state/view";

/** How long a player sees their own move, before the cover falls. */
const LANDING_MS = 1800;

export function createCover(view: View, root: HTMLElement): Part {
  const el = h("div.cover");
  const nextViewer = () => (view.at === view.last ? view.status?.next_viewer : null) ?? null;
  const handOver = derived(
    () => [nextViewer()],
    () => {
      const viewer = nextViewer();
      view.timers.cover.stop();
      if (viewer !== null) view.timers.cover.start(LANDING_MS, () => view.set({ viewer }));
    },
  );

  function update(): void {
    handOver();
    const { covered } = view;
    const viewer = view.get("viewer");
    el.hidden = !covered;
    if (!covered) return;
    const name = viewer === null ? "everyone" : view.outline.names[viewer];
    const lift = button(`Show the table to ${name}`, (event) => {
      // The last player's double click must not show the next player's hand.
      if (event.detail > 1) return;
      // This button is about to go.
      focus(root);
      view.set({ _uncovered: view.outline.epoch });
    });
    render(el, h("b", {}, `Pass the screen to ${name}.`), lift);
  }

  return { el, update };
}
