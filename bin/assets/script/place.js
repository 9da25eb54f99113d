// The reader's place survives a reload, and a visit to another site. Each step of the history names
// a record in sessionStorage of the rows that were shown and how far they were scrolled.

import { article, listAnchor, openId, setListAnchor } from "./article.js";
import { ACCOUNT, around, one, recall } from "./dom.js";
import { currentRow, gather, horizon, idOf, list, makeCurrent, nextPage, replaceRows, rowOf, rows, setHorizon, setNextPage } from "./list.js";
import { setMark } from "./marks.js";
import { load } from "./server.js";

/**
 * @typedef {object} Place
 * @property {string} key
 * @property {string} address
 * @property {string[]} ids
 * @property {string | null} nextPage
 * @property {string} horizon
 * @property {string | null} current
 * @property {import("./list.js").Anchor | null} anchor
 * @property {string | null} open
 * @property {number} scroll
 */

const PLACES = `${ACCOUNT}places`;
/** Browsers remember about as many steps. */
const MOST_PLACES = 50;

/** @returns {Place[]} */
const places = () => recall(sessionStorage, PLACES) ?? [];

/** @param {string} key */
function save(key) {
  const current = currentRow();
  /** @type {Place} */
  const place = {
    key,
    address: location.href,
    ids: rows().map(idOf),
    nextPage: nextPage(),
    horizon: horizon(),
    current: current && idOf(current),
    anchor: listAnchor(),
    open: openId(),
    scroll: scrollY,
  };
  const others = places().filter((other) => other.key !== key);
  sessionStorage.setItem(PLACES, JSON.stringify([...others, place].slice(-MOST_PLACES)));
}

/** Puts its list beside an article that was loaded by itself. */
async function fetchList() {
  const [address] = (one("[data-close]")?.getAttribute("href") ?? "/").split("#");
  const page = await load(address);
  const section = page && one(".list", page);
  if (!section) return;
  section.dataset.address = address;
  document.body.dataset.page = page.body.dataset.page;
  one("#marks")?.remove();
  one("[data-pane]")?.before(section);
  replaceRows(rows());
}

/**
 * Shows the same rows as before, with those that have since been read.
 * @param {Place} place
 */
async function restoreList(place) {
  const section = list();
  if (!section || !place.ids.length) return;
  section.ariaBusy = "true";
  const before = await gather(place.ids);
  section.ariaBusy = null;
  if (!before) return;
  replaceRows(before);
  setNextPage(place.nextPage);
  setHorizon(place.horizon);
  makeCurrent(rowOf(place.current));
  setListAnchor(place.anchor);
}

/**
 * Images above the place may still be loading, so it is sought again until the reader takes over.
 * @param {number} top
 */
function restoreScroll(top) {
  const story = article();
  if (!story) return;
  const observer = new ResizeObserver(() => scrollTo(0, top));
  observer.observe(story);
  for (const type of ["wheel", "touchstart", "pointerdown", "keydown", "popstate"]) {
    addEventListener(type, () => observer.disconnect(), { once: true, passive: true, capture: true });
  }
}

export async function restorePlace() {
  if (!one("[data-pane]")) return;
  history.scrollRestoration = "manual";
  const visit = /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);
  // A forced reload may forget the step's state, but it is of the page that was saved last.
  const isReloaded = (/** @type {Place} */ { address }) => visit?.type === "reload" && address === location.href;
  const isThisStep = (/** @type {Place} */ { key }) => visit?.type !== "navigate" && key === history.state?.place;
  let place = places().find(isThisStep) ?? places().findLast(isReloaded);
  // Whoever reloads at the very top of a list wants it afresh.
  if (visit?.type === "reload" && !article() && !place?.scroll) place = undefined;
  const key = place?.key ?? history.state?.place ?? String(Math.random());
  history.replaceState({ ...history.state, place: key }, "");

  const id = openId();
  if (id && id === place?.open) restoreScroll(place.scroll);
  // A mark's own form comes back with a fragment, and what it did must stand.
  else if (id && !place && !location.hash) setMark([id], "read", true);
  if (id) await fetchList();
  if (place) await restoreList(place);
  if (id) makeCurrent(rowOf(id));

  addEventListener("pagehide", () => save(key));
  // Firefox can lose what is stored as a page is left for another site.
  document.addEventListener("click", ({ target }) => around(target, "a[href]") && save(key));
  document.addEventListener("visibilitychange", () => document.hidden && save(key));
}
