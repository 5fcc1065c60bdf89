// How far an answer can be trusted. Only `solved` with nothing against it has the tone of a proof.

export const STANDINGS = {
  solved: { tone: "proved", sign: "✓", label: "Solved", meaning: "Calculated exactly from what was stated." },
  assumed: { tone: "caution", sign: "!", label: "Assumed", meaning: "Rests on something that was not stated." },
  fragile: {
    tone: "caution",
    sign: "±",
    label: "Fragile",
    meaning: "Rounding in the stated numbers could change this answer.",
  },
  modelRead: {
    tone: "caution",
    sign: "“",
    label: "Read by a model",
    meaning: "The calculation is exact, but a model wrote the problem. Check its reading below.",
  },
  undetermined: {
    tone: "open",
    sign: "?",
    label: "Undetermined",
    meaning: "It could not be settled from the facts given.",
  },
  estimated: {
    tone: "unproved",
    sign: "≈",
    label: "Estimated",
    meaning: "From data or a program's output. Not a proof.",
  },
  unverified: {
    tone: "unproved",
    sign: "“",
    label: "Unverified",
    meaning: "A model's word alone. Nothing has checked it.",
  },
  disputed: { tone: "bad", sign: "≠", label: "Disputed", meaning: "The exact calculation disagrees." },
  inconsistent: { tone: "bad", sign: "×", label: "Inconsistent", meaning: "The facts cannot all be true." },
  unreadable: {
    tone: "bad",
    sign: "×",
    label: "Unreadable",
    meaning: "The text, or a model's reply, was not understood.",
  },
};

/** What is to be said of an answer. The first sets the tone. */
export function standingsOf(answer, inherited) {
  const doubts = [
    answer.assumptions.length + inherited.length > 0 && STANDINGS.assumed,
    answer.fragile && STANDINGS.fragile,
    answer.method === "formalize" && answer.problem && STANDINGS.modelRead,
  ].filter(Boolean);
  if (answer.status === "solved" && doubts.length) return doubts;
  if (answer.status === "solved" && answer.method === "solve") {
    return [{ ...STANDINGS.solved, meaning: "Calculated exactly from the problem as written." }];
  }
  const unknown = { tone: "unproved", sign: "?", label: answer.status, meaning: "" };
  return [...(isDisputed(answer) ? [STANDINGS.disputed] : []), STANDINGS[answer.status] ?? unknown, ...doubts];
}

export const isDisputed = ({ trace }) => trace.some((step) => step.agrees === false);
