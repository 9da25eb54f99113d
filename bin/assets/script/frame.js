// The sidebar, and pages that follow work in progress.

import { all, one } from "./dom.js";
import { load } from "./server.js";
import { showTimes } from "./times.js";

const PROGRESS_EVERY_MS = 2000;

/** Keeps the sidebar's folders and position as the reader left them. */
export function rememberSidebar() {
  for (const folder of all("details[data-fold]")) {
    const key = `fold:${folder.dataset.fold}`;
    const kept = sessionStorage.getItem(key);
    if (kept && !one("[aria-current]", folder)) folder.toggleAttribute("open", kept === "open");
    one("summary", folder)?.addEventListener("click", () => {
      sessionStorage.setItem(key, folder.hasAttribute("open") ? "shut" : "open");
    });
  }
  const shelves = one("[data-shelves]");
  if (!shelves) return;
  shelves.scrollTop = Number(sessionStorage.getItem("shelves"));
  addEventListener("pagehide", () => sessionStorage.setItem("shelves", String(shelves.scrollTop)));
}

/** Renews the part of a page that is marked as live, until the server no longer marks it. */
export function followProgress() {
  if (!one("[data-live]")) return;
  setTimeout(async () => {
    const page = await load(location.href);
    const fresh = page && one("[data-live]", page);
    if (page && !fresh) return location.reload();
    if (fresh) one("[data-live]")?.replaceChildren(...fresh.childNodes);
    showTimes();
    followProgress();
  }, PROGRESS_EVERY_MS);
}
