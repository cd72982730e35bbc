// The field for a comment. What is typed is saved when the person leaves the field.
import { button } from "../dom/buttons";
import { h } from "../dom/elements";
import { keyName } from "../dom/keyboard";
import type { Part } from "../state/changes";
import type { View } from "../state/view";

export function createCommentForm(view: View): Part {
  const { requests } = view;
  const input = h("input.input", {
    placeholder: "Comment on this position",
    "aria-label": "Comment",
    dir: "auto",
    oninput() {
      // The game may go on meanwhile. The comment stays with the position at which it was begun.
      requests.draft = { at: requests.draft?.at ?? view.positionId, text: input.value };
    },
    onkeydown(event) {
      if (keyName(event) === "enter") save();
    },
    onblur() {
      // The saved comment moves the rows of the log, which must not happen in the middle of a click.
      if (!document.documentElement.matches(":active")) save();
      else window.addEventListener("mouseup", save, { once: true, capture: true });
    },
  });
  const el = h("div.commenting", {}, input, button("Save", save));

  function save(): void {
    requests.sendDraft();
    view.paint();
  }

  function update(): void {
    el.hidden = !view.allows("comment");
    if (requests.draft) return;
    const saved = view.outline.comments[view.route[view.at]] ?? "";
    const text = requests.unsavedComment(view.positionId) ?? saved;
    if (input.value !== text) input.value = text;
  }

  return { el, update };
}
