// Runs boards in a page that has no kernel. Python appends a call of one of the two exports.
import { render } from "../board";
import { findAll, focus, h } from "../dom/elements";
import { decompress } from "../state/frames";
import type { Model } from "../state/view";
import type { EngineSource } from "./engine";
import { LocalModel } from "./local-model";
import type { Assets, Embed, Practice } from "./messages";
import { practiceModel } from "./practice";
import { whileOnPage } from "./presence";
import { createTakeoverBar } from "./takeover";
import { takeWholePage } from "./whole-page";

const TOO_OLD =
  "This browser is too old for the live board. Update it. An iPhone or iPad needs iOS 16.4.";

/** Start the board whose element holds this script. */
export function mountHere(assets: Assets): void {
  const host = document.currentScript?.parentElement;
  if (host) mount(host, assets, document.baseURI);
}

/** Start every board, from a script at a page's end, or in a folder just below a site's root. */
export function mountAll(assets: Assets): void {
  const { src } = document.currentScript as HTMLScriptElement;
  const site = src ? new URL("..", src).href : document.baseURI;
  for (const host of document.querySelectorAll(".bw-embed")) mount(host, assets, site);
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
  const data = host.querySelector<HTMLElement>("[data-board]")?.dataset.board;
  // A snippet of an older release has its own script.
  if (!data) return;
  if (!("DecompressionStream" in globalThis && "adoptedStyleSheets" in document)) {
    if (!host.querySelector("[role=alert]")) host.prepend(h("p", { role: "alert" }, TOO_OLD));
    return;
  }
  const embed: Embed = JSON.parse(data);
  // A shadow root keeps the page's styles and ours apart, and hides the still picture.
  const shadow = host.attachShadow({ mode: "open" });
  // A Content Security Policy may refuse a style element, but not a sheet that a script makes.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(assets.style);
  shadow.adoptedStyleSheets = [sheet];
  const holder = shadow.appendChild(h("div.holder"));
  if (host.parentElement?.matches("main.bw-whole-page")) takeWholePage(holder);
  whileOnPage(shadow, (signal) =>
    run(host, holder, embed, { baseUrl, workerScript: assets.worker, signal }),
  );
}

/** Show a board in the holder, until the signal aborts. */
function run(
  host: Element,
  holder: HTMLElement,
  { values, play: playData, practice }: Embed,
  source: Omit<EngineSource, "playData">,
): void {
  const { signal } = source;
  const themeChoice = { isFlipped: false };
  const replay = new LocalModel(values);
  /** What removes each board, oldest first. */
  const removers: (() => void)[] = [];

  function show(model: Model): void {
    if (!signal.aborted) removers.push(render({ model, el: holder, themeChoice }));
  }

  /** A board appears once its frames are read. The old one stays until then, or the page jumps. */
  function keepNewestBoard(bar: HTMLElement): void {
    const newest = findAll(holder, ".bw-board").at(-1);
    if (!newest || newest.contains(bar)) return;
    const hadFocus = holder.matches(":focus-within");
    for (const remove of removers.splice(0, removers.length - 1)) remove();
    newest.firstElementChild?.append(bar);
    if (hadFocus) focus(newest);
  }

  function addBar(bar: HTMLElement): void {
    const observer = new MutationObserver(() => keepNewestBoard(bar));
    observer.observe(holder, { childList: true });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  function setPuzzle(tries: Practice): void {
    if (tries.notice) addBar(h("small.notice", {}, tries.notice));
    show(practiceModel(values, tries));
  }

  signal.addEventListener("abort", () => {
    for (const remove of removers) remove();
  });
  if (playData) addBar(createTakeoverBar(host, replay, { playData, ...source }, show));
  if (practice) decompress<Practice>(practice).then(setPuzzle);
  else show(replay);
}
