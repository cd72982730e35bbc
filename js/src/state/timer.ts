/** One action that waits for its time. Starting another replaces it. */
export class Timer {
  #id: number | undefined;

  get isRunning(): boolean {
    return this.#id !== undefined;
  }

  start(milliseconds: number, action: () => void): void {
    this.stop();
    this.#id = setTimeout(() => {
      this.#id = undefined;
      action();
    }, milliseconds);
  }

  stop(): void {
    clearTimeout(this.#id);
    this.#id = undefined;
  }
}
