// Keys, marks without a reload, and articles beside their list. Every page works without it.
// It finds things by data-* attributes, which no feed's content can carry.

/** @type {(selector: string, root?: ParentNode) => HTMLElement | null} */
const one = (selector, root = document) => root.querySelector(selector);
/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));

const pane = one("[data-pane]");
const rows = () => all("[data-rows] > [data-entry]");
const currentRow = () => one("[data-rows] > .current[data-entry]");
const article = () => one("article[data-entry]");

/** @param {string} message */
function say(message) {
  const toast = one("[data-toast]");
  if (!toast) return;
  toast.textContent = message;
  for (const animation of toast.getAnimations()) animation.currentTime = 0;
}

/**
 * Fetches a page of ours. A redirect means that the session has ended.
 * @param {string} url
 * @param {RequestInit} [init]
 */
async function ask(url, init) {
  const response = await fetch(url, init);
  if (!response.ok || response.redirected) throw new Error(`${url}: ${response.status}`);
  return response;
}

/** @param {string} url */
async function load(url) {
  return new DOMParser().parseFromString(await (await ask(url)).text(), "text/html");
}

// Images and times

/** @param {HTMLImageElement} image */
function dropImage(image) {
  const figure = image.closest("figure");
  image.remove();
  if (figure && !one("img, video, audio, pre, table, blockquote", figure)) figure.remove();
}

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const TIME_STYLES = {
  date: { dateStyle: "long" },
  clock: { timeStyle: "short" },
  moment: { dateStyle: "medium", timeStyle: "short" },
};

/**
 * Drops broken images, and turns the server's UTC into the reader's own time.
 * @param {ParentNode} root
 */
function polish(root) {
  for (const image of root.querySelectorAll("img")) {
    if (image.complete && image.currentSrc && !image.naturalWidth) image.decode().catch(() => dropImage(image));
  }
  for (const time of all("time[data-style]", root)) {
    const date = new Date(time.getAttribute("datetime") ?? "");
    if (Number.isNaN(date.getTime())) continue;
    time.title = date.toLocaleString(undefined, TIME_STYLES.moment);
    let style = time.dataset.style ?? "";
    if (style === "clock" && date.toDateString() !== new Date().toDateString()) style = "moment";
    if (style in TIME_STYLES) time.textContent = date.toLocaleString(undefined, TIME_STYLES[style]);
  }
}

// Read and starred

/** @typedef {"read" | "starred"} Mark */

/**
 * A mark's button holds the value that pressing it would set.
 * @param {HTMLElement} entry
 * @param {Mark} mark
 */
const isMarked = (entry, mark) => one(`button[name=${mark}]`, entry)?.getAttribute("value") === "false";

/**
 * @param {HTMLElement} entry
 * @param {Mark} mark
 * @param {boolean} on
 */
function showMark(entry, mark, on) {
  for (const copy of all(`[data-entry="${entry.dataset.entry}"]`)) {
    copy.classList.toggle(mark, on);
    const button = one(`button[name=${mark}]`, copy);
    button?.setAttribute("value", String(!on));
    button?.setAttribute("aria-pressed", String(on));
  }
}

/**
 * Shows a change of mark, in the unread counts too.
 * @param {HTMLElement} entry
 * @param {Mark} mark
 * @param {boolean} on
 */
function changeMark(entry, mark, on) {
  if (on === isMarked(entry, mark)) return;
  showMark(entry, mark, on);
  const { feed, folder } = entry.dataset;
  if (mark !== "read" || feed === undefined) return;
  for (const count of all("[data-counts]")) {
    if (!["all", `feed:${feed}`, `folder:${folder}`].includes(count.dataset.counts ?? "")) continue;
    const unread = Math.max(0, Number(count.dataset.count) + (on ? -1 : 1));
    count.dataset.count = String(unread);
    count.textContent = unread.toLocaleString("en");
  }
}

/** Marks are saved one after another, so that the last press wins. */
let saving = Promise.resolve();

/**
 * @param {HTMLElement | null} entry
 * @param {Mark} mark
 * @param {boolean} [wanted] Without it, the mark is toggled.
 */
function setMark(entry, mark, wanted) {
  if (!entry || !one(`button[name=${mark}]`, entry)) return;
  const on = wanted ?? !isMarked(entry, mark);
  if (on === isMarked(entry, mark)) return;
  changeMark(entry, mark, on);
  const body = new URLSearchParams({ csrf: document.body.dataset.csrf ?? "", [mark]: String(on) });
  const request = { method: "POST", body, keepalive: true };
  saving = saving.then(async () => {
    try {
      await ask(`/entries/${entry.dataset.entry}/mark`, request);
    } catch {
      changeMark(entry, mark, !on);
      say("That could not be saved. Check your connection, or reload the page.");
    }
  });
}

// The list and its article

const listTitle = document.title;
let listScroll = 0;
/** Counts what the pane was asked to show, so that a slow answer cannot replace a later one. */
let paneTurn = 0;

/** @param {HTMLElement} row */
function select(row) {
  currentRow()?.classList.remove("current");
  row.classList.add("current");
  one("[data-open]", row)?.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} row */
