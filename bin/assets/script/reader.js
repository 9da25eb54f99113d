// Keys, marks without a reload, and articles beside their list. Every page works without it.

import { close, followAddress, open, retry, showVersion, step } from "./article.js";
import { around, onClick } from "./dom.js";
import { startForms } from "./forms.js";
import { followProgress, rememberSidebar } from "./frame.js";
import { startKeys } from "./keys.js";
import { extend, markAbove, showNews } from "./list.js";
import { toggleMark } from "./marks.js";
import { restorePlace } from "./place.js";
import { startPlayer } from "./player.js";
import { polish } from "./prose.js";
import { startSwipes } from "./swipes.js";
import { startSyncing, sync } from "./sync.js";
import { startAging } from "./times.js";

/** @type {(control: HTMLElement) => HTMLElement} */
const entryOf = (control) => around(control, "[data-entry]") ?? control;

function startReading() {
  startSyncing();
  const ready = restorePlace();
  // The page may have been written before the last one's marks were saved.
  ready.then(sync);
  startKeys(ready);
  onClick("[data-mark]", (button) => toggleMark(entryOf(button).dataset.entry, button.dataset.mark === "read" ? "read" : "starred"));
  onClick("[data-above]", (button) => markAbove(entryOf(button)));
  onClick("[data-open]", (link) => open(entryOf(link)));
  onClick("[data-close]", () => ready.then(close));
  onClick("[data-next]", () => ready.then(() => step(1)));
  onClick("[data-more]", extend);
  onClick("[data-news]", showNews);
  onClick("[data-retry]", retry);
  onClick("[data-version]", showVersion);
  addEventListener("online", retry);
  addEventListener("popstate", () => ready.then(followAddress));
}

startForms();
if (document.body.dataset.account) {
  startReading();
  startAging();
  startPlayer();
  startSwipes();
  polish(document);
  rememberSidebar();
  followProgress();
}
