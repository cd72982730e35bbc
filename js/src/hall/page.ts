// The page that a hall serves. The first message says what its link leads to.
import { h, setChildren } from "../dom/elements";
import { glyph } from "../dom/glyph";
import { followTheme } from "../dom/theme";
import { helpSections } from "../parts/help";
import { Timer } from "../state/timer";
import { connect } from "./connection";
import { createDesk } from "./desk";
import type { Guide, HallMessage, JoinNews, Send } from "./messages";
import { action, card, counted, nameForm, Stored } from "./pieces";
import { createSeatPage } from "./seat";

type Page = (message: HallMessage) => void;

const REFUSAL_MS = 6000;
const BACK_MS = 1500;
const NEVER_CONNECTED =
  "The page has loaded, but cannot connect. On an iPhone, turn off iCloud Private Relay, or " +
  "“Limit IP Address Tracking” for this Wi-Fi. Turn off any VPN, or try another browser.";
const TOO_OLD = "This browser is too old to show a game. An iPhone needs iOS 16.4 or later.";

const alert = h("p.hall-alert", { role: "alert" });
const body = h("div.hall-body");
const root = h("div.hall.hall-page", {}, alert, body);
/** What people look at and read while they wait. */
const poster = h("div.hall-poster");
const rules = h("div.hall-rules");
const alertTimer = new Timer();
const deskToken = new Stored<string>("sessionStorage", "desk");

function say(words: string, kind: "bad" | "good", ms?: number): void {
  alert.textContent = words;
  alert.dataset.kind = kind;
  alertTimer.stop();
  if (ms) alertTimer.start(ms, () => setChildren(alert));
}

function showGuide({ picture, rules: sections }: Guide): void {
  setChildren(poster, picture && glyph(picture, "fixed"));
  setChildren(rules, sections.length > 0 && h("h2", {}, "How to play"), ...helpSections(sections));
}

function createJoinPage(send: Send): Page {
  const heading = h("h1");
  const news = h("p", { role: "status" });
  const form = nameForm(send);
  setChildren(body, h("main", {}, poster, h("section.hall-card", {}, heading, news, form), rules));
  return ({ door, token }) => {
    if (token) location.replace(`/${token}`);
    if (!door) return;
    document.title = heading.textContent = door.title;
    news.textContent = doorInWords(door);
    form.hidden = door.place !== null;
  };
}

function doorInWords({ free, name, place }: JoinNews): string {
  if (place !== null) {
    return `${name}, you are number ${place} in the queue. Keep this page open: it takes you to the next free seat.`;
  }
  if (free) return `${counted(free, "free seat")}.`;
  return "Every seat is taken. Give your name, and your teacher will see that you are waiting.";
}

function createDeskPage(token: string, send: Send): Page {
  // The address bar may be on a projector.
  if (deskToken.set(token)) history.replaceState(null, "", "/");
  const show = createDesk(body, send);
  return ({ desk }) => desk && show(desk);
}

function visit(token: string): void {
  let page: Page | undefined;
  let isLost = false;

  function pageFor({ door, token: seat, desk, table, board }: HallMessage): Page | undefined {
    if (door || seat) return createJoinPage(send);
    if (desk) return createDeskPage(token, send);
    return table || board ? createSeatPage(body, token, send, { poster, rules }) : undefined;
  }

  function setLost(lost: boolean): void {
    isLost = body.inert = lost;
    // The desk's dialog would lie over the news, and take clicks that go nowhere.
    if (lost) body.querySelector<HTMLDialogElement>(".bw-hall-desk dialog[open]")?.close();
  }

  const send = connect(token, {
    receive(message) {
      if (isLost) say("Connected again.", "good", BACK_MS);
      setLost(false);
      if (message.refusal) say(message.refusal, "bad", REFUSAL_MS);
      if (message.guide) showGuide(message.guide);
      page ??= pageFor(message);
      page?.(message);
    },
    lost(reason) {
      setLost(true);
      say(`${reason || (page ? "No connection." : NEVER_CONNECTED)} Trying again…`, "bad");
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
document.body.replaceChildren(root);
const token = location.pathname.slice(1) || deskToken.get();
const only = (words: string) => setChildren(body, h("main", {}, card(words)));
// An old browser must not take a seat in which it cannot play.
if (!globalThis.DecompressionStream) only(TOO_OLD);
else if (token) visit(token);
else only("Scan the code, or open the link that you were given.");
