// The form for a question about the user's own table.

import * as api from "../api.js";
import { byId, fill, html } from "../dom.js";
import { counted } from "../parts.js";
import { choose } from "./question.js";
import { onSubmit } from "./submitting.js";

const METHODS = ["auto", "builtin", "formalize", "causal-pot"];
// The fields that each design has, besides the file.
const OPTIONS = ["effect", "treated", "control", "event", "categorical", "outcome_range"];
const OF_COLUMNS = ["treatment", "outcome", ...OPTIONS];
const DESIGNS = {
  "": ["treatment", "outcome"],
  adjust: [...OF_COLUMNS, "adjust"],
  randomized: OF_COLUMNS,
  instrument: [...OF_COLUMNS, "instrument", "adjust"],
  graph: [...OF_COLUMNS, "graph", "query"],
  question: ["question", "method", "model", "strict"],
};
const HINTS = {
  "": "The rows alone cannot tell cause from correlation.",
  adjust: "Tick every common cause of the two, and nothing that the treatment may affect.",
  randomized: "Chance alone decided who was treated.",
  instrument: "It moves the treatment, and reaches the outcome in no other way.",
  graph: "whyso works out from the graph what to adjust for.",
  question: "Name the design, and ask. Any model sees the columns' names and summaries, not the rows.",
};
const ROLES = ["treatment", "outcome", "instrument"];
const TICKED = ["adjust", "categorical"];

const control = (name) => byId(`table-${name}`);
const [form, file, design] = ["form", "file", "design"].map(control);
let [columns, uploadBytes, reading] = [[], Infinity, new AbortController()];

export function onTable(ask) {
  onSubmit(form, () => {
    if (design.value === "adjust" && !ticked("adjust").length) return fault("Tick the columns to adjust for.", "design");
    fault("", "design");
    const given = DESIGNS[design.value].filter((name) => !control(name).disabled).map((name) => [name, valueOf(name)]);
    const request = Object.fromEntries(given.filter(([, value]) => value === true || value.length));
    ask({ ...request, ...(design.value === "randomized" && { randomized: true }), file: file.files[0] }, "estimate");
  });
}

/** Takes the body of `GET /v1/methods`. */
export function offerTables({ methods, models, upload_bytes: most }) {
  const usable = methods.filter(({ name, available }) => available && METHODS.includes(name));
  fill(control("method"), usable.map(({ name }) => option(name)));
  fill(control("model"), models.map(option));
  uploadBytes = most;
  file.disabled = most == null;
  control("needs").hidden = most != null;
  showDesign();
}

/** Puts back the request of a stored run. Its table was not kept, so only the columns that it names are known. */
export function showTable(request) {
  if (file.files[0]?.name !== request.file) {
    reading.abort();
    file.value = "";
    fault("", "file");
    control("about").textContent = `The server kept none of ${request.file}. To estimate again, choose the file.`;
    offerColumns([...new Set([...ROLES, ...TICKED].flatMap((name) => request[name] ?? []))]);
  }
  const stated = (name) => request[name] === true || request[name]?.length > 0;
  design.value = ["question", "graph", "instrument", "randomized", "adjust"].find(stated) ?? (request.query ? "graph" : "");
  for (const name of [...OF_COLUMNS, "instrument", "adjust", "graph", "query", "question"]) {
    if (TICKED.includes(name)) tick(name, request[name] ?? []);
    else control(name).value = [request[name] ?? ""].flat().join(name === "graph" ? "\n" : ", ");
  }
  choose(control("method"), request.method);
  choose(control("model"), request.model);
  control("strict").checked = request.strict ?? false;
  showDesign();
}

/** Sends the form again, or shows what it lacks. */
export const resendTable = () => form.requestSubmit();

const option = (name) => html("option", { value: name }, name);
const boxes = (name) => [...control(name).querySelectorAll("input")];
const ticked = (name) => boxes(name).filter((box) => box.checked && !box.disabled).map((box) => box.value);

function tick(name, chosen) {
  for (const box of boxes(name)) box.checked = chosen.includes(box.value);
}

function valueOf(name) {
  if (TICKED.includes(name)) return ticked(name);
  return name === "strict" ? control(name).checked : control(name).value;
}

function fault(message, under) {
  control(`${under}-fault`).textContent = message;
}

/** What was chosen stays chosen, where the new table has it too. */
function offerColumns(names) {
  columns = names;
  for (const role of ROLES) {
    const before = control(role).value;
    fill(control(role), html("option", { value: "" }, "Choose a column"), names.map(option));
    choose(control(role), before);
  }
  for (const list of TICKED) {
    const before = ticked(list);
    const box = (name) => html("label.check", html("input", { type: "checkbox", value: name }), name);
    fill(control(list).querySelector(".columns"), names.map(box));
    tick(list, before);
  }
  showDesign();
}

function showDesign() {
  const shown = DESIGNS[design.value];
  for (const name of new Set(Object.values(DESIGNS).flat())) {
    const absent = !shown.includes(name) || (name === "model" && control(name).length < 2);
    // Disabled too, or an empty field that nobody can see would keep the form from being sent.
    control(name).closest(".field").hidden = control(name).disabled = absent;
  }
  const hasQuery = shown.includes("query") && control("query").value.trim();
  control("treatment").required = control("outcome").required = !hasQuery;
  const taken = ROLES.filter((role) => shown.includes(role)).map((role) => control(role).value);
  for (const box of TICKED.flatMap(boxes)) box.parentElement.hidden = box.disabled = taken.includes(box.value);
  control("more").hidden = !shown.includes("effect");
  // An option that changes the answer should not be out of sight.
  if ([...OPTIONS, "query"].some((name) => valueOf(name).length)) control("more").open = true;
  control("choices").hidden = control("choices").disabled = !columns.length && !control("question").value;
  control("design-hint").textContent = HINTS[design.value];
}

async function readColumns() {
  reading.abort();
  const { signal } = (reading = new AbortController());
  const [chosen] = file.files;
  fault("", "file");
  control("about").textContent = chosen ? "Reading the columns…" : "";
  if (!chosen) return;
  try {
    if (chosen.size > uploadBytes) {
      throw new Error(`${chosen.name} is larger than this server's limit of ${counted(uploadBytes, "byte")}.`);
    }
    const { columns: names, rows, notes } = await api.columnsOf(chosen, signal);
    offerColumns(names);
    control("about").textContent = [`${counted(rows, "row")} and ${counted(names.length, "column")}.`, ...notes].join(" ");
  } catch (error) {
    if (signal.aborted) return;
    // Emptied, so that it cannot be sent, and so that choosing the mended file is a change.
    file.value = control("about").textContent = "";
    fault(error.message, "file");
  }
}

file.addEventListener("change", readColumns);
form.addEventListener("input", showDesign);
offerColumns([]);
