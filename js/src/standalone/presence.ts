// Tells when an element joins or leaves the page, as it does on a site that swaps its pages in place.

const TAG = "bw-presence";

/** Call `start` each time the parent joins the page, with a signal that aborts when it leaves. */
export function whileOnPage(parent: ParentNode, start: (signal: AbortSignal) => void): void {
  // Each snippet has its own copy of this script.
  if (!customElements.get(TAG)) customElements.define(TAG, Presence);
  const presence = document.createElement(TAG);
  let stay: AbortController | undefined;

  function follow(): void {
    if (!presence.isConnected) {
      stay?.abort();
      stay = undefined;
    } else if (!stay) {
      stay = new AbortController();
      start(stay.signal);
    }
  }

  // An element that is only moved is back by then.
  presence.addEventListener(TAG, () => queueMicrotask(follow));
  presence.hidden = true;
  parent.append(presence);
  follow();
}

class Presence extends HTMLElement {
  connectedCallback(): void {
    this.dispatchEvent(new Event(TAG));
  }

  disconnectedCallback(): void {
    this.dispatchEvent(new Event(TAG));
  }
}
