// What drawing needs from the notation. The server has already accepted these lines, so nothing here checks them.

const EDGE_TOKEN = /"([^"]+)"|(<->|->|<-|[↔→←])|((?:(?!->)[^\s"<↔→←])+)/gu;
const NAME = /(=\s*)?(?:"([^"]+)"|([\p{L}_][\p{L}\p{N}_]*(?:-[\p{L}\p{N}_]+)*))(\s*\()?/gu;
const CONSTANT = /^\s*(-?)\s*(\d*\.?\d+(?:e[+-]?\d+)?)\s*(?:(%)|\/\s*(\d+))?\s*$/i;

const plain = (line) => line.replace(/[−–]/g, "-").replace(/[“”]/g, '"');

/** The names and the distinct edges in some lines. A `hidden` edge is a hidden common cause of its two ends. */
export function readGraph(graphLines) {
  const names = new Set();
  const edges = new Map();
  for (const line of graphLines) {
    let left, arrow;
    for (const [, quoted, symbol, bare] of plain(line).matchAll(EDGE_TOKEN)) {
      if (symbol) {
        arrow = symbol;
        continue;
      }
      const right = quoted ?? bare;
      names.add(right);
      if (arrow) {
        const hidden = arrow === "<->" || arrow === "↔";
        const [from, to] = hidden ? [left, right].sort() : /^[<←]/.test(arrow) ? [right, left] : [left, right];
        const text = `${spelled(from)} ${hidden ? "<->" : "->"} ${spelled(to)}`;
        edges.set(text, { from, to, hidden, text });
      }
      left = right;
    }
  }
  return { names: [...names], edges: [...edges.values()] };
}

function spelled(name) {
  return /^[\p{L}_][\p{L}\p{N}_]*(?:-[\p{L}\p{N}_]+)*$/u.test(name) ? name : `"${name}"`;
}

/** The names in a query, less those of states and functions. */
export function namesIn(query) {
  const found = [...plain(query).matchAll(NAME)].filter(([, state, , , call]) => !state && !call);
  return new Set(found.map(([, , quoted, bare]) => quoted ?? bare));
}

/** For a query that is one comparison: its left side, and its right side's value if that is a plain number. */
export function comparisonIn(query) {
  let outline = plain(query).replace(/"[^"]*"/g, blank);
  for (let before; before !== outline;) {
    before = outline;
    outline = outline.replace(/\([^()]*\)/g, blank);
  }
  const operators = [...outline.matchAll(/[<>!=]=|[<>=≤≥≠]/g)];
  if (operators.length !== 1 || /\b(and|or|not)\b/i.test(outline)) return {};
  const [{ 0: operator, index }] = operators;
  const [, minus, digits, percent, divisor] = plain(query.slice(index + operator.length)).match(CONSTANT) ?? [];
  const value = ((minus ? -1 : 1) * digits) / (percent ? 100 : (divisor ?? 1));
  return { left: query.slice(0, index).trim(), threshold: Number.isFinite(value) ? value : undefined };
}

const blank = (text) => "#".repeat(text.length);

/** `missing` holds both probabilities that could be supplied and sentences. */
export const isProbability = (text) => /^P\(.*\)$/.test(text);
