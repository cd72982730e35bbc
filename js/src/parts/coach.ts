// What a coach says: a task, a verdict, buttons, and marks on the timeline.
import { h, setAttribute, setChildren } from "../dom/elements";
import type { CoachButton, Mark } from "../protocol";
import { changeDetector, type Part } from "../state/changes";
import type { View } from "../state/view";
import { createDownloadButton } from "./header";

export interface Coach extends Part {
  /** To lay over the timeline. */
  marks: HTMLElement;
}

export function createCoach(view: View): Coach {
  const task = h("b", { dir: "auto" });
  const reply = h("div.reply", { role: "status" });
  // It may have to scroll, which a keyboard must be able to do.
  const words = h("div.coach-words", { tabindex: 0 }, task, reply);
  const buttons = h("div.choices");
  const el = h("div.coach", {}, words, buttons);
  const marks = h("div.flags");
  const download = createDownloadButton(view, h("button.button.primary"));
  const wordsChanged = changeDetector();
  const buttonsChanged = changeDetector();
  const marksChanged = changeDetector();

  function coachButton({ name, label, primary }: CoachButton): HTMLElement {
    if (name === "download") {
      download.el.textContent = label;
      return download.el;
    }
    const onclick = () => (name === "futures" ? view.send(name) : view.send("coach", name));
    return h(primary ? "button.button.primary" : "button.button", { onclick }, label);
  }

  function flag({ step, label }: Mark): HTMLElement {
    const at = step - view.outline.first;
    const attributes = { title: label, "aria-label": label, onclick: () => view.go(at) };
    const mark = h("button.flag", attributes, "?");
    mark.style.left = `${(100 * at) / (view.last || 1)}%`;
    return mark;
  }

  function update(): void {
    const { coaching } = view;
    el.hidden = marks.hidden = !coaching;
    if (!coaching) return;
    const { verdict, right } = coaching;
    if (wordsChanged(coaching.task, verdict, coaching.words)) {
      const sign = right === null ? "" : right ? "✓ " : "✗ ";
      setChildren(task, coaching.task);
      setChildren(reply, verdict && h("b", {}, `${sign}${verdict} `), coaching.words);
      setAttribute(el, "data-right", right);
      // The verdict matters more than the task, if there is no room for both.
      words.scrollTop = verdict ? reply.offsetTop : 0;
    }
    if (buttonsChanged(JSON.stringify(coaching.buttons))) {
      setChildren(buttons, ...coaching.buttons.map(coachButton));
    }
    if (marksChanged(JSON.stringify(coaching.marks), view.last)) {
      setChildren(marks, ...coaching.marks.map(flag));
    }
    download.update();
  }

  return { el, marks, update };
}
