// The value, its bounds and its interval on one scale.

import { html, svg } from "../dom.js";
import { comparisonIn } from "../notation.js";
import { written, writtenRange } from "../numbers.js";
import { card, clipped } from "../parts.js";
import { scaleOver } from "./scale.js";

const LONGEST_QUANTITY = 120;

export function numberLineView(answer, inherited) {
  const rows = rowsOf(answer, answer.assumptions.length + inherited.length > 0);
  if (!rows.length) return null;
  const query = answer.problem?.query;
  const { left = query, threshold } = comparisonIn(query ?? "");
  const marks = [threshold, ...rows.flatMap(({ range, point }) => [...range, point])].filter((mark) => mark != null);
  const { at, axis } = scaleOver([0, ...marks]); // 0 gives the scale its sense.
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
  return card(
    "Number line",
    left && html("p.notation.aside", clipped(left, LONGEST_QUANTITY)),
    html("div.ranges", rows.map(rowView), axis),
    html("p.key", rule && html("span.threshold", `Compared with ${written(threshold, marks)}`)),
  );
}

export const unadjustedIn = (trace) => trace.findLast((step) => step.step === "estimate")?.unadjusted;

function rowsOf({ value, bounds, sharp, strict_bounds: strictBounds, interval, trace }, assumed) {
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
  const plain = unadjustedIn(trace);
  const kind = plain == null ? "estimate" : "effect";
  const label = value == null ? "95% interval" : "Estimate and 95% interval";
  if (interval) rows.push({ kind, label, range: interval, point: value });
  if (interval && plain != null) rows.push({ kind: "estimate", label: "Unadjusted", range: [plain, plain] });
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
