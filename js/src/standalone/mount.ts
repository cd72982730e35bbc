// Runs boards in a page that has no kernel. Python appends a call of one of the two exports.
import { render } from "../board";
import { findAll, focus, h } from "../dom/elements";
import type { Model } from "../protocol";
import { decompress } from "../state/frames";
import { LocalModel } from "./local-model";
import type { Assets, Embed, Practice } from "./messages";
import { practiceModel } from "./practice";
import { createTakeoverBar } from "./takeover";
import { takeWholePage } from "./whole-page";

/** Start the board whose element holds this script. */
export function mountHere(assets: Assets): void {
  const host = document.currentScript?.parentElement;
  if (host) mount(host, assets, document.baseURI);
}

/** Start every board, from a deferred script in a site's _static folder. */
export function mountAll(assets: Assets): void {
  const site = new URL("..", (document.currentScript as HTMLScriptElement).src);
  for (const host of document.querySelectorAll(".bw-embed")) mount(host, assets, site.href);
}

/** A policy that requires Trusted Types forbids it. The still picture then stays. */
function mayWriteMarkup(): boolean {
  try {
    h("div").innerHTML = "";
    return true;
  } catch {
    return false;
  }
}

function mount(host: Element, assets: Assets, baseUrl: string): void {
  if (host.shadowRoot || !mayWriteMarkup()) return;
  const { values, kit, practice }: Embed = JSON.parse(host.firstElementChild?.textContent ?? "");
  // A shadow root keeps the page's styles and ours apart, and hides the still picture.
  const shadow = host.attachShadow({ mode: "open" });
  // A Content Security Policy may refuse a style element, but not a sheet that a script makes.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(assets.style);
  shadow.adoptedStyleSheets = [sheet];
  const holder = shadow.appendChild(h("div.holder"));
  if (host.parentElement?.matches("main.bw-whole-page")) takeWholePage(holder);
  const themeChoice = { isFlipped: false };
  const replay = new LocalModel(values);
  /** What removes each board, oldest first. */
  const removers: (() => void)[] = [];

  function show(model: Model): void {
    removers.push(render({ model, el: holder, themeChoice }));
  }

  /** A board appears once its frames are read. The old one stays until then, or the page jumps. */
  function keepNewestBoard(bar: HTMLElement): void {
    const newest = findAll(shadow, ".bw-board").at(-1);
    if (!newest || newest.contains(bar)) return;
    const hadFocus = shadow.activeElement !== null;
    for (const remove of removers.splice(0, removers.length - 1)) remove();
    newest.firstElementChild?.append(bar);
    if (hadFocus) focus(newest);
  }

  function addBar(bar: HTMLElement): void {
    new MutationObserver(() => keepNewestBoard(bar)).observe(holder, { childList: true });
  }

  function setPuzzle(tries: Practice): void {
    if (tries.notice) addBar(h("small.notice", {}, tries.notice));
    show(practiceModel(values, tries));
  }

  if (kit) {
    addBar(createTakeoverBar(host, replay, { kit, baseUrl, workerScript: assets.worker }, show));
  }
  if (practice) decompress<Practice>(practice).then(setPuzzle);
  else show(replay);
}
