// A program that CausalPoT ran, and what it printed.

import { html } from "../dom.js";
import { badge, verbatim } from "../parts.js";

export function programView({ program, output, errors, failure }) {
  const part = (label, text) => [html("p.eyebrow", { "aria-hidden": "true" }, label), verbatim(label, text)];
  return html(
    "div.program",
    failure && html("p", { "data-tone": "bad" }, badge("×", `Failed: ${failure}`)),
    part("Program", program),
    output ? part("Output", output) : html("p.aside", "It printed nothing."),
    errors && part("Errors", errors),
  );
}
