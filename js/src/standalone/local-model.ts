// Takes the place of anywidget's model in a page that has no kernel.
import type { Values } from "../protocol";
import type { Model } from "../state/view";

type Save = (changes: Partial<Values>) => void;

export class LocalModel implements Model {
  readonly #values: Values;
  readonly #save: Save | undefined;
  readonly #events = new EventTarget();
  #unsaved: Partial<Values> = {};

  /** A replay has no engine, so it needs neither a status nor a way to save. */
  constructor(values: Partial<Values>, save?: Save) {
    this.#values = { _status: null, _request: null, ...values } as Values;
    this.#save = save;
  }

  get<Name extends keyof Values>(name: Name): Values[Name] {
    return this.#values[name];
  }

  set<Name extends keyof Values>(name: Name, value: Values[Name]): void {
    this.#unsaved[name] = value;
    this.receive({ [name]: value });
  }

  /** Take values that need not be sent back. */
  receive(changes: Partial<Values>): void {
    Object.assign(this.#values, changes);
    for (const name of Object.keys(changes)) {
      this.#events.dispatchEvent(new Event(`change:${name}`));
    }
  }

  save_changes(): void {
    this.#save?.(this.#unsaved);
    this.#unsaved = {};
  }

  on(event: string, listener: () => void): void {
    this.#events.addEventListener(event, listener);
  }

  off(event: string, listener: () => void): void {
    this.#events.removeEventListener(event, listener);
  }
}
