// Seeded configurations, and changes to them.

/** mulberry32 */
export function randomFrom(seed) {
  let state = seed >>> 0;
  function next() {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }
  return { chance: (odds) => next() < odds, pick: (items) => items[Math.floor(next() * items.length)] };
}

const ATTRIBUTES = ["id", "serial", "serial", "label", "echo", "revision"];
const FORMS = ["direct", "direct", "direct", "template", "upper", "json", "local", "choice"];

const reference = ({ pick }, earlier) =>
  earlier.length === 0 ? undefined : { to: pick(earlier).name, attribute: pick(ATTRIBUTES), form: pick(FORMS) };

function newBlock(random, graph, earlier) {
  const { chance, pick } = random;
  const maybe = (odds, make) => (chance(odds) && earlier.length > 0 ? make() : undefined);
  const inModule = chance(0.2);
  const watchable = earlier.filter((other) => !other.inModule);
  return {
    name: `${graph.name}_b${graph.made++}`,
    kind: graph.createsFirst ? "unit" : pick(["thing", "thing", "unit"]),
    otherProvider: chance(0.25),
    inModule,
    repeat: pick([undefined, undefined, undefined, "count", "list", "keys"]),
    items: ["a", "b", "c"].slice(0, pick([2, 3])),
    renamed: 0,
    version: 0,
    note: 0,
    parent: maybe(0.65, () => reference(random, earlier)),
    link: maybe(0.35, () => reference(random, earlier)),
    dependsOn: maybe(0.25, () => pick(earlier).name),
    createsFirst: graph.createsFirst && chance(0.5),
    ignores: chance(0.15) ? pick(["[note]", "[parent]", "[name, link]", "all"]) : undefined,
    trigger:
      !inModule && watchable.length > 0 && chance(0.25)
        ? { to: pick(watchable).name, attribute: pick([undefined, undefined, "id", "note", "echo"]) }
        : undefined,
    precondition: maybe(0.1, () => pick(earlier).name),
    postcondition: chance(0.1),
    onCreate: chance(0.15),
    onDestroy: chance(0.15),
  };
}

export function newGraph(random, number) {
  const graph = {
    name: `g${number}`,
    made: 0,
    createsFirst: random.chance(0.2),
    blocks: [],
    protects: random.chance(0.1),
  };
  for (let left = random.pick([3, 4, 5]); left > 0; left--)
    graph.blocks.push(newBlock(random, graph, [...graph.blocks]));
  return graph;
}

/** The names of the blocks that one needs. */
export const needsOf = ({ parent, link, dependsOn, trigger, precondition }) =>
  [parent?.to, link?.to, dependsOn, trigger?.to, precondition].filter(Boolean);

const CHANGES = {
  rename: (_, block) => block.version++,
  note: (_, block) => block.note++,
  grow: (_, block) => block.items.push(`n${block.items.length}${block.version}${block.note}`),
  shrink: (_, block) => block.items.length > 1 && block.items.pop(),
  "take out the second": (_, block) => block.items.length > 2 && block.items.splice(1, 1),
  "rename a key": (_, block) => block.renamed++,
  rewire: (random, block, earlier) => (block.parent = random.chance(0.8) ? reference(random, earlier) : undefined),
  ignore: (_, block) => (block.ignores = block.ignores ? undefined : "[parent]"),
  add: (random, _, __, graph) => graph.blocks.push(newBlock(random, graph, [...graph.blocks])),
  remove(_, block, __, graph) {
    if (graph.blocks.length > 2 && !graph.blocks.some((other) => needsOf(other).includes(block.name)))
      graph.blocks.splice(graph.blocks.indexOf(block), 1);
  },
};

/** Makes a few changes to a graph, and gives their names. */
export function change(random, graph) {
  return Array.from({ length: random.pick([1, 2, 3]) }, () => {
    const kind = random.pick(["rename", "rename", "rename", "note", ...Object.keys(CHANGES)]);
    const block = random.pick(graph.blocks);
    CHANGES[kind](random, block, graph.blocks.slice(0, graph.blocks.indexOf(block)), graph);
    return `${kind} ${block.name}`;
  });
}

/** Plants a fault that shows only while the change is applied. It gives the blocks which that must stop. */
export function plantFault(random, graph) {
  const block = random.pick(graph.blocks);
  const guard = graph.blocks.find(({ name }) => name === block.precondition);
  block.fault = random.pick([
    "provider",
    "provisioner",
    "postcondition",
    ...(guard ? ["precondition", "precondition"] : []),
  ]);
  if (block.fault === "provisioner") block.onCreate = true;
  if (block.fault === "postcondition") block.postcondition = true;
  for (const each of block.fault === "precondition" ? [block, guard] : [block])
    [each.version, each.ignores] = [each.version + 1];
  const stopped = new Set([block.name]);
  for (const other of graph.blocks) if (needsOf(other).some((name) => stopped.has(name))) stopped.add(other.name);
  if (block.fault !== "precondition") stopped.delete(block.name);
  return stopped;
}
