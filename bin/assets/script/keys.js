// Keyboard shortcuts.

import { article, close, open, step } from "./article.js";
import { all, around, one } from "./dom.js";
import { currentRow, isInView, markAbove, rowInView, rowOf, select, showNews } from "./list.js";
import { toggleMark } from "./marks.js";

/** The entry that a key acts on. One that is out of sight is never changed: one in view is chosen. */
function target() {
  const row = currentRow();
  if (article() || (row && isInView(row))) return article() ?? row;
  const first = rowInView();
  if (first) select(first);
  return null;
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  o: () => {
    const row = rowInView();
    if (article()) close();
    else if (row) open(row);
  },
  m: () => toggleMark(target()?.dataset.entry, "read"),
  s: () => toggleMark(target()?.dataset.entry, "starred"),
  A: () => markAbove(rowOf(target()?.dataset.entry)),
  r: showNews,
  f: () => one("[data-full-text]")?.click(),
  v: () => {
    const url = target()?.dataset.original;
    if (url) window.open(url, "_blank", "noopener,noreferrer");
  },
  "/": () => {
    const box = all("[data-search]").findLast((input) => input.offsetParent);
    if (box) box.focus();
    else location.assign("/search");
  },
  "?": () => one("[data-keys]")?.togglePopover(),
  Escape: close,
};

/** @param {Promise<unknown>} ready Keys wait for it, in the order of their pressing. */
export function startKeys(ready) {
  document.addEventListener("keydown", (event) => {
    const isTyping = around(event.target, "input:not([type=checkbox]), textarea, select");
    const dialog = one(":popover-open, dialog[open]");
    const isBehindDialog = dialog && !(event.key === "?" && dialog.matches("[data-keys]"));
    if (isTyping || isBehindDialog || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    ready.then(KEYS[event.key]);
  });
}
