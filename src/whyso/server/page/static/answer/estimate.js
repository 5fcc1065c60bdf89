// What an estimate from a table rests on: its rows, its plots, its checks and its script.

import { html } from "../dom.js";
import { balanceView } from "../figures/balance.js";
import { overlapView } from "../figures/overlap.js";
import { badge, card, disclosure, lines, verbatim } from "../parts.js";

const DATA = new Map([
  ["rows", "Rows"],
  ["coding", "Coding"],
  ["identify", "Design"],
  ["estimate", "Estimator"],
]);

export function estimateViews(trace) {
  const ofKind = (...kinds) => trace.filter((step) => kinds.includes(step.step));
  if (!ofKind("rows").length) return [];
  const plotted = (kind, view) => ofKind(kind).map(untitled).map(view);
  const plots = [...plotted("balance", balanceView), ...plotted("overlap", overlapView)];
  const [data, checks] = [ofKind(...DATA.keys()), ofKind("refute", "sensitivity")];
  return [
    plots.length > 0 && html("div.figures.plots", plots),
    checks.length > 0 && card("Checks", html("dl.calculation", checks.map(checkView))),
    card("Rows and design", html("dl.calculation", data.map((step) => rowView(DATA.get(step.step), step)))),
    ...ofKind("script").map(scriptView),
  ];
}

/** The card's title already says "Balance" or "Overlap". */
function untitled(step) {
  return { ...step, summary: step.summary.replace(/^(?:Balance|Overlap): /, "") };
}

function rowView(name, { summary, details }) {
  return [html("dt", name), html("dd", html("p", summary), lines(details, { notation: false }))];
}

function checkView(step) {
  if (step.step === "sensitivity") return rowView("Sensitivity", step);
  const [tone, sign, label] = step.passed ? ["open", "✓", "Passed"] : ["bad", "×", "Failed"];
  return rowView(html("span", { "data-tone": tone }, badge(sign, label)), step);
}

function scriptView({ summary, program }) {
  const title = html("h3", "Script ", html("span.aside", summary));
  return html("section.card.program", { "aria-label": "Script" }, disclosure(title, () => verbatim("The script", program)));
}
