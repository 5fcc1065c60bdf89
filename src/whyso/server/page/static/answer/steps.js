// One step of a trace. A step or a field that is not known here is still shown.

import { html } from "../dom.js";
import { disclosure, lines, verbatim } from "../parts.js";
import { programView } from "./program.js";
import { candidatesView } from "./tree.js";

const IN_NOTATION = [
  "read",
  "question",
  "variables",
  "estimand",
  "arithmetic",
  "cases",
  "example",
  "clash",
  "rounding",
  "graph",
  "balance",
  "overlap",
];
const ALWAYS_SHOWN = ["step", "summary", "details", "text", "prompt", "reply", "changes"];
// These say all that `details` does, and in full.
const OWN_VIEWS = new Map([
  ["keep", { view: candidatesView, fields: ["candidates", "scores", "kept"] }],
  ["run", { view: programView, fields: ["program", "output", "errors", "failure", "seconds"] }],
]);

export function stepView(step) {
  const own = OWN_VIEWS.get(step.step);
  const shown = [...ALWAYS_SHOWN, ...(own?.fields ?? [])];
  const others = Object.entries(step).filter(([name, value]) => !shown.includes(name) && value != null);
  const folded = (label, text, open) =>
    text != null && disclosure(label, () => verbatim(label, String(text)), { open });
  return html(
    "li",
    html("p", html("span.kind", step.step.replaceAll("_", " ")), " ", step.summary),
    step.text && html("p", html("q", step.text)),
    own ? own.view(step) : lines(step.details ?? [], { notation: IN_NOTATION.includes(step.step) }),
    folded("Prompt", step.prompt),
    folded("Reply", step.reply, step.step === "ask"),
    others.length > 0 && folded("Other fields", JSON.stringify(Object.fromEntries(others), null, 2)),
  );
}
