// Forms, which all work without this.

import { sendInPlace } from "./article.js";
import { all, one, onClick, say } from "./dom.js";
import { unsaved } from "./marks.js";
import { ask } from "./server.js";
import { sync } from "./sync.js";

/** A form that downloads a file leaves its page standing, and must come back to life. */
const BUSY_MS = 10_000;

/** @param {SubmitEvent} event */
async function submit(event) {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  // Checking a feed can take seconds: show that, and ignore a second press.
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (form.matches("[data-in-place]")) {
    event.preventDefault();
    return sendInPlace(form, submitter);
  }
  one("[data-here]", form)?.setAttribute("value", location.pathname + location.search);
  if (!unsaved().length) return setTimeout(() => (form.ariaBusy = null), BUSY_MS);
  // Marks that were made before this form must reach the server before it.
  event.preventDefault();
  await sync();
  form.ariaBusy = null;
  if (!unsaved().length) setTimeout(() => form.requestSubmit(submitter));
}

/**
 * Applies a choice that is only a matter of style, without leaving the page.
 * @param {HTMLElement} button
 */
function restyle(button) {
  const { name, value } = /** @type {HTMLButtonElement} */ (button);
  document.documentElement.dataset[name] = value;
  for (const option of all(`[data-restyle][name=${name}]`)) {
    option.ariaPressed = String(option.getAttribute("value") === value);
  }
  ask("/settings/appearance", { [name]: value }, true);
}

/** @param {HTMLElement} button */
function copy(button) {
  const text = document.getElementById(button.dataset.copy ?? "");
  if (text) getSelection()?.selectAllChildren(text);
  // Unlike the newer clipboard interface, this works without HTTPS too.
  if (document.execCommand("copy")) say("copied");
}

/** @param {Event} event */
function selectAll({ target }) {
  if (!(target instanceof HTMLInputElement) || !target.matches("[data-select-all]")) return;
  for (const box of all("input[form=selection]")) /** @type {HTMLInputElement} */ (box).checked = target.checked;
}

export function startForms() {
  document.addEventListener("submit", submit);
  document.addEventListener("change", selectAll);
  addEventListener("pageshow", () => all("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));
  onClick("[data-restyle]", restyle);
  onClick("[data-copy]", copy);
  one("[data-at-once]")?.click();
}
