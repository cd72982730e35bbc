// Says in one line what to do when the script cannot show a board.
import { h } from "./elements";

const ADVICE = "This board cannot show. Reload the page, or update your browser.";

export type Fail = (error: unknown) => void;

/** Run `show`, which may throw now or call `fail` later. Returns what removes all of it. */
export function guarded(el: ParentNode, show: (fail: Fail) => () => void): () => void {
  const line = h("p.failure", { role: "alert" });
  let remove = () => {};

  function fail(error: unknown): void {
    line.textContent = `${ADVICE} (${error})`;
    el.prepend(line);
    reportError(error);
  }

  try {
    remove = show(fail);
  } catch (error) {
    fail(error);
  }
  return () => {
    remove();
    line.remove();
  };
}
