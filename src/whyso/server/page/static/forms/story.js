// The form for the two questions about a story.

import { byId, fill, html } from "../dom.js";
import { choose } from "./question.js";
import { onSubmit } from "./submitting.js";

const FORMS = [
  ["code", "a Python program"],
  ["text", "prose that says what causes what"],
  ["text-bare", "prose alone"],
  ["pass", "valid Python, with pass"],
  ["return", "valid Python, with return"],
  ["class", "a Python class"],
  ["print", "events as print calls"],
  ["java", "a Java program"],
  ["c", "a C program"],
  ["no-instruction", "the program with no task"],
  ["anonymous", "functions with no telling names"],
  ["sequential", "no if or elif"],
  ["disrupted", "causes and effects swapped"],
];
const PARTS = { explain: ["premise", "ending"], rewrite: ["premise", "initial", "ending", "counterfactual"] };
const EXAMPLES = [
  ["The missing pie", "explain", { premise: "Mara left a pie on the windowsill.", ending: "She served ice cream instead." }],
  [
    "The early train",
    "rewrite",
    {
      premise: "Omar had a train to catch.",
      initial: "He set two alarms.",
      ending: "He reached the station early. He had a coffee on the platform.",
      counterfactual: "He forgot to set an alarm.",
    },
  ],
];

const [form, task, prompt, model, shots] = ["story-form", "task", "prompt", "story-model", "shots"].map(byId);

export function onStory(ask) {
  onSubmit(form, () => {
    const parts = Object.fromEntries(PARTS[task.value].map((name) => [name, byId(name).value]));
    const named = model.length > 1 ? model.value : undefined;
    ask({ ...parts, prompt: prompt.value, shots: Number(shots.checked), model: named }, task.value);
  });
}

export function offerStoryModels(models) {
  fill(
    model,
    models.map((name) => html("option", { value: name }, name)),
  );
  byId("story-needs").hidden = models.length > 0;
  model.parentElement.hidden = models.length < 2;
}

/** Puts back the request of a stored run. */
export function showStory(kind, request) {
  showParts(kind, request);
  choose(prompt, request.prompt ?? "code");
  choose(model, request.model);
  shots.checked = Boolean(request.shots);
}

function showParts(kind, parts) {
  task.value = kind;
  for (const name of PARTS.rewrite) byId(name).value = parts[name] ?? "";
  showTask();
}

function showTask() {
  for (const name of PARTS.rewrite) {
    // Disabled too, or an empty field that nobody can see would keep the form from being sent.
    byId(name).parentElement.hidden = byId(name).disabled = !PARTS[task.value].includes(name);
  }
  byId("tell").textContent = task.value === "explain" ? "Explain" : "Rewrite";
}

function exampleButton([title, kind, parts]) {
  const click = () => {
    showParts(kind, parts);
    form.requestSubmit();
  };
  return html("li", html("button.chip", { type: "button", click }, title));
}

task.addEventListener("change", showTask);
fill(
  prompt,
  FORMS.map(([name, meaning]) => html("option", { value: name }, `${name}: ${meaning}`)),
);
fill(byId("story-examples"), EXAMPLES.map(exampleButton));
showTask();
