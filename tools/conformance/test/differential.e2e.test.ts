// Engines: pulumi
// OpenTofu and a migrated program make the same seeded changes, each to a cloud of its own.
// GRAPHS and GRAPH_SEED choose another run, and DIFFERENCES names a file that gets every difference.
import { appendFileSync } from "node:fs";
import { afterAll, test } from "vitest";
import { actionsOf, differences, sideOf } from "./differential/compare.ts";
import { change, newGraph, plantFault, randomFrom } from "./differential/graphs.ts";
import { filesOf } from "./differential/hcl.ts";
import { openWorlds } from "./differential/worlds.ts";

const [GRAPHS, SEED, IN_ONE_RUN] = [Number(process.env.GRAPHS ?? 25), Number(process.env.GRAPH_SEED ?? 1), 25];
const batches = Array.from({ length: Math.ceil(GRAPHS / IN_ONE_RUN) }, (_, batch) => batch);
const tally = {};
afterAll(() => console.log(tally));
const count = (what, times = 1) => (tally[what] = (tally[what] ?? 0) + times);

test.concurrent.for(batches)("batch %i keeps the promise", async (batch, { expect, onTestFinished }) => {
  const random = randomFrom(SEED * 100_003 + batch);
  const graphs = Array.from({ length: IN_ONE_RUN }, (_, i) => newGraph(random, batch * IN_ONE_RUN + i));
  const worlds = await openWorlds(filesOf(graphs), { finish: onTestFinished });
  const clouds = Object.values(worlds.clouds);
  const up = () => worlds.pulumi("up", "--yes", "--skip-preview", "--json");
  /** OpenTofu finds a cycle in a few changes with `create_before_destroy`, and applies nothing. Those are taken back. */
  async function apply(olds, isBroken) {
    await worlds.change(filesOf(graphs, isBroken));
    const result = await worlds.tofu("apply", "-auto-approve");
    const refused = /^Error: Cycle: .*?\bg(\d+)_/m.exec(result.stderr)?.[1];
    const at = Number(refused) % IN_ONE_RUN;
    if (!refused || JSON.stringify(graphs[at]) === JSON.stringify(olds[at])) return result;
    count("changes that OpenTofu refused");
    Object.assign(graphs[at], structuredClone(olds[at]));
    return apply(olds, isBroken);
  }
  const [parted, broken] = [new Set(), []];
  count("graphs", graphs.length);

  // The last change fails halfway, and is applied again once its faults are mended.
  for (const hadFault of [false, false, true]) {
    const [olds, befores] = [structuredClone(graphs), clouds.map((cloud) => cloud.objects())];
    const changes = graphs.map((graph) => change(random, graph));
    let firsts = clouds.map(() => ({ events: [], commands: [] }));
    if (hadFault) {
      const stopped = new Set(graphs.flatMap((graph) => (random.chance(0.3) ? [...plantFault(random, graph)] : [])));
      for (const cloud of clouds) cloud.setBroken(true);
      expect([(await apply(olds, true)).failed, (await up()).failed]).toEqual([true, true]);
      firsts = clouds.map((cloud) => cloud.history());
      const made = firsts[1].events.filter(
        ({ op, block }) => (op === "create" || op === "update") && stopped.has(block),
      );
      broken.push(...made.map(({ op, name }) => `rule 3: ${op} ${name} after a failure`));
      for (const cloud of clouds) cloud.setBroken(false);
    }
    const theirs = await apply(olds, false);
    const preview = hadFault ? undefined : await worlds.pulumi("preview", "--json");
    const ours = await up();
    if (theirs.failed) throw new Error(`OpenTofu failed:\n${theirs.stderr}`);
    if (ours.failed)
      throw new Error(`Pulumi failed:\n${ours.all.match(/.*"severity":"error".*/g)?.join("\n") ?? ours.all}`);

    const done = actionsOf(
      ours.stdout.match(/^\{.*/gm).flatMap((line) => JSON.parse(line).resOutputsEvent?.metadata ?? []),
    );
    const shown = preview ? actionsOf(JSON.parse(preview.stdout).steps) : done;
    const sides = clouds.map((cloud, i) => {
      const { events, commands } = cloud.history();
      const [before, after] = [befores[i], cloud.objects()];
      return {
        before,
        after,
        events: [...firsts[i].events, ...events],
        commands: [...firsts[i].commands, ...commands],
      };
    });
    for (const [i, graph] of graphs.entries()) {
      // Once the clouds differ, so must what follows.
      if (parted.has(graph)) continue;
      const [tofu, pulumi] = sides.map((side) => sideOf(graph, side));
      const found = differences({ graph, old: olds[i], tofu, pulumi, hadFault });
      for (const name of new Set(
        [...shown.keys(), ...done.keys()].filter((each) => each.startsWith(`${graph.name}_`)),
      )) {
        const [a, b] = [shown.get(name), done.get(name)];
        const isLess = (a === "replace" && b !== "delete" && b !== "create") || (a === "update" && b === undefined);
        if (a !== b)
          found.push([isLess ? "the preview showed more" : "rule 2: not as previewed", `${name}: ${a}, then ${b}`]);
      }
      count("changes compared");
      count("objects that OpenTofu replaced or deleted", tofu.lost.length);
      for (const kind of new Set(found.map(([each]) => each))) count(kind);
      if (found.some(([kind]) => /^rule|raced|^kept/.test(kind))) parted.add(graph);
      broken.push(...found.filter(([kind]) => kind.startsWith("rule")).map((each) => each.join(": ")));
      const log = ({ events }) => events.map(({ op, name }) => `${op} ${name}`).join(", ");
      const record = {
        found,
        hadFault,
        changes: changes[i],
        old: olds[i],
        graph,
        tofu: log(tofu),
        pulumi: log(pulumi),
      };
      if (process.env.DIFFERENCES && found.length > 0)
        appendFileSync(process.env.DIFFERENCES, `${JSON.stringify(record)}\n`);
    }
  }
  expect(broken).toEqual([]);
});
