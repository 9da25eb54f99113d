// Finding things on the page, and speaking to the reader. The script goes by data-* attributes,
// which no feed's content can carry.

/** @type {(selector: string, root?: ParentNode) => HTMLElement | null} */
export const one = (selector, root = document) => root.querySelector(selector);

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
export const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));

/**
 * The nearest element around an event's target that matches.
 * @type {(target: EventTarget | null, selector: string) => HTMLElement | null}
 */
export const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * A copy of a piece that the server wrote for the script, in the reader's language.
 * @param {string} name
 */
export function piece(name) {
  const pieces = /** @type {HTMLTemplateElement} */ (one("[data-pieces]"));
  const original = /** @type {HTMLElement} */ (one(`[data-piece=${name}]`, pieces.content));
  return document.importNode(original, true);
}

/**
 * Shows a message for a few seconds.
 * @param {Node | string} message
 */
export function tell(message) {
  const toast = one("[data-toast]");
  toast?.replaceChildren(message);
  for (const animation of toast?.getAnimations() ?? []) animation.currentTime = 0;
}

/**
 * The same for a piece.
 * @param {string} name
 */
export function say(name) {
  const message = piece(name);
  tell(message);
  return message;
}

/**
 * Handles plain clicks on whatever matches, now or later. A handler that returns false leaves the
 * click to the browser.
 * @param {string} selector
 * @param {(control: HTMLElement) => unknown} handle
 */
export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const control = around(event.target, selector);
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (handle(control) !== false) event.preventDefault();
  });
}

/** @type {(storage: Storage, key: string) => any} */
export const recall = (storage, key) => JSON.parse(storage.getItem(key) ?? "null");

/** Starts the keys of what is stored for this account, so that another account never finds it. */
export const ACCOUNT = `${document.body.dataset.account}:`;