async function openArticle(row) {
  const href = one("[data-open]", row)?.getAttribute("href");
  if (!pane || !href) return;
  const turn = ++paneTurn;
  select(row);
  const page = await load(`/entries/${row.dataset.entry}/pane${new URL(href, location.href).search}`).catch(() => null);
  if (turn !== paneTurn) return;
  const story = page && one("article[data-entry]", page);
  if (!story) return location.assign(href);

  if (!article()) listScroll = scrollY;
  const state = { entry: row.dataset.entry };
  if (history.state?.entry) history.replaceState(state, "", href);
  else history.pushState(state, "", href);
  pane.replaceChildren(story);
  document.body.classList.add("has-article");
  document.title = one("h1", story)?.textContent ?? listTitle;
  polish(story);
  row.scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
  story.focus({ preventScroll: true });
  // The row knows of marks that are still on their way to the server.
  showMark(row, "starred", isMarked(row, "starred"));
  showMark(row, "read", isMarked(row, "read"));
  setMark(row, "read", true);
}

function showList() {
  paneTurn++;
  pane?.replaceChildren();
  document.body.classList.remove("has-article");
  document.title = listTitle;
  // After the browser's own attempt at restoring the position, made while the list was hidden.
  requestAnimationFrame(() => {
    scrollTo(0, listScroll);
    const row = currentRow();
    if (row) select(row);
  });
}

function closeArticle() {
  if (!article()) return;
  if (pane) history.back();
  else one("[data-close]")?.click();
}

/** @type {Promise<void> | null} */
let extending = null;

/** Appends the next page of the list. */
function extend() {
  const more = one("[data-more]");
  const href = more?.getAttribute("href");
  if (!more || !href) return Promise.resolve();
  extending ??= load(href)
    .then((page) => {
      const known = new Set(rows().map((row) => row.dataset.entry));
      const added = all("[data-rows] > [data-entry]", page).filter((row) => !known.has(row.dataset.entry));
      one("[data-rows]")?.append(...added);
      added.forEach(polish);
      const next = one("[data-more]", page)?.getAttribute("href");
      if (next) more.setAttribute("href", next);
      else more.remove();
    })
    .catch(() => say("More entries could not be loaded. Check your connection, or reload the page."))
    .finally(() => (extending = null));
  return extending;
}

/** @param {1 | -1} by */
async function step(by) {
  if (!pane) return by > 0 ? one("[data-next]")?.click() : article() && history.back();
  const current = currentRow();
  const index = current ? rows().indexOf(current) + by : 0;
  if (index >= rows().length) await extend();
  const row = rows()[index];
  if (!row) return say(by > 0 ? "That was the last entry." : "That was the first entry.");
  if (article()) await openArticle(row);
  else select(row);
}

// Keys and clicks

const inHand = () => article() ?? currentRow();

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  o: () => (article() ? closeArticle() : one("[data-rows] > .current [data-open]")?.click()),
  m: () => setMark(inHand(), "read"),
  s: () => setMark(inHand(), "starred"),
  v: () => {
    const url = inHand()?.dataset.original;
    if (url) open(url, "_blank", "noopener,noreferrer");
  },
  "/": () => {
    const box = all("[data-search]").findLast((input) => input.offsetParent);
    if (box) box.focus();
    else location.assign("/search");
  },
  "?": () => one("[data-keys]")?.togglePopover(),
  Escape: closeArticle,
};

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
  const dismissing = event.key === "Escape" && one(":popover-open");
  if (typing || dismissing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!Object.hasOwn(KEYS, event.key) || !document.body.dataset.csrf) return;
  event.preventDefault();
  KEYS[event.key]();
});

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const control = event.target.closest("a, button");
  if (!(control instanceof HTMLElement)) return;
  const entry = /** @type {HTMLElement | null} */ (control.closest("[data-entry]"));
  const { dataset } = control;
  if (dataset.mark === "read" || dataset.mark === "starred") setMark(entry, dataset.mark);
  else if (pane && entry && "open" in dataset) openArticle(entry);
  else if (pane && "close" in dataset) closeArticle();
  else if (pane && "next" in dataset) step(1);
  else if ("more" in dataset) extend();
  else return;
  event.preventDefault();
});

// Checking a feed can take seconds: show that, and ignore a second press.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  if (form.ariaBusy === "true") event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 10_000);
});

addEventListener("pageshow", () => all("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));
addEventListener("error", ({ target }) => target instanceof HTMLImageElement && dropImage(target), true);
addEventListener("popstate", ({ state }) => {
  if (!pane) {
    // A reload turned the article into a page of its own, so its list must be fetched again.
    if (article() && !location.pathname.startsWith("/entries/")) location.reload();
    return;
  }
  const row = rows().find((candidate) => candidate.dataset.entry === state?.entry);
  if (row && article()?.dataset.entry !== state.entry) openArticle(row);
  else if (article() && !location.pathname.startsWith("/entries/")) showList();
});

// The sidebar, and pages that follow work in progress

/** Keeps the sidebar's folders and position as the reader left them. */
function rememberSidebar() {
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

async function followProgress() {
  while (one("[data-live]")) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    const page = await load(location.href).catch(() => null);
    if (!page) continue;
    const fresh = one("[data-live]", page);
    if (!fresh) return location.reload();
    one("[data-live]")?.replaceChildren(...fresh.childNodes);
  }
}

polish(document);
if (!pane) setMark(article(), "read", true);
one("[data-at-once]")?.click();
followProgress();
rememberSidebar();
