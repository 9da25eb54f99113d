// Swipes. On a row, right marks as read or unread and left stars. In an article, they turn the page.

import { step } from "./article.js";
import { around } from "./dom.js";
import { toggleMark } from "./marks.js";

/** The browser's own swipes start this near to an edge. */
const EDGE_PX = 24;
/** A finger shows its direction within this distance, and means it after the next. */
const DECIDED_PX = 12;
const MEANT_PX = 72;

/** @type {{ entry: HTMLElement, x: number, y: number, moved: number } | null} */
let swipe = null;

function release() {
  swipe?.entry.style.removeProperty("--swipe");
  swipe?.entry.removeAttribute("data-swipe");
  swipe = null;
}

/** @param {TouchEvent} event */
function start({ target, touches }) {
  release();
  const entry = around(target, "[data-entry]");
  const { clientX: x, clientY: y } = touches[0];
  const box = around(target, "pre, table");
  const pansItself = (box && box.scrollWidth > box.clientWidth) || around(target, "audio, video, input");
  const isZoomed = (visualViewport?.scale ?? 1) > 1.01;
  if (!entry || touches.length > 1 || pansItself || isZoomed || x < EDGE_PX || x > innerWidth - EDGE_PX) return;
  swipe = { entry, x, y, moved: 0 };
}

/** @param {TouchEvent} event */
function move({ touches }) {
  if (!swipe) return;
  const [across, down] = [touches[0].clientX - swipe.x, touches[0].clientY - swipe.y];
  if (!swipe.moved && Math.hypot(across, down) < DECIDED_PX) return;
  if (Math.abs(down) > Math.abs(across) || getSelection()?.type === "Range") return release();
  swipe.moved = across;
  swipe.entry.style.setProperty("--swipe", `${across}px`);
  swipe.entry.dataset.swipe = Math.abs(across) < MEANT_PX ? "" : across > 0 ? "right" : "left";
}

function end() {
  const entry = swipe?.entry;
  const direction = entry?.dataset.swipe;
  release();
  if (!entry || !direction) return;
  if (entry.localName === "article") step(direction === "left" ? 1 : -1);
  else toggleMark(entry.dataset.entry, direction === "left" ? "starred" : "read");
}

export function startSwipes() {
  document.addEventListener("touchstart", start, { passive: true });
  document.addEventListener("touchmove", move, { passive: true });
  document.addEventListener("touchend", end);
  document.addEventListener("touchcancel", release);
}
