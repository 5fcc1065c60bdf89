// A rewritten ending, word by word against the old one.

import { html } from "../dom.js";
import { card } from "../parts.js";

const TAGS = { kept: "span", removed: "del", added: "ins" };

export function diffView({ summary, changes }) {
  const runs = changes.map(({ change, text }, index) => [index > 0 && " ", html(TAGS[change], text)]);
  return card("What changed", html("p.story", runs), html("p.hint", summary));
}
