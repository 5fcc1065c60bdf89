// How unlike the groups are in each covariate, before and after the adjustment.

import { html, svg } from "../dom.js";
import { written } from "../numbers.js";
import { card, counted, disclosure } from "../parts.js";
import { scaleOver } from "./scale.js";

const IMBALANCE = 0.1;
const ROWS_AT_FIRST = 12;

export function balanceView({ summary, label, covariates }) {
  if (!covariates?.length) return card("Balance", html("p", summary));
  const marks = covariates.flatMap(({ before, after }) => [before, after]).filter((mark) => mark != null);
  const { at, axis } = scaleOver([-IMBALANCE, IMBALANCE, ...marks]);
  const worst = ({ before, after }) => Math.abs(after ?? before ?? 0);
  const ordered = covariates.toSorted((first, second) => worst(second) - worst(first));
  const rule = (kind, value) => svg(`line.${kind}`, { x1: at(value), x2: at(value), y2: "100%" });
  const dot = (kind, value) => value != null && svg(`circle.${kind}`, { cx: at(value), cy: "50%", r: 5 });
  const rowView = (covariate) => {
    const { name, before, after } = covariate;
    const figures = Object.entries({ before, after }).filter(([, value]) => value != null);
    const words = figures.map(([when, value]) => `${written(Number(value.toFixed(3)))} ${when}`).join(", ");
    return html(
      worst(covariate) > IMBALANCE ? "li.imbalanced" : "li",
      html("span", name),
      svg(
        "svg",
        { role: "img", "aria-label": words },
        svg("title", words),
        [rule("threshold", -IMBALANCE), rule("zero", 0), rule("threshold", IMBALANCE)],
        figures.length > 1 && svg("line.moved", { x1: at(before), x2: at(after), y1: "50%", y2: "50%" }),
        [dot("before", before), dot("after", after)],
      ),
    );
  };
  const plot = (some) => html("ul.balance", some.map(rowView), html("li", { "aria-hidden": "true" }, html("span"), axis.cloneNode(true)));
  const rest = ordered.slice(ROWS_AT_FIRST);
  return card(
    "Balance",
    html("p", summary),
    plot(ordered.slice(0, ROWS_AT_FIRST)),
    html("p.aside.axis-label", label),
    rest.length > 0 && disclosure(counted(rest.length, "more covariate"), () => plot(rest)),
    html(
      "p.key",
      html("span.before", "Before"),
      covariates.some(({ after }) => after != null) && html("span.after", "After"),
      html("span.threshold", `Beyond ${IMBALANCE} is imbalance`),
    ),
  );
}
