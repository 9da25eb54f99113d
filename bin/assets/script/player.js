// A podcast plays on in a bar when its article closes, and resumes where it stopped.

import { ACCOUNT, one, onClick, recall } from "./dom.js";

const POSITIONS = `${ACCOUNT}positions`;
const PLAYING = `${ACCOUNT}playing`;
const MOST_POSITIONS = 100;

/** @type {(root: ParentNode | null) => HTMLMediaElement[]} */
const mediaIn = (root) => Array.from(root?.querySelectorAll("audio, video") ?? []);

/** @type {(media: HTMLMediaElement) => string} */
const sourceOf = (media) => media.src || (media.querySelector("source")?.src ?? "");

/** @returns {[string, number][]} Seconds by address, with the latest last. */
const positions = () => recall(localStorage, POSITIONS) ?? [];

const bar = () => one("[data-player]");

/**
 * @param {HTMLMediaElement | null} media
 * @param {{ title: string, href: string }} [from]
 */
function setBar(media, from) {
  const link = one("[data-player] a");
  for (const old of mediaIn(bar())) old.remove();
  bar()?.toggleAttribute("hidden", !media);
  if (!media || !from || !link) return sessionStorage.removeItem(PLAYING);
  Object.assign(link, { textContent: from.title, href: from.href });
  link.after(media);
  sessionStorage.setItem(PLAYING, JSON.stringify({ ...from, tag: media.localName, src: sourceOf(media) }));
}

/**
 * Rescues what is playing in an article that is about to go.
 * @param {HTMLElement | null} story
 */
export function dock(story) {
  const playing = mediaIn(story).find((media) => !media.paused);
  if (story && playing) setBar(playing, { title: one("h1", story)?.textContent ?? "", href: `/entries/${story.dataset.entry}` });
}

/**
 * Gives an article its own player back.
 * @param {HTMLElement} story
 */
export function undock(story) {
  const [docked] = mediaIn(bar());
  const twin = docked && mediaIn(story).find((media) => sourceOf(media) === sourceOf(docked));
  if (!twin) return;
  twin.replaceWith(docked);
  setBar(null);
}

/** @type {(type: string, handle: (media: HTMLMediaElement) => void) => void} */
const onMedia = (type, handle) =>
  document.addEventListener(type, ({ target }) => target instanceof HTMLMediaElement && handle(target), true);

/** A new page cannot play on by itself, so it offers what the last one was playing. */
export function startPlayer() {
  const last = recall(sessionStorage, PLAYING);
  const story = one("[data-pane] > article");
  if (last) setBar(Object.assign(document.createElement(last.tag), { controls: true, preload: "none", src: last.src }), last);
  if (story) undock(story);

  onClick("[data-stop]", () => setBar(null));
  addEventListener("pagehide", () => dock(one("[data-pane] > article")));
  onMedia("loadedmetadata", (media) => {
    const seconds = new Map(positions()).get(sourceOf(media));
    if (seconds && !media.currentTime) media.currentTime = seconds;
  });
  onMedia("timeupdate", (media) => {
    if (!media.currentTime) return;
    const kept = positions().filter(([source]) => source !== sourceOf(media));
    if (!media.ended) kept.push([sourceOf(media), media.currentTime]);
    localStorage.setItem(POSITIONS, JSON.stringify(kept.slice(-MOST_POSITIONS)));
  });
  onMedia("play", (media) => {
    for (const other of mediaIn(document)) if (other !== media) other.pause();
  });
  // A browser's own controls keep every key to themselves, so a click must not leave the focus there.
  for (const type of ["focus", "play", "pause", "seeked", "volumechange"]) {
    onMedia(type, (media) => media.matches(":hover") && media.blur());
  }
}
