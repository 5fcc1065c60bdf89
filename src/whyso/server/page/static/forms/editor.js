// The form for a Problem in the notation.

import { byId, fill, html } from "../dom.js";
import { lines } from "../parts.js";
import { FIELDS, locate, Malformed, toProblem, toText } from "./problem-text.js";
import { onSubmit } from "./submitting.js";
import { showTab } from "./tabs.js";

const form = byId("edit-form");
const texts = () => Object.fromEntries(FIELDS.map((field) => [field, byId(field).value]));
let loaded = { problem: {}, assumed: [] };

/** `solve` gets the problem, and the assumptions that were built into it before it was edited. */
export function onProblem(solve) {
  onSubmit(form, () => {
    clearFault();
    try {
      solve(toProblem(texts()), loaded.assumed);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      showFault(error.message);
    }
  });
}

export function showProblem(problem, assumed = []) {
  loaded = { problem, assumed };
  clearFault();
  for (const [field, text] of Object.entries(toText(problem))) byId(field).value = text;
  const note = fill(
    byId("built-in"),
    html("p", "This was assumed, and is built into the lines below. Solving takes every line as true."),
    lines(assumed, { notation: false }),
  );
  note.hidden = !assumed.length;
}

export function startEditing() {
  showTab("edit");
  byId("graph").focus();
}

/** Adds `[probability, number]` pairs to the facts, each in place of an earlier try at it, and solves. */
export function supplyFacts(supplied) {
  const facts = byId("facts");
  const isRetried = (line) => supplied.some(([probability]) => line.startsWith(`${probability} = `));
  const kept = facts.value.split("\n").filter((line) => line.trim() && !isRetried(line));
  facts.value = [...kept, ...supplied.map((pair) => pair.join(" = "))].join("\n");
  showTab("edit");
  form.requestSubmit();
}

/** Shows an error under the field that it is about, and puts the cursor where its caret points. */
export function showFault(message) {
  clearFault();
  showTab("edit");
  const { field, offset } = locate(message, texts());
  const [sentence, ...excerpt] = message.split("\n");
  const caret =
    excerpt.length > 0 && html("pre", { "aria-hidden": "true" }, excerpt.map((line) => line.slice(2)).join("\n"));
  const fault = html("div.fault", { id: "fault", role: "alert" }, html("p", sentence), caret);
  if (field) {
    const input = byId(field);
    input.after(fault);
    input.setAttribute("aria-invalid", "true");
    input.setAttribute("aria-describedby", `fault ${field}-hint`);
    input.setSelectionRange(offset, offset);
    input.focus();
  } else {
    form.prepend(fault);
  }
  fault.scrollIntoView({ block: "nearest" });
  if (caret) caret.scrollLeft = (caret.scrollWidth * excerpt.at(-1).length) / excerpt[0].length - caret.clientWidth / 2;
}

function clearFault() {
  byId("fault")?.remove();
  for (const field of FIELDS) {
    byId(field).removeAttribute("aria-invalid");
    byId(field).setAttribute("aria-describedby", `${field}-hint`);
  }
}

for (const field of FIELDS) {
  const settings = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };
  for (const [name, value] of Object.entries(settings)) byId(field).setAttribute(name, value);
}
byId("clear").addEventListener("click", () => showProblem({}));
form.addEventListener("reset", (event) => {
  event.preventDefault();
  showProblem(loaded.problem, loaded.assumed);
});
