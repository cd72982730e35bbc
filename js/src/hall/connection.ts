// A socket that comes back by itself, after a phone has slept or the hall was opened again.
import { Timer } from "../state/timer";
import type { HallMessage, Send } from "./messages";

/** The close code after which the page does not try again. */
const DISMISSED = 4000;
const TOO_LARGE = 1009;
/** The hall sends something every four seconds. */
const MAX_SILENCE_MS = 10_000;
/** Each wait is from one to two times this, so that a class does not come back all at once. */
const RETRY_MS = 700;

interface Listener {
  receive(message: HallMessage): void;
  lost(reason: string): void;
  dismissed(reason: string): void;
}

export function connect(token: string, listener: Listener): Send {
  const timer = new Timer();
  let socket: WebSocket;
  let heardAt = 0;
  let isDismissed = false;
  let waitsToBeSeen = false;

  function open(): void {
    socket = new WebSocket(`ws://${location.host}/${token}/socket`);
    socket.onmessage = ({ data }) => {
      expectMore();
      listener.receive(JSON.parse(data));
    };
    socket.onclose = ({ code, reason }) => {
      isDismissed = code === DISMISSED || code === TOO_LARGE;
      if (!isDismissed) return retry(reason);
      timer.stop();
      listener.dismissed(code === TOO_LARGE ? "That message was too large." : reason);
    };
    expectMore();
  }

  function expectMore(): void {
    heardAt = Date.now();
    timer.start(MAX_SILENCE_MS, () => retry(""));
  }

  function retry(reason: string): void {
    socket.onmessage = socket.onclose = null;
    socket.close();
    listener.lost(reason);
    timer.start(RETRY_MS * (1 + Math.random()), openIfSeen);
  }

  /** A forgotten tab, or a link's preview, must not take the seat from the page that is in use. */
  function openIfSeen(): void {
    waitsToBeSeen = document.hidden;
    if (!waitsToBeSeen) open();
  }

  // A phone's timers sleep with it, and its socket may be dead without having closed.
  document.addEventListener("visibilitychange", () => {
    if (waitsToBeSeen) openIfSeen();
    else if (!document.hidden && !isDismissed && Date.now() - heardAt > MAX_SILENCE_MS) retry("");
  });
  openIfSeen();
  return (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
