// The list of questions, its filters, and one question's trace. The address after "#" holds what is shown.
// Text from a result only ever goes into text nodes.

const ROWS_ON_A_PAGE = 25;
const MOST_CHOICES = 200;
const MOST_BLOCKS_KEPT = 40;
const PREVIEW = 240;
const LABELS = { status: "Status", step: "First wrong step", split: "Vote", lost: "Program failure" };
const SHOWN_OF_A_STEP = new Set(["step", "summary", "details", "text"]);

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const cells = JSON.parse(byId("explorer").dataset.cells);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

/** A list that packing.py wrote in compressed blocks. */
class Packed {
  #kept = new Map();

  constructor(kind) {
    this.blocks = [...document.querySelectorAll(`script[data-kind="${kind}"]`)];
  }

  async at(place) {
    const block = this.blocks.findLast((own) => Number(own.dataset.first) <= place);
    if (!this.#kept.has(block)) {
      if (this.#kept.size >= MOST_BLOCKS_KEPT) this.#kept.delete(this.#kept.keys().next().value);
      this.#kept.set(block, unpack(block));
    }
    return (await this.#kept.get(block))[place - Number(block.dataset.first)];
  }

  async map(change) {
    const parts = [];
    for (const block of this.blocks) parts.push((await unpack(block)).map(change));
    return parts.flat();
  }
}

function unpack(block) {
  const characters = atob(block.textContent);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = characters.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

const texts = new Packed("texts");
const traces = new Packed("traces");
const textAt = new Map();
const rows = await new Packed("rows").map(([cell, position, id, outcome, expected, given, facets, trace]) => {
  if (!textAt.has(position)) textAt.set(position, textAt.size);
  return { cell, position, id, outcome, expected, given, trace, facets: Object.assign(facets, { cell: `${cell}`, outcome }) };
});

// Filters

function choices() {
  const found = new Map([["cell", new Set(cells.keys())], ["outcome", new Set()]]);
  for (const { facets } of rows) {
    for (const name in facets) {
      if (!found.has(name)) found.set(name, new Set());
      if (name !== "cell" && found.get(name).size <= MOST_CHOICES) found.get(name).add(facets[name]);
    }
  }
  return found;
}

function chooser(name, label, options) {
  const all = options.map(([value, text]) => element("option", { value }, text));
  return element("label", {}, label, element("select", { name, ariaLabel: label }, element("option", { value: "" }, "Any"), ...all));
}

function drawFilters() {
  const form = byId("filters");
  const methods = [...cells.entries()];
  for (const [name, values] of choices()) {
    if (name === "cell") {
      form.append(chooser(name, "Method", methods));
      if (cells.length > 1) form.append(chooser("beaten", "Missed, but right with", methods));
    } else if (values.size <= MOST_CHOICES) {
      const sorted = [...values].sort(new Intl.Collator("en", { numeric: true }).compare);
      const label = name === "outcome" ? "Outcome" : (LABELS[name] ?? name.slice("by:".length));
      form.append(chooser(name, label, sorted.map((value) => [value, value])));
    }
  }
  form.append(
    element("label", {}, "Id or words", element("input", { name: "search", type: "search" })),
    element("button", { type: "button", onclick: () => go(new URLSearchParams()) }, "Clear"),
  );
  form.onchange = () => go(new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
  form.onsubmit = (event) => event.preventDefault();
}

let searched = { words: "", hits: [] };

async function matching(state) {
  const wanted = [...state].filter(([name]) => !["page", "open", "search", "beaten"].includes(name));
  let found = rows.filter((row) => wanted.every(([name, value]) => row.facets[name] === value));
  if (state.has("beaten")) {
    const won = rows.filter((row) => row.facets.cell === state.get("beaten") && row.outcome === "right");
    const positions = new Set(won.map((row) => row.position));
    found = found.filter((row) => positions.has(row.position) && ["wrong", "declined"].includes(row.outcome));
  }
  const words = (state.get("search") ?? "").trim().toLowerCase();
  if (!words) return found;
  const named = found.filter((row) => row.id.toLowerCase() === words);
  if (named.length) return named;
  if (searched.words !== words) {
    byId("tally").textContent = "Searching.";
    searched = { words, hits: await texts.map((text) => text.toLowerCase().includes(words)) };
  }
  const { hits } = searched;
  return found.filter((row) => hits[textAt.get(row.position)] || row.id.toLowerCase().includes(words));
}

// The list

const current = () => new URLSearchParams(location.hash.startsWith("#questions?") ? location.hash.slice(11) : "");

function changed(changes) {
  const state = current();
  for (const [name, value] of Object.entries(changes)) value === null ? state.delete(name) : state.set(name, value);
  return state;
}

function go(state) {
  history.pushState(null, "", `#questions?${state}`);
  show();
}

const outcomeOf = (row) => element("span", { className: `outcome ${row.outcome}` }, row.outcome);
const linkTo = (row, text) => element("a", { href: `#questions?${changed({ open: `${row.cell}-${row.position}` })}` }, text);

async function line(row) {
  const text = await texts.at(textAt.get(row.position));
  // Questions of one benchmark often open alike, and what is asked comes last.
  const preview = text.trim().split(/(?<=[.?!])\s+/).at(-1).slice(0, PREVIEW);
  const parts = [linkTo(row, row.id), cells[row.cell], outcomeOf(row), row.expected, row.given || row.facets.status, preview];
  return element("tr", {}, ...parts.map((part) => element("td", {}, part)));
}

let latest = 0;

async function show() {
  const [turn, state] = [++latest, current()];
  for (const field of byId("filters").querySelectorAll("[name]")) field.value = state.get(field.name) ?? "";
  const found = await matching(state);
  const last = Math.max(Math.ceil(found.length / ROWS_ON_A_PAGE), 1);
  const page = Math.min(Math.max(Number.parseInt(state.get("page")) || 1, 1), last);
  const lines = await Promise.all(found.slice((page - 1) * ROWS_ON_A_PAGE, page * ROWS_ON_A_PAGE).map(line));
  const opened = state.has("open") && rows.find((row) => `${row.cell}-${row.position}` === state.get("open"));
  const detail = opened && (await detailOf(opened));
  if (turn !== latest) return;

  const count = (outcome) => found.reduce((sum, row) => sum + (row.outcome === outcome), 0);
  const counts = ["right", "wrong", "declined", "failed", "unlabelled"].map((outcome) => [outcome, count(outcome)]);
  const parts = counts.filter(([, own]) => own).map(([outcome, own]) => `${number(own)} ${outcome}`);
  byId("tally").textContent = `${number(found.length)} of ${number(rows.length)} results${parts.length ? ": " : ""}${parts.join(", ")}.`;
  byId("list").tBodies[0].replaceChildren(...lines);
  byId("list").hidden = !found.length;
  byId("pages").hidden = last === 1;
  byId("range").textContent = `Page ${number(page)} of ${number(last)}`;
  for (const [id, to] of [["previous", page - 1], ["next", page + 1]]) {
    Object.assign(byId(id), { disabled: to < 1 || to > last, onclick: () => go(changed({ page: to })) });
  }
  if (detail) {
    byId("trace").replaceChildren(...detail.filter(Boolean));
    if (!byId("detail").open) byId("detail").showModal();
    byId("detail").scrollTop = 0;
  } else {
    byId("detail").close();
  }
}

// One question

const block = (value) => element("pre", {}, typeof value === "string" ? value : JSON.stringify(value, null, 2));
const folded = (name, value, open = false) => element("details", { open }, element("summary", {}, name), block(value));
const otherMethod = (row) => element("span", { className: "other" }, linkTo(row, cells[row.cell]), " ", outcomeOf(row));
const heading = (text) => element("h3", {}, text);

function stepOf(step) {
  const extras = Object.entries(step).filter(([name, value]) => !SHOWN_OF_A_STEP.has(name) && value !== "");
  return element(
    "li",
    {},
    element("p", {}, step.summary),
    step.text && element("p", { className: "note" }, `"${step.text}"`),
    step.details?.length > 0 && block(step.details.join("\n")),
    ...extras.map(([name, value]) => folded(name, value, name === "reply" && step.step === "ask")),
  );
}

function truthOf(truth) {
  const legend = Object.entries(truth.variables).map(([symbol, words]) => `${symbol} = ${words[0]}`);
  const value = truth.value === undefined ? "" : `Value: ${truth.value}`;
  return block([legend.join("; "), truth.graph.join(", "), truth.query_type, ...truth.data, value].filter(Boolean).join("\n"));
}

async function detailOf(row) {
  const others = rows.filter((other) => other.position === row.position && other !== row);
  const facts = Object.entries(row.facets)
    .filter(([name]) => name in LABELS || name.startsWith("by:"))
    .map(([name, value]) => `${LABELS[name] ?? name.slice("by:".length)}: ${value}`);
  const opening = [
    element("h2", {}, `Question ${row.id}, ${cells[row.cell]}`),
    element("p", {}, outcomeOf(row), `  Label: ${row.expected || "none"}.  Answer: ${row.given || "none"}.`),
    element("p", { className: "note" }, facts.join(" · ")),
    block(await texts.at(textAt.get(row.position))),
    others.length > 0 && element("p", {}, ...others.map(otherMethod)),
  ];
  if (row.trace === null) {
    return [...opening, element("p", { className: "warning" }, `This trace is in results.jsonl, at position ${row.position}.`)];
  }
  const { result, truth, error } = await traces.at(row.trace);
  const { usage } = result;
  const spent = `Calls: ${number(usage.model_calls)}. Tokens: ${number(usage.input_tokens)} in, ${number(usage.output_tokens)} out.`;
  return [
    ...opening,
    heading("Explanation"),
    element("p", {}, error ?? result.explanation),
    element("p", { className: "note" }, `${spent} Seconds: ${usage.seconds.toFixed(2)}.`),
    ...(truth ? [heading("The benchmark's working"), truthOf(truth)] : []),
    result.trace.length > 0 && heading("Trace"),
    element("ol", {}, ...result.trace.map(stepOf)),
    result.problem && folded("The problem that was solved", result.problem),
  ];
}

function follow() {
  if (!location.hash.startsWith("#questions?")) return show();
  if (!current().has("open")) byId("explorer").scrollIntoView();
  return show();
}

byId("detail").onclose = () => current().has("open") && go(changed({ open: null }));
addEventListener("hashchange", follow);
drawFilters();
await follow();
