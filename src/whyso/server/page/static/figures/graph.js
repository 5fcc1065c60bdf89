// The card for the causal graph: what of it to draw, a key, and the same in words.

import { html } from "../dom.js";
import { namesIn, readGraph } from "../notation.js";
import { card, counted, disclosure, lines } from "../parts.js";
import { drawing } from "./drawing.js";

const MOST_VARIABLES = 30;
const MOST_EDGES = 60;
const MOST_IN_AN_EXCERPT = 12;
const MOST_EDGES_SPOKEN = 12;

export function graphView(problem) {
  // Variables drawn with no edges would say that there are none.
  if (problem.graph.some((line) => /^\s*unknown\s*\(/.test(line))) return null;
  const { names: linked, edges } = readGraph(problem.graph);
  const whole = { names: [...new Set([...linked, ...Object.keys(problem.variables)])], edges };
  if (!whole.names.length) return null;
  const marks = { unobserved: new Set(problem.unobserved), asked: namesIn(problem.query) };
  const shown =
    whole.names.length <= MOST_VARIABLES && edges.length <= MOST_EDGES ? whole : excerpt(whole, marks.asked);
  const size = `${counted(whole.names.length, "variable")} and ${counted(edges.length, "edge")}`;
  const words = [...edges.map(sentence), ...problem.unobserved.map((name) => `${name} is unobserved.`)];
  const description = words.length && words.length <= MOST_EDGES_SPOKEN ? words.join(" ") : `${size}.`;
  const hidden = shown.edges.some((edge) => edge.hidden) || shown.names.some((name) => marks.unobserved.has(name));
  const part = `Too large to draw whole: ${size}. These are the ${shown.names.length} nearest the query.`;
  return card(
    "Causal graph",
    shown !== whole && html("p.note", part),
    html("div.canvas", { tabindex: 0, role: "group", "aria-label": "Drawing" }, drawing(shown, marks, description)),
    html(
      "p.key",
      shown.names.some((name) => marks.asked.has(name)) && html("span.asked-about", "Bold: in the query"),
      hidden && html("span.hidden", "Dashed: hidden"),
    ),
    words.length > MOST_EDGES_SPOKEN &&
      disclosure("Every edge, in words", () => html("div", lines(words, { notation: false }))),
  );
}

function sentence({ from, to, hidden }) {
  return hidden ? `${from} and ${to} share a hidden cause.` : `${from} affects ${to}.`;
}

/** The query's variables, then their neighbours, and so on outwards, for as long as that can be drawn. */
function excerpt({ names, edges }, asked) {
  const seeds = names.filter((name) => asked.has(name));
  const near = new Set(seeds.length ? seeds : names.slice(0, 1));
  for (const name of near) {
    if (near.size >= MOST_IN_AN_EXCERPT) break;
    for (const { from, to } of edges) if (from === name || to === name) near.add(from).add(to);
  }
  for (let count = MOST_IN_AN_EXCERPT; ; count -= 1) {
    const kept = [...near].slice(0, count);
    const among = edges.filter(({ from, to }) => kept.includes(from) && kept.includes(to));
    if (among.length <= MOST_EDGES / 2) return { names: kept, edges: among };
  }
}
