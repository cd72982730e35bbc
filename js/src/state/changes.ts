// Every part is updated on every change, and skips the work whose inputs are as they were.

export interface Part {
  el: HTMLElement;
  update(): void;
}

/** Make a function that says whether its arguments differ from those of the call before. */
export function changeDetector(): (...inputs: unknown[]) => boolean {
  let previous: unknown[] | undefined;
  return (...inputs) => {
    const same =
      previous?.length === inputs.length && previous.every((value, i) => value === inputs[i]);
    previous = inputs;
    return !same;
  };
}

/** Make a function that gives the result of some work, and does it again only for new inputs. */
export function derived<Result>(inputs: () => unknown[], work: () => Result): () => Result {
  const changed = changeDetector();
  let result: Result;
  return () => {
    if (changed(...inputs())) result = work();
    return result;
  };
}
