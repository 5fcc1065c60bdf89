// A horizontal scale. Positions are percentages, so text keeps its size at any width.

import { svg } from "../dom.js";

const MOST_TICK_GAPS = 5;
const INSET_PERCENT = 7;

/** Covers the marks with round numbers. `at` gives a value's position, and `axis` draws the ticks. */
export function scaleOver(marks) {
  const ticks = ticksOver(marks);
  const share = (value) => (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
  const at = (value) => `${INSET_PERCENT + (100 - 2 * INSET_PERCENT) * share(value)}%`;
  const tickView = (tick) =>
    svg("g", svg("line", { x1: at(tick), x2: at(tick), y2: 5 }), svg("text", { x: at(tick), y: 19 }, tickText(tick)));
  return { at, axis: svg("svg.axis", { "aria-hidden": "true" }, svg("line", { x2: "100%" }), ticks.map(tickView)) };
}

function ticksOver(marks) {
  let [low, high] = [Math.min(...marks), Math.max(...marks)];
  if (low === high) [low, high] = [low - 1, high + 1];
  const least = high / MOST_TICK_GAPS - low / MOST_TICK_GAPS;
  const power = 10 ** Math.floor(Math.log10(least));
  const gap = power * [1, 2, 2.5, 5, 10].find((multiple) => multiple * power >= least * (1 - 1e-9));
  const [first, last] = [Math.floor(low / gap + 1e-9), Math.ceil(high / gap - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * gap);
}

function tickText(tick) {
  const round = Number(tick.toPrecision(6));
  const isExtreme = round !== 0 && (Math.abs(round) < 1e-3 || Math.abs(round) >= 1e5);
  return (isExtreme ? round.toExponential() : String(round)).replace(/^-/, "−");
}
