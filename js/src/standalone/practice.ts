// Takes the place of Python for a puzzle, whose every try was judged when the page was written.
import type { BoardRequest, Coaching, Values } from "../protocol";
import type { Model } from "../state/view";
import { LocalModel } from "./local-model";
import type { Embed, Practice } from "./messages";

export function practiceModel(values: Embed["values"], { stops }: Practice): Model {
  const model = new LocalModel(values, answer);
  /** What buttons have made the coach say, by frame. */
  const said = new Map<number, Coaching>();
  /** The frames of the try on show. */
  let route = [0];
  let answered: string | null = null;

  function routeTo(frame: number): number[] {
    const parent = stops.findIndex(({ next }) => Object.values(next).includes(frame));
    return parent < 0 ? [frame] : [...routeTo(parent), frame];
  }

  function act({ kind, text, at }: BoardRequest, frame: number): void {
    if (at !== `${values._outline.epoch}:${frame}`) return;
    const { next, presses } = stops[frame];
    const press = kind === "coach" ? presses[text] : undefined;
    const target = kind === "move" ? next[text] : press?.frame;
    if (target === undefined) return;
    if (press?.coaching) said.set(target, press.coaching);
    goTo(target);
  }

  function goTo(frame: number): void {
    route = routeTo(frame);
    model.receive({ step: route.length - 1, _outline: { ...values._outline, lines: [frame] } });
  }

  function answer({ _request: request }: Partial<Values>): void {
    if (request && request.id !== answered) {
      answered = request.id;
      act(request, route[model.get("step")]);
    }
    const frame = route[model.get("step")];
    const { choices, coaching } = stops[frame];
    const at = `${values._outline.epoch}:${frame}`;
    const idle = { bot: null, offer: null, error: "", undo: false, redo: false };
    const status = { ...idle, at, answered, choices, coaching: said.get(frame) ?? coaching };
    // As from a kernel, the answer comes after the click has been dealt with.
    queueMicrotask(() => model.receive({ _status: status }));
  }

  answer({});
  return model;
}
