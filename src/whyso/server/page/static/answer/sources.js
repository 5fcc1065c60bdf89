// Each line of the problem beside the words it came from.

import { html } from "../dom.js";
import { readGraph } from "../notation.js";
import { card, disclosure, lines } from "../parts.js";

export function sourcesView({ trace, problem }) {
  const read = trace.filter(({ step, text, details }) => SOURCED.includes(step) && (text || details.length));
  if (!read.length) return problem && statedView(problem, trace);
  const glossary = trace.find((step) => step.step === "variables");
  const heads = ["The words", "Read as"].map((head) => html("th", { scope: "col" }, head));
  return card(
    "What was read",
    html(
      "table.sources",
      html("thead", html("tr", heads)),
      html("tbody", read.map(readRow), problem && addedRow(problem, read)),
    ),
    glossary && disclosure("The words for each variable", () => html("div", lines(glossary.details))),
  );
}

const SOURCED = ["read", "set_aside", "question"];

function readRow({ step, summary, text, details }) {
  const words = text ? html("q", text) : html("span.aside", summary);
  // A bare name or state says nothing until the summary says what was read of it.
  const bare = step === "set_aside" || (text && !details.some((line) => /[( ]/.test(line)));
  return html("tr", html("td", words), html("td", bare && html("p.aside", summary), lines(details)));
}

function addedRow(problem, read) {
  const stated = read.flatMap((step) => step.details);
  const edges = new Set(readGraph(stated).edges.map((edge) => edge.text));
  const added = [
    ...readGraph(problem.graph)
      .edges.map((edge) => edge.text)
      .filter((text) => !edges.has(text)),
    ...problem.assume.filter((line) => !stated.includes(line)),
  ];
  return (
    added.length > 0 && html("tr.added", html("td", "Added: no sentence says this outright"), html("td", lines(added)))
  );
}

function statedView({ facts, assume }, trace) {
  const title = trace.some(({ step }) => step === "rows") ? "What the engine was given" : "What was stated";
  return facts.length + assume.length > 0 && card(title, lines([...facts, ...assume]));
}
