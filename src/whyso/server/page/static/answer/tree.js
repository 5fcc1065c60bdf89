// CausalToT's tree: at each step the candidates, their scores, and the one that the next step grows from.

import { html, svg } from "../dom.js";
import { clipped } from "../parts.js";

const LONGEST_AT_FIRST = 220;
const MOST_IN_A_ROW = 4;
const TOP_SCORE = 10;

export function levelView(step, previous) {
  const [, title = step.summary, name] = step.summary.match(/^(Step \d+) \((.*?)\)/) ?? [];
  const isTie = step.scores.filter((score) => score === step.scores[step.kept]).length > 1;
  return html(
    "li",
    html("p", html("strong", title), " ", name, isTie && html("span.aside", " (a tie: the first is kept)")),
    html("div", branchesView(step, previous), candidatesView(step)),
  );
}

export function candidatesView({ candidates = [], scores = [], kept }) {
  const candidate = (text, index) =>
    html(
      index === kept ? "li.candidate.kept" : "li.candidate",
      html("p.rating", scoreView(scores[index]), index === kept && html("strong", "Kept")),
      thoughtView(text),
    );
  return html(candidates.length > MOST_IN_A_ROW ? "ol.candidates.many" : "ol.candidates", candidates.map(candidate));
}

function scoreView(score) {
  if (score == null) return html("span.aside", "Not scored");
  const bar = svg(
    "svg.score",
    { "aria-hidden": "true" },
    svg("rect", { width: `${(100 * score) / TOP_SCORE}%`, height: "100%" }),
  );
  return [html("span", `${score}/${TOP_SCORE}`), bar];
}

function thoughtView(text) {
  const short = clipped(text, LONGEST_AT_FIRST);
  const words = html("p.thought", short);
  const click = ({ target }) => {
    const opening = words.textContent === short;
    words.textContent = opening ? text : short;
    target.textContent = opening ? "Show less" : "Show all";
  };
  return [words, short !== text && html("button.quiet", { type: "button", click }, "Show all")];
}

function branchesView(step, previous) {
  const centre = ({ candidates }, index) =>
    candidates.length > MOST_IN_A_ROW ? 50 : (100 * (index + 0.5)) / candidates.length;
  const from = previous && centre(previous, previous.kept);
  const branch = (_, index) => {
    const to = centre(step, index);
    const d = `M${from} 0C${from} 70 ${to} 30 ${to} 100`;
    return svg(index === step.kept ? "path.kept" : "path", { d });
  };
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
  return previous && svg("svg.branches", frame, step.candidates.map(branch));
}
