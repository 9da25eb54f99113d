// The one exchange that keeps a page true: it sends the unsaved marks, and gets back the counts,
// the marks of what is shown, and what the list lacks. Only one is under way at a time, so an old
// answer never replaces a newer one.

import { all } from "./dom.js";
import { announce, extent } from "./list.js";
import { OUTBOX, accept, settle, showMarks, store, unsaved } from "./marks.js";
import { ask } from "./server.js";

const VISIBLE_EVERY_MS = 10_000;
const HIDDEN_EVERY_MS = 60_000;
/** These keep a request within the server's limit on forms. */
const MOST_CHANGES = 1000;
const MOST_SHOWN = 4000;
/**
 * A page that is left cannot hear that its last marks were saved, so the next page sends them
 * again. Later than this, that might undo what the reader has done on another device, so only
 * the marks that keep an entry in sight are still sent.
 */
const RESEND_WITHIN_MS = 60_000;

/** @type {Promise<void> | null} */
let running = null;
let isWanted = false;
let isReachable = true;
let timer = 0;

/** @param {import("./marks.js").Change[]} changes */
function fieldsOf(changes) {
  /** @type {(mark: string, on: boolean) => string} */
  const ids = (mark, on) => changes.flatMap((it) => (it.mark === mark && it.on === on ? it.id : [])).join(" ");
  return { read: ids("read", true), unread: ids("read", false), star: ids("starred", true), unstar: ids("starred", false) };
}

async function exchange() {
  takeOverUnsaved();
  const changes = unsaved().slice(0, MOST_CHANGES);
  const ids = [...new Set(all("[data-entry]").map(({ dataset }) => dataset.entry))];
  const list = ids.length <= MOST_SHOWN ? extent() : null;
  const shown = ids.slice(-MOST_SHOWN).join(" ");
  const answer = await ask(`/sync${list ?? ""}`, { ...fieldsOf(changes), shown, lists: String(list !== null) });
  isReachable = !!answer;
  if (!answer) return;
  settle(changes);
  if (!answer.ok) return showMarks();
  const { entries, unread, news } = JSON.parse(answer.text);
  accept(entries, unread);
  if (list === extent()) announce(news);
  isWanted ||= unsaved().length > 0;
}

/** Resolves once the server has heard all that there is to tell, or has failed to answer. */
export function sync() {
  isWanted = true;
  running ??= (async () => {
    clearTimeout(timer);
    try {
      while (isWanted) {
        isWanted = false;
        // oxlint-disable-next-line no-await-in-loop -- One exchange at a time is the point.
        await exchange();
      }
    } finally {
      running = null;
      timer = setTimeout(sync, document.hidden ? HIDDEN_EVERY_MS : VISIBLE_EVERY_MS);
    }
  })();
  return running;
}

function sendBeforeLeaving() {
  const changes = unsaved().slice(0, MOST_CHANGES);
  if (!changes.length) return;
  // Even after a failure, since a browser may cut off a page's requests as it is left.
  ask("/sync", fieldsOf(changes), true);
  if (!isReachable || !navigator.onLine) return;
  const putAway = changes.filter(({ mark, on }) => on === (mark === "read"));
  for (const change of putAway) store({ expires: Date.now() + RESEND_WITHIN_MS, ...change });
}

/** Drops what a page sent long ago as it was left. This page waits for the rest to be confirmed. */
function takeOverUnsaved() {
  for (const { expires, ...change } of unsaved()) {
    if (expires && expires < Date.now()) settle([change]);
    else if (expires) store(change);
  }
}

export function startSyncing() {
  document.addEventListener("marked", sync);
  document.addEventListener("visibilitychange", () => document.hidden || sync());
  addEventListener("pagehide", sendBeforeLeaving);
  addEventListener("pageshow", ({ persisted }) => persisted && sync());
  addEventListener("focus", sync);
  addEventListener("online", sync);
  // Another tab has made a mark, or has had one confirmed.
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(OUTBOX)) return;
    if (newValue) showMarks();
    else if (!document.hidden) sync();
  });
  takeOverUnsaved();
  showMarks();
}
