// The pieces that several views are made of.

import { html } from "./dom.js";

const LINES_AT_FIRST = 24;

export function card(title, ...content) {
  return html("section.card", { "aria-label": title }, html("h3", title), content);
}

/** Closed content is not built until it is opened: a trace may have thousands of lines. */
export function disclosure(label, build, { open = false } = {}) {
  const details = html("details", { open }, html("summary", label));
  if (open) details.append(build());
  else details.addEventListener("toggle", () => details.append(build()), { once: true });
  return details;
}

/** Text with its spacing kept. It may scroll, so the keyboard must be able to reach it. */
export function verbatim(label, text) {
  return html("pre.verbatim", { tabindex: 0, role: "group", "aria-label": label }, text);
}

export function lines(texts, { notation = true } = {}) {
  const item = (text) => html("li", text);
  const list = (some) => html(notation ? "ul.lines.notation" : "ul.lines", some.map(item));
  if (texts.length <= LINES_AT_FIRST) return texts.length > 0 && list(texts);
  const rest = texts.slice(LINES_AT_FIRST);
  return [list(texts.slice(0, LINES_AT_FIRST)), disclosure(counted(rest.length, "more line"), () => list(rest))];
}

export function badge(sign, label) {
  return html("span.badge", html("span.sign", { "aria-hidden": "true" }, sign), label);
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function clipped(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}
