// A whole answer: the verdict, then what it rests on, then every step.

import { html } from "../dom.js";
import { graphView } from "../figures/graph.js";
import { numberLineView } from "../figures/number-line.js";
import { card, counted, disclosure, lines } from "../parts.js";
import { diffView } from "./diff.js";
import { estimateViews } from "./estimate.js";
import { programView } from "./program.js";
import { sourcesView } from "./sources.js";
import { stepView } from "./steps.js";
import { levelView } from "./tree.js";
import { verdictView } from "./verdict.js";

const CALCULATION = new Map([
  ["estimand", "Estimand"],
  ["arithmetic", "Arithmetic"],
  ["cases", "Cases"],
  ["rounding", "Rounding"],
  ["clash", "Clash"],
  ["undefined", "Undefined"],
  ["limit", "Limit"],
  ["graph", "From the graph"],
]);

export function answerView(answer, context) {
  const { trace, problem } = answer;
  const ofKind = (kind) => trace.filter((step) => step.step === kind);
  const figures = [problem && graphView(problem), numberLineView(answer, context.inherited)].filter(Boolean);
  const [levels, programs] = [ofKind("keep"), ofKind("run")];
  const grounds = [
    figures.length > 0 && html("div.figures", figures),
    ...estimateViews(trace),
    sourcesView(answer),
    ofKind("diff").map(diffView)[0],
    problem && calculationView(trace),
    levels.length > 0 &&
      card(
        "Tree of thoughts",
        html(
          "ol.tree",
          levels.map((step, index) => levelView(step, levels[index - 1])),
        ),
      ),
    programs.length > 0 &&
      card(
        "Programs",
        programs.map((step, index) => attemptView(step, index, programs, trace)),
      ),
  ].filter(Boolean);
  const steps = () => html("ol.steps", trace.map(stepView));
  const title = html("h3", "Every step ", html("span.aside", counted(trace.length, "step")));
  return [
    verdictView(answer, context),
    grounds,
    trace.length > 0 &&
      html("section.card", { "aria-label": "Every step" }, disclosure(title, steps, { open: !grounds.length })),
  ];
}

function calculationView(trace) {
  const row = ({ step, summary, details }) => [
    html("dt", CALCULATION.get(step)),
    html("dd", html(step === "arithmetic" ? "p.notation.total" : "p", summary), lines(details)),
  ];
  const rows = trace.filter((step) => CALCULATION.has(step.step)).map(row);
  return rows.length > 0 && card("Calculation", html("dl.calculation", rows));
}

function attemptView(step, index, programs, trace) {
  const next = trace[trace.indexOf(step) + 1];
  return html(
    "div.attempt",
    programs.length > 1 && html("h4", `Program ${index + 1} of ${programs.length}`),
    html("p", step.summary),
    next?.step === "check" && html("p.fault", next.summary),
    programView(step),
  );
}
