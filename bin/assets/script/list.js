// The rows of a list: which one is current, where they are on the screen, and adding more.
// A row never leaves by itself, so the list does not move under the reader.

import { all, around, one, say } from "./dom.js";
import { isMarked, setMark, showMarks } from "./marks.js";
import { load } from "./server.js";
import { showTimes } from "./times.js";

/** @typedef {{ id: string, top: number }} Anchor A row, and its distance from the screen's top. */
/** @typedef {{ ids: number[], label: string, horizon: number, complete: boolean }} News */

/** Keeps an address short enough for any proxy. */
const ROWS_PER_REQUEST = 200;

export const list = () => one(".list:has([data-rows])");
export const rows = () => all("[data-rows] > [data-entry]");
export const currentRow = () => one("[data-rows] > .current");
/** @type {(id: string | null | undefined) => HTMLElement | null} */
export const rowOf = (id) => one(`[data-rows] > [data-entry="${id}"]`);
/** @type {(row: HTMLElement) => string} */
export const idOf = (row) => row.dataset.entry ?? "";

/** @param {HTMLElement} row */
export function isInView(row) {
  const { top, bottom, height } = row.getBoundingClientRect();
  return height > 0 && bottom > height / 2 && top < innerHeight - 24;
}

/** @param {HTMLElement | null} row */
export function makeCurrent(row) {
  currentRow()?.classList.remove("current");
  row?.classList.add("current");
}

/** @param {HTMLElement} row */
export function select(row) {
  makeCurrent(row);
  one("[data-open]", row)?.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** The current row if it is in view, else the first that is. */
export const rowInView = () => [currentRow() ?? [], rows()].flat().find(isInView);

/** @returns {Anchor | null} */
export function anchor() {
  const row = rowInView();
  return row ? { id: idOf(row), top: row.getBoundingClientRect().top } : null;
}

/** @param {Anchor | null} place */
export function scrollToAnchor(place) {
  const [row, box] = [rowOf(place?.id), list()];
  if (!place || !row?.offsetParent || !box) return;
  const scroller = getComputedStyle(box).position === "fixed" ? box : window;
  scroller.scrollBy(0, row.getBoundingClientRect().top - place.top);
}

function refresh() {
  showTimes();
  showMarks();
}

/**
 * The rows of these entries, from the page or else from the server. Null if that fails.
 * @param {string[]} ids
 */
export async function gather(ids) {
  const missing = ids.filter((id) => !rowOf(id));
  const requests = [];
  while (missing.length) {
    const query = new URLSearchParams(one("[data-rows]")?.dataset.rows);
    query.set("ids", missing.splice(0, ROWS_PER_REQUEST).join(" "));
    requests.push(load(`/rows?${query}`));
  }
  const pages = await Promise.all(requests);
  if (pages.includes(null)) return null;
  const fetched = new Map(pages.flatMap((page) => all("[data-entry]", page ?? undefined)).map((row) => [idOf(row), row]));
  return ids.flatMap((id) => rowOf(id) ?? fetched.get(id) ?? []);
}

/** @param {HTMLElement[]} replacement */
export function replaceRows(replacement) {
  one("[data-rows]")?.replaceChildren(...replacement);
  refresh();
}

/**
 * Puts a row among the others by its date, as the server would.
 * @param {HTMLElement} row
 */
function insert(row) {
  const direction = list()?.dataset.order === "oldest" ? 1 : -1;
  const follows = (/** @type {HTMLElement} */ other) =>
    direction * (Number(other.dataset.date) - Number(row.dataset.date) || Number(idOf(other)) - Number(idOf(row))) > 0;
  if (!rowOf(idOf(row))) one("[data-rows]")?.insertBefore(row, rows().find(follows) ?? null);
}

/** The address of the list's next page, if it has one. */
export const nextPage = () => one("[data-more]:not([hidden])")?.getAttribute("href") ?? null;

/** @param {string | null} href */
export function setNextPage(href) {
  const link = one("[data-more]");
  if (href) link?.setAttribute("href", href);
  link?.toggleAttribute("hidden", !href);
}

/** @type {Promise<void> | null} */
let extending = null;

/** Appends the next page of the list. */
export function extend() {
  const href = nextPage();
  if (!href) return Promise.resolve();
  extending ??= load(href).then((page) => {
    extending = null;
    if (!page) return;
    const added = all("[data-rows] > [data-entry]", page).filter((row) => !rowOf(idOf(row)));
    one("[data-rows]")?.append(...added);
    setNextPage(one("[data-more]:not([hidden])", page)?.getAttribute("href") ?? null);
    refresh();
  });
  return extending;
}

/** The newest entry that the reader has been shown. Marking all as read spares later ones. */
export const horizon = () => one("[data-horizon]")?.getAttribute("value") ?? "";

/** @param {string} id */
export function setHorizon(id) {
  one("[data-horizon]")?.setAttribute("value", id);
  setNextPage(nextPage()?.replace(/\bup_to=\d+/, `up_to=${id}`) ?? null);
}

/** The query that tells the server which list this is and how far it goes, if it can gain entries. */
export function extent() {
  const live = list()?.dataset.follows;
  if (live === undefined || list()?.ariaBusy) return null;
  const query = new URLSearchParams(live);
  const through = new URL(nextPage() ?? "", location.origin).searchParams.get("after");
  if (through) query.set("through", through);
  return `?${query}`;
}

/** @type {News | null} */
let news = null;

/**
 * Offers entries that the list lacks. An empty list has no place to lose, so it takes them at once.
 * @param {News | null} latest
 */
export function announce(latest) {
  news = latest?.ids.some((id) => !rowOf(String(id))) ? latest : null;
  const button = one("[data-news]");
  if (!button) return;
  button.hidden = !news;
  button.textContent = news?.label ?? "";
  if (news && !rows().length) showNews();
}

export async function showNews() {
  if (!news) return;
  const { ids, complete, horizon: newest } = news;
  if (!complete) return location.assign(`/${list()?.dataset.follows}`);
  const added = await gather(ids.map(String));
  if (!added) return;
  const wasEmpty = !rows().length;
  added.forEach(insert);
  setHorizon(String(newest));
  announce(null);
  refresh();
  if (!wasEmpty) added[0]?.scrollIntoView({ block: "center" });
}

/** @param {HTMLElement | null | undefined} row */
export function markAbove(row) {
  if (!row) return;
  const above = rows().slice(0, rows().indexOf(row)).map(idOf);
  const unread = above.filter((id) => !isMarked(id, "read"));
  setMark(unread, "read", true);
  const message = say("marked-above");
  one("button", message)?.addEventListener("click", () => {
    setMark(unread, "read", false);
    message.remove();
  });
}

document.addEventListener("focusin", ({ target }) => {
  const row = around(target, "[data-rows] > [data-entry]");
  if (row && !one("[data-pane] article")) makeCurrent(row);
});
