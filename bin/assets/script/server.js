// Asking the server, and saying so for as long as that fails.

import { all } from "./dom.js";

const TIME_LIMIT_MS = 30_000;
/** A time-out or a proxy's rate limit is no verdict on what was sent. */
const TRY_AGAIN = new Set([408, 429]);

/** @param {"" | "unreachable" | "signed-out"} trouble */
function report(trouble) {
  for (const banner of all("[data-trouble]")) {
    banner.hidden = banner.dataset.trouble !== trouble;
    const back = new URLSearchParams({ back: location.pathname + location.search });
    banner.querySelector("a")?.setAttribute("href", `/sign-in?${back}`);
  }
}

/**
 * The answer, or null if the server cannot give one now.
 * @param {string} url
 * @param {Record<string, string>} [fields] With these, it is a POST.
 * @param {boolean} [keepalive] Whether the request outlives the page.
 */
export async function ask(url, fields, keepalive = false) {
  const body = fields && new URLSearchParams({ csrf: document.body.dataset.csrf ?? "", ...fields });
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    const response = await fetch(url, { method: body ? "POST" : "GET", body, keepalive, signal });
    const text = await response.text();
    // A refused token belongs to an earlier session.
    const isSignedOut = new URL(response.url).pathname === "/sign-in" || response.status === 403;
    const isDown = response.status >= 500 || TRY_AGAIN.has(response.status);
    report(isSignedOut ? "signed-out" : isDown ? "unreachable" : "");
    return isSignedOut || isDown ? null : { ok: response.ok, text };
  } catch {
    report("unreachable");
    return null;
  }
}

/** @param {string} html */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/**
 * A page of ours, or a part of one.
 * @param {string} url
 */
export async function load(url) {
  const answer = await ask(url);
  return answer?.ok ? parse(answer.text) : null;
}
