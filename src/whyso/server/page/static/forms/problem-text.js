// A Problem as the text of the editor's fields, and back; and where in that text an error lies.

export const FIELDS = ["graph", "facts", "query", "unobserved", "assume", "variables"];

const WORD = String.raw`\s*("(?:[^"\\\p{Cc}]|\\["\\])*"|[^",:]*[^",:\s])\s*`;
const STATES_LINE = new RegExp(`^${WORD}:${WORD}(?:,${WORD})*$`, "u");
const ONE_WORD = new RegExp(`^${WORD}$`, "u");
const NUMBERED = { Edge: "graph", Fact: "facts", Assumption: "assume" };
const OPENINGS = {
  "The query": "query",
  "The graph": "graph",
  "`unobserved`": "unobserved",
  "The variable": "variables",
};

/** Worded like the server's errors, so that `locate` places both. */
export class Malformed extends Error {}

const oneLine = (text) => String(text).replace(/\p{Cc}/gu, " ");
const quoted = (word) => (/[",:]|^\s|\s$/.test(word) ? JSON.stringify(word) : word);
const wordOf = (name) => quoted(oneLine(name));
const unquoted = (word) => (word.startsWith('"') ? JSON.parse(word) : word);
const filled = (text) => text.split("\n").filter((line) => line.trim());

export function toText({ graph = [], facts = [], query = "", unobserved = [], assume = [], variables = {} }) {
  const states = Object.entries(variables).map(([name, each]) => `${wordOf(name)}: ${each.map(wordOf).join(", ")}`);
  return {
    graph: graph.map(oneLine).join("\n"),
    facts: facts.map(oneLine).join("\n"),
    query: oneLine(query),
    unobserved: unobserved.map(wordOf).join("\n"),
    assume: assume.map(oneLine).join("\n"),
    variables: states.join("\n"),
  };
}

export function toProblem(text) {
  const variables = new Map();
  filled(text.variables).forEach((line, index) => {
    const fail = (why) => new Malformed(`States ${index + 1}: ${why}.`);
    if (!STATES_LINE.test(line)) throw fail("expected a name, a colon and its states, as in dose: low, high");
    const [name, ...states] = [...line.matchAll(new RegExp(WORD, "gu"))].map(([, word]) => unquoted(word));
    if (variables.has(name)) throw fail(`${name} already has its states`);
    variables.set(name, states);
  });
  return {
    variables: Object.fromEntries(variables),
    graph: filled(text.graph),
    unobserved: filled(text.unobserved).map((line) => (ONE_WORD.test(line) ? unquoted(line.trim()) : line.trim())),
    facts: filled(text.facts),
    assume: filled(text.assume),
    query: text.query,
  };
}

/** The field that an error is about, if any, and the offset in that field's text. */
export function locate(message, text) {
  const [, kind, number] = message.match(/^(Edge|Fact|Assumption|States) (\d+)/) ?? [];
  const opening = Object.keys(OPENINGS).find((words) => message.startsWith(words));
  const field = kind ? (NUMBERED[kind] ?? "variables") : OPENINGS[opening];
  if (!field) return {};
  const column = message.match(/^[\w ]+, column (\d+)/)?.[1] ?? 1;
  // Blank lines are not sent, so the server does not count them; and it counts code points.
  const line = [...text[field].matchAll(/[^\n]+/g)].filter(([found]) => found.trim())[(number ?? 1) - 1];
  return { field, offset: line ? line.index + [...line[0]].slice(0, column - 1).join("").length : 0 };
}
