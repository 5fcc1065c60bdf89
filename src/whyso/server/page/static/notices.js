// What the result shows when it has no answer: a welcome, work under way, or a failure.

import { STANDINGS } from "./answer/standing.js";
import { stepView } from "./answer/steps.js";
import { html } from "./dom.js";
import { badge, card, verbatim } from "./parts.js";
import { announce, present } from "./result.js";

const FAILURES = new Map([
  ["cancelled", ["Stopped", "This run was stopped before it had an answer."]],
  ["not_found", ["No such run", "It may have been deleted or have expired, or the link may be incomplete."]],
  ["unauthorized", ["An API key is needed", "This server answers only with its key."]],
  ["unreachable", ["No connection"]],
  ["model_failed", ["The model failed"]],
  ["not_set_up", ["Something is not set up"]],
]);

export function welcomeView() {
  const entry = (name) => {
    const { sign, label, meaning, tone } = STANDINGS[name];
    return html("div", { "data-tone": tone }, html("dt", badge(sign, label)), html("dd", meaning));
  };
  return html(
    "section.card.welcome",
    html("h2", "Cause, or only correlation?"),
    html(
      "p",
      "Ask a question or pick an example. You get the answer, the causal graph, ",
      "and each fact beside the words it came from. ",
      "If something was misread or is missing, edit the problem and solve it again.",
    ),
    html("h3.eyebrow", "Every answer says how far to trust it"),
    html("dl", ["solved", "assumed", "undetermined", "estimated", "unverified"].map(entry)),
  );
}

export function failureView({ code, message }, retry) {
  const [title, text = message] = FAILURES.get(code) ?? ["No answer"];
  const action = code === "unauthorized" ? "Enter the key" : "Try again";
  return html(
    "section.card.verdict",
    { "data-tone": code === "cancelled" ? "open" : "bad" },
    html("h2", title),
    text.includes("\n") ? verbatim("The error", text) : html("p.explanation", text),
    code !== "not_found" && html("p.tools", html("button", { type: "button", click: () => retry() }, action)),
  );
}

/** The steps of a run as they arrive. */
export class Progress {
  #steps = html("ol.steps");
  #card = card("Steps so far", this.#steps);
  #stop;

  constructor(stop) {
    this.#stop = stop;
    this.#card.hidden = true;
  }

  show(options) {
    const stop = html("button", { type: "button", click: this.#stop }, "Stop");
    present([html("section.card.progress", html("span.spinner"), html("h2", "Working"), stop), this.#card], options);
  }

  add(step) {
    this.#card.hidden = false;
    this.#steps.append(stepView(step));
    announce(step.summary);
  }

  /** What had arrived stays on show under the notice. */
  end(notice) {
    present([notice, this.#card]);
  }
}
