// What a publisher wrote: images that fail or carry a title, footnotes, and videos.

import { onClick, piece } from "./dom.js";

/** Narrower images are emoji and buttons, whose titles are no part of the text. */
const TITLED_IMAGE_MIN_PX = 120;

/**
 * Leaves what the image would have said, and its caption.
 * @param {HTMLImageElement} image
 */
function replaceFailed(image) {
  if (!image.closest(".prose") || !image.alt.trim()) return image.remove();
  const words = piece("missing-image");
  words.append(image.alt);
  image.replaceWith(words);
}

/**
 * A title shows only under a mouse, and comics keep their last joke there.
 * @param {HTMLImageElement} image
 */
function spellOutTitle(image) {
  const { title } = image;
  if (!image.closest(".prose") || !title || image.naturalWidth < TITLED_IMAGE_MIN_PX) return;
  if (image.closest("figure")?.textContent?.includes(title)) return;
  image.removeAttribute("title");
  const words = Object.assign(document.createElement("small"), { className: "title-text", textContent: title });
  (image.closest("a") ?? image.closest("picture") ?? image).after(words);
}

/**
 * Sees to the images that had loaded, or failed, before the script could listen.
 * @param {ParentNode} root
 */
export function polish(root) {
  for (const image of root.querySelectorAll("img")) {
    if (!image.complete || !image.currentSrc) continue;
    image.decode().then(
      () => spellOutTitle(image),
      () => replaceFailed(image),
    );
  }
}

document.addEventListener("error", ({ target }) => target instanceof HTMLImageElement && replaceFailed(target), true);
document.addEventListener("load", ({ target }) => target instanceof HTMLImageElement && spellOutTitle(target), true);

// A footnote adds no step to the history, so Back still closes the article.
onClick(".prose a[href^='#']", (link) => {
  const id = link.getAttribute("href")?.slice(1) ?? "";
  const note = document.getElementById(id) ?? document.getElementById(decodeURIComponent(id));
  if (!note) return;
  if (note.tabIndex < 0) note.tabIndex = -1;
  note.focus({ preventScroll: true });
  note.scrollIntoView({ block: "center" });
});

onClick("[data-video]", (link) => {
  const frame = document.createElement("iframe");
  frame.className = "video";
  frame.title = link.dataset.name ?? "";
  frame.allow = "autoplay; encrypted-media; fullscreen; picture-in-picture";
  // YouTube plays only for a page that names its origin.
  frame.referrerPolicy = "strict-origin";
  frame.src = link.dataset.video ?? "";
  link.replaceWith(frame);
});
