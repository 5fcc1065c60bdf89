// The part of the page that shows the outcome, and what a screen reader is told of it.

import { byId, fill } from "./dom.js";
import { clipped } from "./parts.js";

const result = byId("result");

export function announce(text) {
  byId("announcer").textContent = text;
}

export function working(busy) {
  result.setAttribute("aria-busy", busy);
}

/** Unless `focus` is set, someone who has gone on to type elsewhere is left there. */
export function present(view, { focus = false, quiet = false } = {}) {
  const followed = focus || result.contains(document.activeElement);
  working(false);
  const heading = fill(result, view).querySelector("h2");
  const title = heading.dataset.spoken ?? heading.textContent;
  document.title = quiet ? "whyso" : `${clipped(title, 80)} · whyso`;
  announce(quiet ? "" : title);
  if (!followed) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  const { top } = result.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) result.scrollIntoView();
}
