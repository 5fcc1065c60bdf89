// The HTTP API. Addresses are relative, so the page also works under a proxy's path prefix.

import { askForKey, storedKey } from "./forms/key.js";

export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const lost = () => new Refusal("unreachable", "The connection to the server failed. Check that it is running.");
const runPath = (id) => `v1/runs/${encodeURIComponent(id)}`;

export const methods = () => json("v1/methods");
export const solve = (problem, signal) => json("v1/solve", { body: problem, signal });
export const columnsOf = (file, signal) => json("v1/columns", { body: formOf({ file }), signal });
export const requestOf = (id, signal) => json(`${runPath(id)}/request`, { signal });
export const cancel = (id) => json(`${runPath(id)}/cancel`, { method: "POST" });

/** The stored answer, or null while the run is queued or running. */
export async function answerOf(id, signal) {
  const response = await send(runPath(id), { signal });
  return response.status === 202 ? null : response.json();
}

/** Yields `[name, data]` for each event, up to and including the answer. `kind` names the route. */
export async function* ask(kind, request, signal) {
  const fields = { ...request, stream: true };
  const response = await send(`v1/${kind}`, { body: kind === "estimate" ? formOf(fields) : fields, signal });
  for await (const [name, data] of events(response)) {
    if (name === "error") throw new Refusal(data.error.code, data.error.message);
    yield [name, data];
    if (name === "answer") return;
  }
  throw lost();
}

/** As JSON, because a form's own fields would split a name at its commas and change its line breaks. */
function formOf({ file, ...fields }) {
  const form = new FormData();
  form.append("json", JSON.stringify(fields));
  form.append("file", file);
  return form;
}

// EventSource can neither POST nor send a key.
async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, name, data] = ["", "", []];
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const complete = (rest + value).split(/\r?\n/);
    rest = complete.pop();
    for (const line of complete) {
      if (line.startsWith("event:")) name = line.slice("event:".length).trim();
      else if (line.startsWith("data:")) data.push(line.slice("data:".length));
      else if (!line && data.length) yield [name, JSON.parse(data.splice(0).join("\n"))];
    }
  }
}

async function json(path, options) {
  return (await send(path, options)).json();
}

async function send(path, { body, signal, method = body ? "POST" : "GET" } = {}) {
  const isJson = body && !(body instanceof FormData);
  for (;;) {
    const key = storedKey();
    const headers = {
      ...(isJson && { "Content-Type": "application/json" }),
      ...(key && { Authorization: `Bearer ${key}` }),
    };
    const response = await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body }).catch(() => {
      throw lost();
    });
    if (response.ok) return response;
    if (response.status === 401 && (await askForKey(key))) continue;
    // A proxy's error is not in whyso's shape.
    const { error } = await response.json().catch(() => ({}));
    throw new Refusal(error?.code, error?.message ?? `The server answered with status ${response.status}.`);
  }
}
