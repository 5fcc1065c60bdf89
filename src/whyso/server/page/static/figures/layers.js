// Lays an acyclic graph out in layers, causes above their effects.

const ROW_GAP = 46;
const COLUMN_GAP = 26;
const MARGIN = 6;
const SWEEPS = 8;

/**
 * Sets `x` and `y`, the centre, on each node `{width, height}`, and `bends` on each link `{from, to}`.
 * A link gets a bend of its own in each layer that it crosses, so it never runs behind a node.
 */
export function layOut(nodes, links) {
  rank(nodes, links);
  const layers = [];
  const place = (node) => (layers[node.layer] ??= []).push(Object.assign(node, { above: [], below: [] }));
  nodes.forEach(place);
  for (const link of links) {
    const between = { length: link.to.layer - link.from.layer - 1 };
    link.bends = Array.from(between, (_, index) => ({ layer: link.from.layer + index + 1, width: 0, height: 0 }));
    link.bends.forEach(place);
    [link.from, ...link.bends, link.to].reduce((upper, lower) => {
      upper.below.push(lower);
      lower.above.push(upper);
      return lower;
    });
  }
  for (const layer of layers) spread(layer, () => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep += 1) {
    const [side, order] = sweep % 2 ? ["above", layers] : ["below", layers.toReversed()];
    for (const layer of order) spread(layer, (node) => mean(node[side].map(({ x }) => x)) ?? node.x);
  }
  return framed(layers);
}

const mean = (numbers) => (numbers.length ? numbers.reduce((sum, number) => sum + number) / numbers.length : undefined);

function rank(nodes, links) {
  const depth = (node) =>
    (node.layer ??= Math.max(-1, ...links.filter(({ to }) => to === node).map(({ from }) => depth(from))) + 1);
  nodes.forEach(depth);
  // A variable with no causes sits just above its first effect.
  for (const root of nodes.filter((node) => node.layer === 0)) {
    const effects = links.filter(({ from }) => from === root).map(({ to }) => to.layer);
    if (effects.length) root.layer = Math.min(...effects) - 1;
  }
}

/** Orders a layer by where its nodes want to be, and moves those that would overlap apart by the least amount. */
function spread(layer, wish) {
  const wishes = new Map(layer.map((node) => [node, wish(node)]));
  layer.sort((one, other) => wishes.get(one) - wishes.get(other));
  const offsets = new Map();
  const blocks = [];
  const shift = (block) => mean(block.map((node) => wishes.get(node) - offsets.get(node)));
  let edge = 0;
  for (const node of layer) {
    offsets.set(node, edge + node.width / 2);
    edge += node.width + COLUMN_GAP;
    blocks.push([node]);
    while (blocks.length > 1 && shift(blocks.at(-2)) > shift(blocks.at(-1))) blocks.at(-2).push(...blocks.pop());
  }
  for (const block of blocks) {
    const by = shift(block);
    for (const node of block) node.x = offsets.get(node) + by;
  }
}

function framed(layers) {
  const all = layers.flat();
  const left = Math.min(...all.map(({ x, width }) => x - width / 2)) - MARGIN;
  const right = Math.max(...all.map(({ x, width }) => x + width / 2)) + MARGIN;
  let top = MARGIN;
  for (const layer of layers) {
    const rowHeight = Math.max(...layer.map(({ height }) => height));
    for (const node of layer) Object.assign(node, { x: node.x - left, y: top + rowHeight / 2, rowHeight });
    top += rowHeight + ROW_GAP;
  }
  return { width: right - left, height: top - ROW_GAP + MARGIN };
}
