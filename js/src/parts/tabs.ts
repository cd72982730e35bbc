// The column beside the subject, and the tabs that choose what it shows.
import { arrangeChildren, h, setAttribute, setClass } from "../dom/elements";
import { createPalette, targetsOffTable } from "../moves/palette";
import { changeDetector } from "../state/changes";
import type { View } from "../state/view";
import { widthOfColumn } from "../table/fitting";
import type { Table } from "../table/table";
import { createLedger } from "./ledger";
import { createLog } from "./log";

const [TABLE, LEDGER, LOG] = ["Table", "Ledger", "Log"];
/** The log has whole sentences, so it takes this many pixels, or this part of a narrow board. */
const LOG_WIDTH = { most: 400, share: 0.5 };

export interface Tabs {
  bar: HTMLElement;
  /** The rest of the table, and the page that is open. A wide board shows both at once. */
  tableColumn: HTMLElement;
  pageColumn: HTMLElement;
  /** Decide what is open. The table is drawn to fit the room that is left. */
  choose(): void;
  update(): void;
}

export function createTabs(view: View, table: Table): Tabs {
  const palette = createPalette(view);
  const ledger = createLedger(view);
  const log = createLog(view);
  const tableColumn = h("div.column.rest", {}, table.side, palette.el);
  const sheets = h("div.sheets", {}, ledger.el, log.el);
  const pageColumn = h("div.column.page", {}, sheets, table.tabPage);
  const bar = h("div.tabs");
  const buttons = new Map<string, HTMLElement>();
  const lineCountChanged = changeDetector();
  const decisionChanged = changeDetector();
  /** The user's choice, which is null for none. */
  let chosen: string | null | undefined;
  let names: string[] = [];
  let showsTable = false;

  function tabButton(name: string): HTMLElement {
    const onclick = () => {
      chosen = view.tab === name ? null : name;
      view.paint();
    };
    const el = buttons.get(name) ?? h("button.button", { onclick }, name);
    buttons.set(name, el);
    setAttribute(el, "aria-pressed", name === view.tab);
    return el;
  }

  function choose(): void {
    const { shape, isSmall, width, zoom, column, hasRoomForLedger } = view.layout;
    const hasTable = hasMoreTable(view);
    const tableIsTab = hasTable && shape !== "wide";
    const own = new Set(view.panels.map((panel) => panel.tab).filter(Boolean));
    names = [...(tableIsTab ? [TABLE] : []), ...own, LEDGER, LOG];

    // A new variation shows in the log, but the next decision needs the table.
    const hasRoomForLog = hasRoomForLedger || (hasTable && !isSmall);
    const lineCount = view.outline.lines.length;
    if (lineCountChanged(lineCount) && lineCount > 1 && hasRoomForLog) chosen = LOG;
    const pagesHideTable = tableIsTab || isSmall;
    // A comment that is being typed keeps the log open.
    const isDeciding = view.choices !== null && !view.requests.draft;
    if (decisionChanged(view.choices && view.positionId) && isDeciding && pagesHideTable) {
      chosen = undefined;
    }
    const likesLedger = hasRoomForLedger && hasLedgerToRead(view);
    // On a phone, the subject needs all the room while a piece is placed on it.
    const { placing, targets = [] } = view.choices ?? {};
    const onlyPlaces = isSmall && placing && !targets.some((target) => target.piece);
    const summedUp =
      shape === "wide" && view.choices && view.panels.find(({ name }) => own.has(name));
    const usual = tableIsTab && !onlyPlaces ? TABLE : likesLedger ? LEDGER : null;
    const unchosen = summedUp ? summedUp.name : usual;
    view.tab = chosen === null || (chosen && names.includes(chosen)) ? chosen : unchosen;
    if (view.explaining) view.tab = isSmall ? null : LEDGER;

    showsTable = hasTable && (shape === "wide" || view.tab === TABLE);
    const forLog = Math.max(column, Math.min(LOG_WIDTH.most * zoom, LOG_WIDTH.share * width));
    const page = view.tab === LOG ? forLog : widthOfColumn(view);
    pageColumn.style.width = shape === "phone" ? "" : `${page}px`;
    tableColumn.style.width = shape === "phone" ? "" : `${view.tab === TABLE ? page : column}px`;
    const beside = shape === "wide" && showsTable ? column : 0;
    view.columnsWidth = shape === "phone" ? 0 : beside + (view.tab === null ? 0 : page);
  }

  function update(): void {
    arrangeChildren(bar, names.map(tabButton));
    // The ledger takes what room the table leaves in its column.
    const isSpare = view.tab === TABLE && view.layout.shape === "medium";
    ledger.el.hidden = view.tab !== LEDGER && !isSpare;
    log.el.hidden = view.tab !== LOG;
    sheets.hidden = ledger.el.hidden && log.el.hidden;
    table.tabPage.hidden = !sheets.hidden;
    tableColumn.hidden = !showsTable;
    pageColumn.hidden = view.tab === null || (view.tab === TABLE && !isSpare);
    setClass(tableColumn, "lists", targetsOffTable(view.choices).listed.length > 0);
    setClass(pageColumn, "spare", isSpare);
    setClass(table.el, "beside-page", !pageColumn.hidden);
    for (const part of [ledger, log, palette]) part.update();
  }

  return { bar, tableColumn, pageColumn, choose, update };
}

/** Whether there are panels or moves that belong beside the subject. */
function hasMoreTable({ panels, choices }: View): boolean {
  const central = panels.filter(({ place }) => place === "main" || place === "seat");
  const hasSide = panels.some(({ place, tab }) => place === "side" && !tab);
  return hasSide || central.length > 1 || targetsOffTable(choices).listed.length > 0;
}

/** A game that does not itemise its scores has one line in each ledger. */
function hasLedgerToRead(view: View): boolean {
  return view.frameAt(view.last).ledgers.some((index) => view.frames.ledger(index).length > 1);
}
