// Two histograms on one scale, the second hanging under the first.

import { html, svg } from "../dom.js";
import { written } from "../numbers.js";
import { card, counted } from "../parts.js";
import { scaleOver } from "./scale.js";

const HALF_HEIGHT = 70;
// Where a group has a few rows and where it has none must look different.
const LEAST_HEIGHT = 2;

export function overlapView({ summary, label, edges, groups }) {
  if (!groups?.length) return card("Overlap", html("p", summary));
  const { at, axis } = scaleOver(edges);
  const total = ({ counts }) => counts.reduce((sum, count) => sum + count, 0);
  const tallest = Math.max(...groups.map((group) => Math.max(...group.counts) / (total(group) || 1)));
  const barsOf = (group, side) =>
    group.counts.map((count, bin) => {
      const height = count && Math.max(LEAST_HEIGHT, (HALF_HEIGHT * count) / total(group) / tallest);
      const [x, end] = [at(edges[bin]), at(edges[bin + 1])];
      const shape = { x, width: `${parseFloat(end) - parseFloat(x)}%`, y: HALF_HEIGHT - (side ? 0 : height), height };
      const words = `${group.name}: ${counted(count, "row")} from ${written(edges[bin])} to ${written(edges[bin + 1])}`;
      return count > 0 && svg(side ? "rect.lower" : "rect.upper", shape, svg("title", words));
    });
  const keyOf = (group, side) =>
    html(side ? "span.lower" : "span.upper", `${side ? "Below" : "Above"}: ${group.name} (${counted(total(group), "row")})`);
  return card(
    "Overlap",
    html("p", summary),
    html(
      "div.histograms",
      svg(
        "svg",
        { role: "img", "aria-label": `${label}: each group's share of its rows`, height: 2 * HALF_HEIGHT + 6 },
        svg("line.zero", { x2: "100%", y1: HALF_HEIGHT, y2: HALF_HEIGHT }),
        groups.map(barsOf),
      ),
      axis,
    ),
    html("p.aside.axis-label", label),
    html("p.key", groups.map(keyOf)),
  );
}
