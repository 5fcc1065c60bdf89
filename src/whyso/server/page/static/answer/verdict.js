// The first card: the result, how far to trust it, and what it assumes or lacks.

import { html } from "../dom.js";
import { unadjustedIn } from "../figures/number-line.js";
import { startEditing, supplyFacts } from "../forms/editor.js";
import { isProbability } from "../notation.js";
import { written, writtenRange } from "../numbers.js";
import { badge, clipped, counted, lines } from "../parts.js";
import { announce } from "../result.js";
import { isDisputed, standingsOf } from "./standing.js";

const WITHOUT_A_RESULT = { undetermined: "Not settled", inconsistent: "The facts clash", unreadable: "Not understood" };
const STORIES = { explain: "What may have happened", rewrite: "How it might have ended" };
const LONGEST_QUESTION = 240;
const MOST_SETS_IN_A_HEADLINE = 3;

const isStory = ({ method, text }) => method in STORIES && Boolean(text);
const warningsOf = ({ trace }) => trace.filter(({ step }) => step === "warning").map(({ summary }) => summary);

export function verdictView(answer, { question, inherited }) {
  const standings = standingsOf(answer, inherited);
  const [result, proviso] = [resultOf(answer), provisoOf(answer, inherited)];
  const spoken = `${[result, proviso].filter(Boolean).join(", ")}. ${standings.map(({ label }) => label).join(", ")}.`;
  const standing = ({ tone, sign, label, meaning }) =>
    html("li", { "data-tone": tone }, badge(sign, label), " ", meaning);
  return html(
    "section.card.verdict",
    { "data-tone": standings[0].tone, "aria-label": "Verdict" },
    askedView(answer, question),
    html("h2", { "data-spoken": spoken }, result, proviso && html("span.proviso", `, ${proviso}`)),
    besideView(answer),
    html("ul.standings", standings.map(standing)),
    noteView("Warnings", warningsOf(answer), "div.note.warnings"),
    noteView("What was assumed", answer.assumptions),
    noteView("Assumed before your edits, and still built in unless you changed it", inherited),
    isStory(answer) && html("p.story", answer.text),
    html("p.explanation", explanationOf(answer)),
    answer.text && !answer.explanation.includes(answer.text) && html("p.explanation", answer.text),
    missingView(answer),
    toolsView(answer),
  );
}

function askedView({ trace, problem }, question) {
  const words = trace.findLast((step) => step.step === "question")?.text ?? question?.trim();
  if (!words) return problem && html("p.asked.notation", clipped(problem.query, LONGEST_QUESTION));
  // A story's question is at its end.
  return html("p.asked", words.length > LONGEST_QUESTION ? words.slice(-LONGEST_QUESTION).replace(/^\S*/, "…") : words);
}

function besideView({ answer, value, interval, trace }) {
  const [plain, rows] = [unadjustedIn(trace), trace.find((step) => step.step === "rows")];
  if (!interval || !rows) return null;
  const figures = [
    answer && value != null && ["Estimate", written(value)], // The headline says only yes or no.
    ["95% interval", writtenRange(interval)],
    plain != null && ["Unadjusted", written(plain)],
    ["Rows used", `${rows.used.toLocaleString("en")} of ${rows.rows.toLocaleString("en")}`],
  ];
  return html("dl.beside", figures.filter(Boolean).map(([name, text]) => html("div", html("dt", name), html("dd", text))));
}

function resultOf({ method, status, answer, value, sets, text }) {
  if (isStory({ method, text })) return STORIES[method];
  const result = answer ?? (value == null ? null : written(value));
  if (status === "unverified") {
    return result ? `The model says ${result}` : text ? "The model's account" : "No verdict from the model";
  }
  if (status in WITHOUT_A_RESULT) return WITHOUT_A_RESULT[status];
  if (result) return result[0].toUpperCase() + result.slice(1);
  if (!sets) return "Answered";
  if (sets.length > MOST_SETS_IN_A_HEADLINE) return counted(sets.length, "set");
  return (
    sets.map((names) => (names.length ? `{${names.join(", ")}}` : "The empty set")).join(" or ") || "There is none"
  );
}

function provisoOf(answer, inherited) {
  const { status, assumptions, fragile, method } = answer;
  if (isDisputed(answer)) return "but the exact calculation disagrees";
  if (status === "unverified" || status in WITHOUT_A_RESULT) return "";
  const count = assumptions.length + inherited.length;
  const conditions = [
    count > 0 && (count > 1 ? "the assumptions hold" : "the assumption holds"),
    fragile && "the numbers are exact",
    method === "formalize" && "the reading is right",
  ].filter(Boolean);
  const provisos = [status === "estimated" && "by estimate", conditions.length > 0 && `if ${conditions.join(" and ")}`];
  return provisos.filter(Boolean).join(", ");
}

function explanationOf(answer) {
  const { explanation, assumptions, problem } = answer;
  // The story's text, the assumptions and the warnings stand just above.
  if (isStory(answer)) return explanation.split(`"${answer.text}" `).at(-1);
  const opening = `Assumed: ${assumptions.join(" ")} `;
  const rest = explanation.startsWith(opening) ? explanation.slice(opening.length) : explanation;
  const text = warningsOf(answer).reduce((left, warning) => left.replace(` ${warning}`, ""), rest);
  return problem ? text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", part) : part)) : text;
}

function noteView(title, sentences, selector = "div.note") {
  return sentences.length > 0 && html(selector, html("h3.eyebrow", title), lines(sentences, { notation: false }));
}

function missingView({ missing, problem }) {
  if (!missing.length) return null;
  const wanted = missing.filter((line) => problem && isProbability(line));
  return html(
    "div.note.missing",
    html("h3.eyebrow", "What is missing"),
    lines(
      missing.filter((line) => !wanted.includes(line)),
      { notation: false },
    ),
    wanted.length > 0 && supplyForm(wanted),
  );
}

function supplyForm(wanted) {
  const inputs = wanted.map(() => html("input", { placeholder: "e.g. 25%", autocomplete: "off" }));
  const submit = (event) => {
    event.preventDefault();
    const supplied = wanted.map((line, index) => [line, inputs[index].value.trim()]).filter(([, number]) => number);
    if (supplied.length) supplyFacts(supplied);
    else inputs[0].focus();
  };
  return html(
    "form.supply",
    { submit },
    wanted.map((line, index) => html("label", html("span.notation", `${line} =`), inputs[index])),
    html("button.primary", "Add and solve"),
  );
}

function toolsView({ id, method, usage, problem, status }) {
  const link = html("a", { href: `?run=${encodeURIComponent(id)}` }, "Link to this run");
  const copy = async ({ target }) => {
    target.textContent = await navigator.clipboard.writeText(link.href).then(
      () => "Copied",
      () => "Not copied",
    );
    announce(target.textContent);
  };
  const tokens = usage.input_tokens + usage.output_tokens;
  const cost = usage.model_calls ? [counted(usage.model_calls, "model call"), counted(tokens, "token")] : [];
  const edit = problem ? "Edit the problem" : status === "unreadable" && !(method in STORIES) && "Write it in the notation";
  return html(
    "p.tools",
    edit && html("button", { type: "button", click: startEditing }, edit),
    // There is no clipboard over plain HTTP, except on loopback.
    isSecureContext && html("button", { type: "button", click: copy }, "Copy link"),
    link,
    html("span.cost", [method, ...cost, `${Math.max(usage.seconds, 0.01).toFixed(2)} s`].join(" · ")),
  );
}
