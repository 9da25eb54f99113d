// Turns the server's UTC into the reader's own time, and lets "just now" age.

import { all, piece } from "./dom.js";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** The page's language, in the reader's own variety of it if the browser names one. */
const [LANGUAGE] = document.documentElement.lang.split("-");
const LOCALE = navigator.languages.find((tag) => tag.split("-")[0] === LANGUAGE) ?? LANGUAGE;

/** @type {(options: Intl.DateTimeFormatOptions) => (date: Date) => string} */
const writer = (options) => new Intl.DateTimeFormat(LOCALE, options).format;
const longDate = writer({ dateStyle: "long" });
const shortDate = writer({ dateStyle: "medium" });
const dayAndMonth = writer({ day: "numeric", month: "short" });
const clock = writer({ timeStyle: "short" });
const weekday = writer({ weekday: "long" });
const moment = writer({ dateStyle: "medium", timeStyle: "short" });
const spans = new Intl.RelativeTimeFormat(LOCALE);

/**
 * By the same steps as the server's.
 * @param {Date} date
 */
function relative(date) {
  const now = new Date();
  const ahead = date.getTime() - now.getTime();
  const apart = Math.abs(ahead);
  /** @type {(size: number, unit: Intl.RelativeTimeFormatUnit) => string} */
  const span = (size, unit) => spans.format(Math.sign(ahead) * Math.round(apart / size), unit);
  if (apart < MINUTE) return piece(ahead > 0 ? "soon" : "just-now").textContent ?? "";
  if (apart < 1.5 * HOUR) return span(MINUTE, "minute");
  if (apart < 1.5 * DAY) return span(HOUR, "hour");
  if (apart < 7 * DAY) return span(DAY, "day");
  return date.getFullYear() === now.getFullYear() ? dayAndMonth(date) : shortDate(date);
}

/** @type {Record<string, (date: Date) => string>} */
const STYLES = {
  relative,
  date: longDate,
  weekday,
  time: clock,
  clock: (date) => (shortDate(date) === shortDate(new Date()) ? clock(date) : moment(date)),
};

export function showTimes() {
  for (const time of all("time[data-style]")) {
    const date = new Date(time.getAttribute("datetime") ?? "");
    if (Number.isNaN(date.getTime())) continue;
    const text = STYLES[time.dataset.style ?? ""](date);
    if (time.textContent !== text) time.textContent = text;
    time.title ||= moment(date);
  }
}

export function startAging() {
  showTimes();
  setInterval(showTimes, MINUTE / 2);
  document.addEventListener("visibilitychange", showTimes);
}
