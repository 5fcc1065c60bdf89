// Ties the forms, the API, the address bar and the result together.

import { answerView } from "./answer/answer.js";
import * as api from "./api.js";
import { onProblem, showFault, showProblem } from "./forms/editor.js";
import { hasMethods, offerMethods, onQuestion, showQuestion } from "./forms/question.js";
import { offerStoryModels, onStory, showStory } from "./forms/story.js";
import { offerTables, onTable, resendTable, showTable } from "./forms/table.js";
import { showTab } from "./forms/tabs.js";
import { failureView, Progress, welcomeView } from "./notices.js";
import { announce, present, working } from "./result.js";

const POLL_MILLISECONDS = 1000;
const TABS = { ask: "ask", solve: "edit", estimate: "table", explain: "story", rewrite: "story" };
const FAULTS_OF_A_PROBLEM = ["invalid_input", "limit_exceeded"];
// After these the run itself may be fine, so trying again fetches it and does not pay for another.
const FAULTS_OF_FETCHING = [
  "unreachable",
  "unauthorized",
  "too_many_requests",
  "request_timeout",
  "shutting_down",
  "store_unavailable",
  undefined,
];
let current = new AbortController();

/** One thing at a time owns the result. Starting another ends the last, and with it the server's work on it. */
function begin() {
  current.abort();
  working(false);
  current = new AbortController();
  return current.signal;
}

async function loadMethods() {
  if (hasMethods()) return;
  const offered = await api.methods();
  offerMethods(offered);
  offerStoryModels(offered.models);
  offerTables(offered);
}

function remember(id, state = null) {
  history.pushState(state, "", `?run=${encodeURIComponent(id)}`);
}

function wordsOf({ question, premise, ending, counterfactual, treatment, outcome, query }) {
  if (treatment || query) return query ?? `The effect of ${treatment} on ${outcome}`;
  return question ?? (premise && (counterfactual ? `${premise} ${counterfactual} …` : `${premise} … ${ending}`));
}

function showAnswer(answer, { question, focus }) {
  // `solve` lists no assumptions, so those of the answer that was edited travel in the history entry.
  const inherited = history.state?.assumed ?? [];
  showProblem(answer.problem ?? {}, answer.problem ? [...inherited, ...answer.assumptions] : []);
  present(answerView(answer, { question, inherited }), { focus });
}

async function ask(request, kind = "ask") {
  const signal = begin();
  const progress = new Progress(begin);
  const fail = (error) => progress.end(failureView(error, kind === "estimate" ? resendTable : () => ask(request, kind)));
  signal.onabort = () => fail({ code: "cancelled" });
  progress.show({ focus: true });
  try {
    await loadMethods();
    for await (const [name, data] of api.ask(kind, request, signal)) {
      if (signal.aborted) return;
      if (name === "run") remember(data.id);
      if (name === "step") progress.add(data);
      if (name === "answer") showAnswer(data, { question: wordsOf(request) });
    }
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
  signal.onabort = null;
}

async function solve(problem, assumed) {
  const signal = begin();
  working(true);
  announce("Solving.");
  try {
    const answer = await api.solve(problem, signal);
    remember(answer.id, { assumed });
    showAnswer(answer, { focus: true });
  } catch (error) {
    if (signal.aborted) return;
    working(false);
    if (FAULTS_OF_A_PROBLEM.includes(error.code)) showFault(error.message);
    else
      present(
        failureView(error, () => solve(problem, assumed)),
        { focus: true },
      );
  }
}

/** Shows what the address names. */
async function open() {
  const signal = begin();
  const id = new URLSearchParams(location.search).get("run");
  let retry = open;
  if (id) working(true);
  else {
    showProblem({});
    present(welcomeView(), { quiet: true });
  }
  try {
    await loadMethods();
    if (!id) return;
    const { kind, body } = await api.requestOf(id, signal);
    showTab(TABS[kind]);
    if (kind === "ask") showQuestion(body);
    if (TABS[kind] === "story") showStory(kind, body);
    if (kind === "estimate") showTable(body);
    showProblem(kind === "solve" ? body : {});
    if (kind === "estimate") retry = resendTable;
    else if (kind !== "solve") retry = () => ask({ ...body, background: undefined }, kind);
    showAnswer(await finished(id, signal), { question: wordsOf(body), focus: true });
  } catch (error) {
    if (!signal.aborted) present(failureView(error, FAULTS_OF_FETCHING.includes(error.code) ? open : retry));
  }
}

async function finished(id, signal) {
  let answer = await api.answerOf(id, signal);
  if (answer) return answer;
  // The next poll shows what came of the cancelling, whether or not it was in time.
  new Progress(() => api.cancel(id).catch((error) => announce(error.message))).show();
  signal.onabort = () => present(failureView({ message: "The run goes on in the background." }, open));
  try {
    while (!answer) {
      await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
      answer = await api.answerOf(id, signal);
    }
    return answer;
  } finally {
    signal.onabort = null;
  }
}

onQuestion(ask);
onProblem(solve);
onTable(ask);
onStory(ask);
addEventListener("popstate", open);
open();
