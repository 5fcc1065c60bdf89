// The value, its bounds and its interval on one scale. Positions are percentages, so text keeps its size at any width.

import { html, svg } from "../dom.js";
import { comparisonIn } from "../notation.js";
import { written, writtenRange } from "../numbers.js";
import { card, clipped } from "../parts.js";

const MOST_TICK_GAPS = 5;
const LONGEST_QUANTITY = 120;
const INSET_PERCENT = 7;

export function numberLineView(answer, inherited) {
  const rows = rowsOf(answer, answer.assumptions.length + inherited.length > 0);
  if (!rows.length) return null;
  const query = answer.problem?.query;
  const { left = query, threshold } = comparisonIn(query ?? "");
  const marks = [threshold, ...rows.flatMap(({ range, point }) => [...range, point])].filter((mark) => mark != null);
  const ticks = ticksOver(marks);
  const share = (value) => (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
  const at = (value) => `${INSET_PERCENT + (100 - 2 * INSET_PERCENT) * share(value)}%`;
  const rule =
    threshold != null && (() => svg("line.threshold", { x1: at(threshold), x2: at(threshold), y1: "15%", y2: "100%" }));
  const rowView = (row) =>
    html(
      `div.range.${row.kind}`,
      html("p", html("span", row.label), " ", html("strong", textOf(row, marks))),
      svg(
        "svg",
        { "aria-hidden": "true" },
        svg("line.track", { x2: "100%", y1: "50%", y2: "50%" }),
        rule && rule(),
        shapesOf(row, at),
      ),
    );
  const tickView = (tick) =>
    svg("g", svg("line", { x1: at(tick), x2: at(tick), y2: 5 }), svg("text", { x: at(tick), y: 19 }, tickText(tick)));
  return card(
    "Number line",
    left && html("p.notation.aside", clipped(left, LONGEST_QUANTITY)),
    html(
      "div.ranges",
      rows.map(rowView),
      svg("svg.axis", { "aria-hidden": "true" }, svg("line", { x2: "100%" }), ticks.map(tickView)),
    ),
    html("p.key", rule && html("span.threshold", `Compared with ${written(threshold, marks)}`)),
  );
}

function rowsOf({ value, bounds, sharp, strict_bounds: strictBounds, interval }, assumed) {
  const rows = [];
  if (bounds) {
    const isPoint = bounds[0] != null && bounds[0] === bounds[1];
    const name = isPoint ? "Value" : sharp ? "Bounds, tight" : "Bounds, not proved tight";
    rows.push({
      kind: assumed ? "assumed" : "stated",
      label: assumed ? `${name}, as assumed` : name,
      range: bounds,
      point: value,
    });
  }
  if (strictBounds) rows.push({ kind: "stated", label: "With nothing assumed", range: strictBounds });
  if (interval) rows.push({ kind: "estimate", label: "Estimate and 95% interval", range: interval, point: value });
  return rows;
}

function textOf({ range, point }, marks) {
  const ends = writtenRange(range, marks);
  return point == null || range.every((end) => end === point) ? ends : `${written(point, marks)} (${ends})`;
}

function shapesOf({ range: [low, high], point }, at) {
  const anchored = (x, shape) => svg("svg", { x, y: "50%" }, shape);
  const dot = (value) => anchored(at(value), svg("circle.point", { r: 7 }));
  if (low != null && low === high) return dot(low);
  const [x1, x2] = [low == null ? "2%" : at(low), high == null ? "98%" : at(high)];
  const cap = (end, x, way) =>
    anchored(
      x,
      end == null ? svg("path.endless", { d: `M0 -8l${9 * way} 8L0 8z` }) : svg("path.end", { d: "M0 -9V9" }),
    );
  return [
    svg("line.span", { x1, x2, y1: "50%", y2: "50%" }),
    cap(low, x1, -1),
    cap(high, x2, 1),
    point != null && dot(point),
  ];
}

/** Round numbers that cover the marks and 0, which gives the scale its sense. */
function ticksOver(marks) {
  let [low, high] = [Math.min(0, ...marks), Math.max(0, ...marks)];
  if (low === high) [low, high] = [-1, 1];
  const least = high / MOST_TICK_GAPS - low / MOST_TICK_GAPS;
  const power = 10 ** Math.floor(Math.log10(least));
  const gap = power * [1, 2, 2.5, 5, 10].find((multiple) => multiple * power >= least * (1 - 1e-9));
  const [first, last] = [Math.floor(low / gap + 1e-9), Math.ceil(high / gap - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * gap);
}

function tickText(tick) {
  const round = Number(tick.toPrecision(3));
  const isExtreme = round !== 0 && (Math.abs(round) < 1e-3 || Math.abs(round) >= 1e5);
  return (isExtreme ? round.toExponential() : String(round)).replace(/^-/, "−");
}
