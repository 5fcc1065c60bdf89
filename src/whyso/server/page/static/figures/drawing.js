// A causal graph as SVG. `a <-> b` is drawn as what it means: a dashed, unnamed cause of both.

import { svg } from "../dom.js";
import { clipped } from "../parts.js";
import { layOut } from "./layers.js";

const LETTERS_IN_A_LINE = 18;
const MOST_LINES = 3;
const LINE_HEIGHT = 17;
const UNNAMED_SIZE = 26;
const CORNER = 13;
const HEAD = 8;
const PORT_GAP = 14;
const SMALLEST_SCALE = 0.75;
const WIDEST_IN_HALF_A_ROW = 400;
const ruler = document.createElement("canvas").getContext("2d");

export function drawing({ names, edges }, { unobserved, asked }, description) {
  ruler.font = `600 14px ${getComputedStyle(document.body).fontFamily}`;
  const named = new Map(names.map((name) => [name, namedNode(name, unobserved.has(name), asked.has(name))]));
  const nodes = [...named.values()];
  const links = edges.flatMap(({ from, to, hidden }) => {
    if (!hidden) return [{ from: named.get(from), to: named.get(to) }];
    const name = `A hidden common cause of ${from} and ${to}`;
    const cause = { name, label: ["?"], hidden, width: UNNAMED_SIZE, height: UNNAMED_SIZE };
    nodes.push(cause);
    return [from, to].map((end) => ({ from: cause, to: named.get(end) }));
  });
  const { width, height } = layOut(nodes, links);
  const frame = { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": description };
  const picture = svg(
    "svg.graph",
    frame,
    links.map((link) => linkView(link, links)),
    nodes.map(nodeView),
  );
  picture.classList.toggle("wide", width > WIDEST_IN_HALF_A_ROW);
  // Any smaller and the names could not be read, so from there on it scrolls.
  picture.style.minWidth = `${width * SMALLEST_SCALE}px`;
  return picture;
}

function namedNode(name, hidden, asked) {
  const label = wrapped(name);
  const width = Math.max(44, ...label.map((line) => ruler.measureText(line).width + 26));
  return { name, label, hidden, asked, width, height: label.length * LINE_HEIGHT + 15 };
}

function wrapped(name) {
  const pieces = name.match(new RegExp(`[^\\s_-]{1,${LETTERS_IN_A_LINE}}[\\s_-]?|[\\s_-]`, "gu"));
  const label = [""];
  for (const piece of pieces) {
    if (label.at(-1) && (label.at(-1) + piece).trimEnd().length > LETTERS_IN_A_LINE) label.push(piece);
    else label[label.length - 1] += piece;
  }
  if (label.length <= MOST_LINES) return label;
  return [...label.slice(0, MOST_LINES - 1), clipped(label.slice(MOST_LINES - 1).join(""), LETTERS_IN_A_LINE)];
}

function nodeView({ name, label, hidden, asked, x, y, width, height }) {
  const line = (text, index) => svg("text", { x, y: y + (index - (label.length - 1) / 2) * LINE_HEIGHT }, text);
  return svg(
    `g.node${hidden ? ".hidden" : ""}${asked ? ".asked-about" : ""}`,
    svg("title", name),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: CORNER }),
    label.map(line),
  );
}

/** Where a link meets a node: as near to where it is going as the node's corners and its other links allow. */
function port(node, link, fellows, towards) {
  const wish = (each) => (towards(each).width ? (towards(each).x + node.x) / 2 : towards(each).x);
  const order = fellows.toSorted((one, other) => towards(one).x - towards(other).x);
  const reach = Math.max(node.width / 2 - CORNER, 4);
  const gap = Math.min(PORT_GAP, (2 * reach) / Math.max(order.length - 1, 1));
  let x = node.x - reach - gap;
  for (const [index, each] of order.slice(0, order.indexOf(link) + 1).entries()) {
    x = Math.max(x + gap, Math.min(wish(each), node.x + reach - (order.length - 1 - index) * gap));
  }
  return x;
}

function linkView(link, links) {
  const { from, to, bends } = link;
  const start = port(
    from,
    link,
    links.filter((other) => other.from === from),
    (other) => other.bends[0] ?? other.to,
  );
  const end = port(
    to,
    link,
    links.filter((other) => other.to === to),
    (other) => other.bends.at(-1) ?? other.from,
  );
  const tip = to.y - to.height / 2 - 1;
  // It moves sideways only between rows.
  let [x, y] = [start, from.y + from.rowHeight / 2];
  let d = `M${x} ${from.y + from.height / 2}V${y}`;
  const curve = (nextX, nextY) => `C${x} ${(y + nextY) / 2} ${nextX} ${(y + nextY) / 2} ${nextX} ${nextY}`;
  for (const bend of bends) {
    d += `${curve(bend.x, bend.y - bend.rowHeight / 2)}v${bend.rowHeight}`;
    [x, y] = [bend.x, bend.y + bend.rowHeight / 2];
  }
  d += `${curve(end, to.y - to.rowHeight / 2 - HEAD - 1)}V${tip - HEAD}`;
  return svg(
    from.hidden ? "g.link.hidden" : "g.link",
    svg("title", `${from.name} → ${to.name}`),
    svg("path.shaft", { d }),
    svg("path.head", { d: `M${end} ${tip}l${-HEAD / 2} ${-HEAD}h${HEAD}z` }),
  );
}
