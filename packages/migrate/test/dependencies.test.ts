import { configAddress, formatAddress, parseAddress } from "@iac-interop/core-resources/internal";
import { expect, test } from "vitest";
import { dependenciesOf } from "../src/targets/pulumi/dependencies.ts";

const entry = (text, isWritten = true) => ({ instance: { address: parseAddress(text), dependencies: [] }, isWritten });
const many = (block, length, isWritten = () => true) =>
  Array.from({ length }, (_, i) => entry(`${block}[${i}]`, isWritten(i)));

/** Each block needs the one before it. */
function chained(...blocks) {
  const names = blocks.map(([{ instance }]) => configAddress(instance.address));
  const graph = new Map(
    names.map((name, i) => [name, { resource: { mode: "managed" }, direct: i ? [names[i - 1]] : [] }]),
  );
  return dependenciesOf(blocks.flat(), graph);
}

function reached(links, from) {
  const all = new Set(links.get(from));
  for (const each of all) for (const next of links.get(each)) all.add(next);
  return all;
}

test("small blocks are linked in full, and within one repetition of a module", () => {
  const inModules = (name) => [0, 1].map((i) => entry(`module.m[${i}].t.${name}`));
  const [shared, a, b, top] = [many("t.shared", 2), inModules("a"), inModules("b"), [entry("t.top")]];
  const links = chained(shared, a, b, top);
  const named = (from) => links.get(from).map(({ instance }) => formatAddress(instance.address));
  expect([a[1], b[1], top[0]].map(named)).toEqual([
    ["t.shared[0]", "t.shared[1]"],
    ["module.m[1].t.a"],
    ["module.m[0].t.b", "module.m[1].t.b"],
  ]);
});

test("two large blocks get few links, and keep the order of deletes", () => {
  const [needed, dependents] = [many("t.a", 300), many("t.b", 300, (i) => i < 200)];
  const links = chained(needed, dependents);
  expect([...links.values()].flat().length).toBeLessThan(1000);
  for (const each of dependents) {
    const all = reached(links, each);
    expect([needed.every((other) => all.has(other)), all.has(each)]).toEqual([true, false]);
    // The links of those that are still written get replaced, so one that has left cannot rely on them.
    if (!each.isWritten) expect(dependents.filter((other) => other.isWritten && all.has(other))).toEqual([]);
  }
});
