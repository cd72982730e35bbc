// The page that a hall serves. The first message says what its link leads to.
import { h, setChildren } from "../dom/elements";
import { followTheme } from "../dom/theme";
import { Timer } from "../state/timer";
import { connect } from "./connection";
import { createDesk } from "./desk";
import type { HallMessage, Send } from "./messages";
import { action, card, counted, nameForm, remember } from "./pieces";
import { createSeatPage } from "./seat";

type Page = (message: HallMessage) => void;

const REFUSAL_MS = 6000;
const BACK_MS = 1500;
const DESK_KEY = "desk";

const alert = h("p.hall-alert", { role: "alert" });
const body = h("div.hall-body");
const root = h("div.hall.hall-page", {}, alert, body);
const alertTimer = new Timer();

function say(words: string, kind: "bad" | "good", ms?: number): void {
  alert.textContent = words;
  alert.dataset.kind = kind;
  alertTimer.stop();
  if (ms) alertTimer.start(ms, () => setChildren(alert));
}

function createDoorPage(code: string, send: Send): Page {
  const places = h("p");
  const form = nameForm(send);
  const own = remember("localStorage", code);
  const goTo = (token: string) => location.replace(`/${token}`);
  return ({ door, token }) => {
    if (token) goTo(remember("localStorage", code, token) ?? token);
    if (!door) return;
    places.textContent = door.free ? `${counted(door.free, "free seat")}.` : "Every seat is taken.";
    form.hidden = door.free === 0;
    if (form.isConnected) return;
    const back = own && action("Back to my seat", () => goTo(own), true);
    setChildren(body, h("main", {}, card(door.title, back, places, form)));
    document.title = door.title;
  };
}

function createDeskPage(token: string, send: Send): Page {
  // The address bar may be on a projector.
  if (remember("sessionStorage", DESK_KEY, token)) history.replaceState(null, "", "/");
  const show = createDesk(body, send);
  return ({ desk }) => desk && show(desk);
}

function visit(token: string): void {
  let page: Page | undefined;
  let isLost = false;

  function pageFor({ door, desk, table, board }: HallMessage): Page | undefined {
    if (door) return createDoorPage(token, send);
    if (desk) return createDeskPage(token, send);
    return table || board ? createSeatPage(body, send) : undefined;
  }

  function setLost(lost: boolean): void {
    isLost = body.inert = lost;
    // A dialog would lie over the news, and take clicks that go nowhere.
    if (lost) body.querySelector<HTMLDialogElement>("dialog[open]")?.close();
  }

  const send = connect(token, {
    receive(message) {
      if (isLost) say("Connected again.", "good", BACK_MS);
      setLost(false);
      if (message.refusal) say(message.refusal, "bad", REFUSAL_MS);
      page ??= pageFor(message);
      page?.(message);
    },
    lost(reason) {
      setLost(true);
      say(`${reason || "No connection."} Trying again…`, "bad");
    },
    dismissed(reason) {
      setLost(false);
      setChildren(alert);
      document.title = "Playtest";
      const again = action("Connect again", () => location.reload(), true);
      setChildren(body, h("main", {}, card(reason, again)));
    },
  });
}

followTheme(root, { isFlipped: false }, new AbortController().signal);
document.body.append(root);
const token = location.pathname.slice(1) || remember("sessionStorage", DESK_KEY);
if (token) visit(token);
else setChildren(body, h("main", {}, card("Scan the code, or open the link that you were given.")));
