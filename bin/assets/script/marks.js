// What is read and starred. The page always shows the server's last word, with the reader's
// unsaved changes laid over it. Those wait in localStorage, which all tabs share and which outlives
// the page, until the server has confirmed them.

import { ACCOUNT, all, one, recall } from "./dom.js";

/** @typedef {"read" | "starred"} Mark */
/** @typedef {{ id: string, mark: Mark, on: boolean, expires?: number }} Change */

/** @type {Mark[]} */
const MARKS = ["read", "starred"];
export const OUTBOX = `${ACCOUNT}mark:`;

/** @type {Map<string, Record<Mark, boolean>>} The server's last word, by entry. */
const saved = new Map();

/** @type {Record<string, number>} The server's unread counts: `all`, `feed:7`, `folder:News`. */
let counts = Object.fromEntries(all("[data-counts]").map(({ dataset }) => [dataset.counts, Number(dataset.count)]));

/** @type {(id: string, mark: Mark) => string} */
const keyOf = (id, mark) => `${OUTBOX}${id}:${mark}`;

/** @param {Change} change */
export const store = (change) => localStorage.setItem(keyOf(change.id, change.mark), JSON.stringify(change));

/** @returns {Change[]} */
export function unsaved() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(OUTBOX));
  return keys.map((key) => recall(localStorage, key)).filter(Boolean);
}

/**
 * Takes changes out of the outbox, except those that the reader has since reversed.
 * @param {Change[]} changes
 */
export function settle(changes) {
  for (const { id, mark, on } of changes) {
    if (recall(localStorage, keyOf(id, mark))?.on === on) localStorage.removeItem(keyOf(id, mark));
  }
}

/** @type {(id: string, mark: Mark) => boolean} */
export const isMarked = (id, mark) => recall(localStorage, keyOf(id, mark))?.on ?? saved.get(id)?.[mark] ?? false;

/**
 * Changes a mark of those entries that can have one. A preview's cannot.
 * @param {string[]} ids
 * @param {Mark} mark
 * @param {boolean} on
 */
export function setMark(ids, mark, on) {
  for (const id of ids) if (saved.has(id)) store({ id, mark, on });
  showMarks();
  document.dispatchEvent(new Event("marked"));
}

/** @type {(id: string | null | undefined, mark: Mark) => void} */
export function toggleMark(id, mark) {
  if (id) setMark([id], mark, !isMarked(id, mark));
}

/**
 * Takes the server's word.
 * @param {{ id: number, read: boolean, starred: boolean }[]} entries
 * @param {Record<string, number>} unread
 */
export function accept(entries, unread) {
  for (const { id, ...marks } of entries) if (saved.has(String(id))) saved.set(String(id), marks);
  counts = unread;
  showMarks();
}

/** Brings every row, button and count in line, and learns the marks of entries that are new here. */
export function showMarks() {
  /** @type {Map<string, DOMStringMap>} */
  const unsavedReads = new Map();
  for (const entry of all("[data-entry]:has([data-mark])")) {
    const id = entry.dataset.entry ?? "";
    const isPressed = (/** @type {Mark} */ mark) => !!one(`[data-mark=${mark}][aria-pressed=true]`, entry);
    if (!saved.has(id)) saved.set(id, { read: isPressed("read"), starred: isPressed("starred") });
    for (const mark of MARKS) {
      const on = isMarked(id, mark);
      entry.classList.toggle(mark, on);
      one(`[data-mark=${mark}]`, entry)?.setAttribute("aria-pressed", String(on));
      one(`[data-mark=${mark}]`, entry)?.setAttribute("value", String(!on));
    }
    if (entry.dataset.counted && isMarked(id, "read") !== saved.get(id)?.read) unsavedReads.set(id, entry.dataset);
  }
  const shown = { ...counts };
  for (const [id, { counted = "" }] of unsavedReads) {
    for (const name of counted.split("\n")) shown[name] = (shown[name] ?? 0) + (isMarked(id, "read") ? -1 : 1);
  }
  showCounts(shown);
}

/** @param {Record<string, number>} unread */
function showCounts(unread) {
  const { format } = new Intl.NumberFormat(document.documentElement.lang);
  for (const element of all("[data-counts]")) {
    const count = Math.max(0, unread[element.dataset.counts ?? ""] ?? 0);
    if (element.dataset.count === String(count)) continue;
    element.dataset.count = String(count);
    if (element.matches(".count")) element.textContent = format(count);
  }
  const heading = one("[data-pane] h1")?.textContent ?? document.body.dataset.page;
  document.title = `${unread.all > 0 ? `(${format(unread.all)}) ` : ""}${heading} · SereneReader`;
}
