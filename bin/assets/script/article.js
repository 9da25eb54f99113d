// The article beside its list, or in its place. Which one is open changes at once, before its text
// has come, so keys always act on what the reader sees.

import { all, one, piece, say, tell } from "./dom.js";
import { anchor, currentRow, extend, idOf, isInView, list, nextPage, rowInView, rowOf, rows, scrollToAnchor, select } from "./list.js";
import { isMarked, setMark, showMarks } from "./marks.js";
import { dock, undock } from "./player.js";
import { polish } from "./prose.js";
import { ask, parse } from "./server.js";
import { showTimes } from "./times.js";

export const article = () => one("[data-pane] > article");
export const openId = () => article()?.dataset.entry ?? null;

/** @type {import("./list.js").Anchor | null} Where the list was, for while it is hidden. */
let lastAnchor = null;

export const listAnchor = () => (lastAnchor = anchor() ?? lastAnchor);

/** @param {import("./list.js").Anchor | null} place */
export function setListAnchor(place) {
  lastAnchor = place;
  scrollToAnchor(place);
}

/** @type {(row: HTMLElement) => string} */
const hrefOf = (row) => one("[data-open]", row)?.getAttribute("href") ?? "";

/** @type {(href: string) => ReturnType<typeof ask>} */
const fetchPane = (href) => ask(href.replace(/^\/entries\/\d+/, "$&/pane"));

/** @type {{ href: string, answer: ReturnType<typeof ask> } | null} The next article, fetched early. */
let ahead = null;

/**
 * Changes what the pane holds, and keeps the list where it is on the screen.
 * @param {HTMLElement | null} story
 */
function fill(story) {
  const place = listAnchor();
  const isAtTop = story && (one(".masthead")?.getBoundingClientRect().top ?? 0) > 0;
  dock(article());
  one("[data-pane]")?.replaceChildren(story ?? "");
  if (story) undock(story);
  scrollTo(0, 0);
  if (isAtTop) currentRow()?.scrollIntoView({ block: "nearest" });
  else scrollToAnchor(place);
  showTimes();
  showMarks();
  story?.focus({ preventScroll: true });
}

/**
 * What the row knows of an article, to show until the rest has come.
 * @param {HTMLElement} row
 */
function outline(row) {
  const story = piece("outline");
  Object.assign(story.dataset, row.dataset);
  one(".toolbar", story)?.append(...all("[data-mark]", row).map((button) => button.cloneNode(true)));
  one("h1", story)?.append(one("[data-open]", row)?.textContent ?? "");
  return story;
}

/**
 * Fetches the text for what the pane shows, unless the reader has moved on by the time it comes.
 * @param {string} href
 * @param {boolean} wasRead
 */
async function complete(href, wasRead) {
  const shown = article();
  const id = openId() ?? "";
  const early = ahead?.href === href ? await ahead.answer : null;
  const answer = early ?? (await fetchPane(href));
  const story = answer?.ok ? one("article", parse(answer.text)) : null;
  // What could not be shown has not been read.
  if (!story && !wasRead) setMark([id], "read", false);
  if (!shown || shown !== article()) return;
  if (!story) {
    shown.dataset.failed = answer ? "missing" : "unreachable";
    shown.ariaBusy = null;
    return;
  }
  fill(story);
  polish(story);
  const next = rowOf(id)?.nextElementSibling;
  if (next instanceof HTMLElement) ahead = { href: hrefOf(next), answer: fetchPane(hrefOf(next)) };
}

/** @param {HTMLElement} row */
function show(row) {
  const wasRead = isMarked(idOf(row), "read");
  select(row);
  fill(outline(row));
  setMark([idOf(row)], "read", true);
  return complete(hrefOf(row), wasRead);
}

/**
 * All articles of a list share one step of the history, so Back always leads to the list.
 * @param {HTMLElement} row
 */
export function open(row) {
  if (article()) history.replaceState(history.state, "", hrefOf(row));
  else history.pushState({ ...history.state, isOverList: true }, "", hrefOf(row));
  show(row);
}

function showList() {
  fill(null);
  const row = currentRow();
  if (row) select(row);
}

export function close() {
  if (!article()) return;
  if (history.state?.isOverList) return history.back();
  const href = list()?.dataset.address;
  if (!href) return location.assign(one("[data-close]")?.getAttribute("href") ?? "/");
  history.replaceState(history.state, "", href);
  showList();
}

/** Makes the page show what its address says, after Back or Forward. */
export function followAddress() {
  const id = location.pathname.match(/^\/entries\/(\d+)/)?.[1] ?? null;
  const row = rowOf(id);
  if (id === openId()) return;
  if (!id && list()) showList();
  else if (row) show(row);
  else location.reload();
}

export function retry() {
  const row = rowOf(openId());
  if (row && article()?.dataset.failed) show(row);
}

/**
 * Shows the open article with its images, or in its other version.
 * @param {HTMLElement} link
 */
export function showVersion(link) {
  complete(link.getAttribute("href") ?? "", true);
}

/**
 * Sends one of the open article's forms, and shows what it did without leaving the place.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
export async function sendInPlace(form, button) {
  const shown = article();
  const fields = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form, button)));
  const answer = await ask(button?.getAttribute("formaction") ?? form.action, fields);
  form.ariaBusy = null;
  if (!answer) return;
  const page = parse(answer.text);
  const notice = one("[data-problem], [data-toast] > form", page);
  if (notice) tell(notice.textContent ?? "");
  // A label may be new to the sidebar.
  one("[data-collections]")?.replaceChildren(...(one("[data-collections]", page)?.childNodes ?? []));
  const story = one("[data-pane] > article", page);
  if (!story || shown !== article()) return;
  const filing = form.closest(".filing") && one(".filing", story);
  if (filing) {
    // The text, and whatever plays in it, stays as it is.
    one(".filing")?.replaceWith(filing);
    if (shown) shown.dataset.counted = story.dataset.counted;
    shown?.focus({ preventScroll: true });
  } else {
    fill(story);
    polish(story);
  }
  document.dispatchEvent(new Event("marked"));
}

/**
 * Goes to the next or previous entry. If the reader has scrolled away from the current one, it
 * goes to the first that is in view.
 * @param {1 | -1} by
 */
export async function step(by) {
  const from = article() ? rowOf(openId()) : currentRow();
  if (article() && !from) {
    // The list does not hold this article, so only the server knows what follows it.
    if (by > 0) one("[data-next]")?.closest("form")?.requestSubmit();
    return;
  }
  if (!from || !(article() || isInView(from))) {
    const row = rowInView();
    return row && select(row);
  }
  if (by > 0 && !from.nextElementSibling) await extend();
  const row = rows()[rows().indexOf(from) + by];
  if (!row) return by > 0 && nextPage() ? undefined : say(by > 0 ? "last" : "first");
  if (article()) open(row);
  else select(row);
}
