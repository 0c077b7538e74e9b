// Holds what Pulumi did to a graph against what OpenTofu did, by the four rules of docs/day-two.md.
import { needsOf } from "./graphs.ts";

/** Without the parts that the cloud draws at random. */
const steady = (data) => JSON.stringify(data).replace(/~[a-z\d]*~/gi, "~");

function without(items, others) {
  const left = [...others];
  return items.filter((item) => !left.includes(item) || !left.splice(left.indexOf(item), 1));
}

/** One side's part in a graph. `before` are its objects before the change. */
export function sideOf(graph, { before, after, events, commands }) {
  const isOwn = (name) => name.startsWith(`${graph.name}-`);
  const own = events.filter(({ name }) => isOwn(name));
  const old = new Set(before.map(({ serial }) => serial));
  const remaining = new Set(after.map(({ serial }) => serial));
  const named = (op) => own.filter((event) => event.op === op).map(({ name }) => name);
  const fields = ({ name, parent, link, note }) => steady({ name, parent, link, note });
  return {
    events: own,
    lost: before.filter(({ name, serial }) => isOwn(name) && !remaining.has(serial)).map(({ name }) => name),
    updated: own.filter(({ op, serial }) => op === "update" && old.has(serial)).map(({ name }) => name),
    objects: after.filter(({ name }) => isOwn(name)).map(fields),
    commands: commands.filter((line) => isOwn(line.split(" ")[1])),
    clashes: named("clash"),
    inUse: named("in-use"),
  };
}

/** Each pair of events along a dependency that OpenTofu put in one order, and Pulumi in the other. */
function misordered(edges, ours, theirs) {
  const place = (events, { op, name }) => events.findIndex((other) => other.op === op && other.name === name);
  const isWrite = ({ op }) => op === "create" || op === "update";
  return theirs.flatMap((first, i) =>
    theirs.slice(i + 1).flatMap((second) => {
      const isMade = isWrite(first) && isWrite(second) && edges.has(`${second.block} ${first.block}`);
      const isDeleted = first.op === "delete" && second.op === "delete" && edges.has(`${first.block} ${second.block}`);
      const [a, b] = [place(ours, first), place(ours, second)];
      return (isMade || isDeleted) && b >= 0 && a > b ? [{ first, second }] : [];
    }),
  );
}

/**
 * The differences, as `[kind, subject]`. A kind that starts with "rule" breaks the promise. The others are those that
 * the manual lists. `old` is the graph before the change.
 */
export function differences({ graph, old, tofu, pulumi, hadFault }) {
  const found = [];
  const add = (kind, subjects) => found.push(...subjects.map((subject) => [kind, subject]));
  const blockOf = (blocks, name) => blocks.find((block) => name.startsWith(`${block.name.replace("_", "-")}-`));
  // OpenTofu raced a create against the delete of the same name, so it has no one result.
  if (tofu.clashes.length > 0) return [["OpenTofu itself raced", tofu.clashes[0]]];

  add("rule 1: deleted what OpenTofu kept", without(pulumi.lost, tofu.lost));
  const kept = without(tofu.lost, pulumi.lost);
  // After a failure the two have applied different parts, and plan the rest with different unknowns.
  if (kept.length > 0 && hadFault) return [...found, ["kept after a failure what OpenTofu replaced", kept[0]]];
  add("rule 2: kept what OpenTofu replaced", kept);
  add("rule 2: another object", [...without(tofu.objects, pulumi.objects), ...without(pulumi.objects, tofu.objects)]);
  if (!hadFault)
    add("rule 2: other updates", [...without(tofu.updated, pulumi.updated), ...without(pulumi.updated, tofu.updated)]);

  const runs = ({ commands }) => (hadFault ? [...new Set(commands)] : commands);
  const missed = without(runs(tofu), runs(pulumi));
  add("rule 2: a provisioner did not run", hadFault ? missed.filter((line) => line.startsWith("create")) : missed);
  const isRemoved = (line) => line.startsWith("destroy") && !blockOf(graph.blocks, line.split(" ")[1]);
  add(
    "rule 2: a provisioner ran",
    without(runs(pulumi), runs(tofu)).filter((line) => !hadFault || isRemoved(line)),
  );

  if (hadFault) return found;
  const edgesOf = ({ blocks }) => new Set(blocks.flatMap((block) => needsOf(block).map((to) => `${block.name} ${to}`)));
  const pairs = (of, op) =>
    misordered(edgesOf(of), pulumi.events, tofu.events).filter(
      ({ first }) => (first.op === "delete") === (op === "delete"),
    );
  const text = ({ first, second }) => `${first.op} ${first.name} after ${second.op} ${second.name}`;
  add("rule 4: made before what it needs", pairs(graph, "create").map(text));
  add("a dependent was deleted later than in OpenTofu", pairs(old, "delete").map(text));
  add("deleted while in use", without(pulumi.inUse, tofu.inUse));
  return found;
}

const ACTIONS = {
  create: "create",
  update: "update",
  delete: "delete",
  replace: "replace",
  "delete-replaced": "delete",
};

/** By name, what the steps of a preview or an update come to. */
export function actionsOf(steps) {
  const actions = new Map();
  for (const { op, urn } of steps) {
    const name = urn.split("::").at(-1);
    if (ACTIONS[op] && urn.includes("ledger:index") && actions.get(name) !== "replace") actions.set(name, ACTIONS[op]);
  }
  return actions;
}
