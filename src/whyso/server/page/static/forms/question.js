// The form for a question in words.

import { byId, fill, html } from "../dom.js";
import { EXAMPLES } from "./examples.js";
import { onSubmit } from "./submitting.js";

const METHOD_HINTS = new Map([
  ["auto", "The built-in reader first, then a model if need be."],
  ["builtin", "Reads plain English and calculates exactly. No model."],
  ["formalize", "A model reads the text, and the engine calculates."],
  ["io", "A model answers directly. Nothing checks it."],
  ["cot", "A model reasons step by step. Nothing checks it."],
  ["causal-cot", "A model follows six causal steps. Nothing checks it."],
  ["self-consistency", "Several chains of a model's reasoning vote. Nothing checks them."],
  ["causal-tot", "A model proposes and scores candidates at each step. Nothing checks it."],
  ["causal-pot", "A model writes a program, which runs in a sandbox."],
]);

const [form, question, method, model, strict] = ["ask-form", "question", "method", "model", "strict"].map(byId);

export function onQuestion(ask) {
  onSubmit(form, () =>
    ask({
      question: question.value,
      method: method.value || undefined,
      model: model.length > 1 ? model.value : undefined,
      strict: strict.checked,
    }),
  );
}

export const hasMethods = () => method.length > 0;

/** Takes the body of `GET /v1/methods`. */
export function offerMethods({ default: usual, methods, models }) {
  const lack = models.length ? "not set up" : "needs a model";
  const option = ({ name, available }) =>
    html("option", { value: name, disabled: !available }, available ? name : `${name} (${lack})`);
  fill(method, methods.map(option));
  fill(
    model,
    models.map((name) => html("option", { value: name }, name)),
  );
  byId("no-model").hidden = models.length > 0;
  byId("model-field").hidden = models.length < 2;
  choose(method, usual);
  describeMethod();
}

/** Puts back the request of a stored run. */
export function showQuestion(request) {
  question.value = request.question ?? "";
  strict.checked = request.strict ?? false;
  choose(method, request.method);
  choose(model, request.model);
  describeMethod();
}

export function choose(select, value) {
  if ([...select.options].some((option) => option.value === value && !option.disabled)) select.value = value;
}

function describeMethod() {
  byId("method-hint").textContent = METHOD_HINTS.get(method.value) ?? "";
}

function exampleButton(example) {
  const click = () => {
    question.value = example.question;
    form.requestSubmit();
  };
  return html("li", html("button.chip", { type: "button", click }, example.title));
}

method.addEventListener("change", describeMethod);
fill(byId("examples"), EXAMPLES.map(exampleButton));
