// A migration needs every `moved` and `removed` block to be applied, so a program has no use for them. A newer version
// of a dependency can bring new ones, and without those an update would delete what Terraform keeps.
import type { Reference } from "@iac-interop/hcl";
import type { Module, Moved, Removed, Resource } from "@iac-interop/hcl/internal";
import type { ModuleRecord } from "../../library.ts";
import * as js from "../../tree/build.ts";
import type { Expr, Property } from "../../tree/nodes.ts";
import type { ModuleInterface } from "../module/module-interface.ts";
import { refuse, type Scope, type Unit } from "../scope.ts";

const textOf = ({ root, steps }: Reference): string => JSON.stringify([root, ...steps]);

const changesOf = ({ moved, removed }: Module): { text: string; block: Moved | Removed }[] => [
  ...moved.map((block) => ({ block, text: `${textOf(block.from)} ${textOf(block.to)}` })),
  ...removed.flatMap((block) => (block.destroy === false ? { block, text: textOf(block.from) } : [])),
];

/** A dependency's blocks that its stacks have no use for. They are all that it has when it is first compiled. */
export function settledMoves(
  { module, identity, name }: ModuleInterface,
  renewed?: readonly ModuleRecord[],
): string[] | undefined {
  if (!identity.owner) return undefined;
  if (!renewed) return changesOf(module).map(({ text }) => text);
  return [
    ...(renewed.find((each) => each.name.replace(/\d+$/, "") === name.replace(/\d+$/, ""))?.settled ??
      changesOf(module).map(({ text }) => text)),
  ];
}

/** The blocks of the module in scope that are newer than its stacks may be. */
function pendingChanges({ compilation, module }: Unit): (Moved | Removed)[] {
  const signature = compilation.interfaces.get(module);
  const settled = signature && settledMoves(signature, compilation.options.renewed);
  return changesOf(module).flatMap(({ text, block }) => (!settled || settled.includes(text) ? [] : block));
}

const isRename = (block: Moved | Removed): block is Moved =>
  "to" in block && block.from.root !== "module" && block.from.root === block.to.root;

/** Refuses each such block that an alias cannot stand for. */
export function refuseOtherMoves(unit: Unit): void {
  for (const { range } of pendingChanges(unit).filter((block) => !isRename(block))) {
    const summary =
      "This version moves objects between modules or types, or forgets them, and an update would delete those.";
    const advice =
      "Add it under another name with `iac-interop add module`, and give its resources their old names in `aliases`.";
    refuse({ unit }, range, "module-moves", summary, advice);
  }
}

/** The `aliases` of a resource's instance, whose name in Pulumi is `name`. */
export function aliasOption({ unit }: Scope, resource: Resource, name: Expr): Property[] {
  const nameOf = ({ steps: [own, key] }: Reference): string =>
    `${own}${key === undefined ? "" : `[${JSON.stringify(key)}]`}`;
  const moves = pendingChanges(unit)
    .filter(isRename)
    .filter(({ to }) => to.root === resource.type);
  if (moves.length === 0) return [];
  const pairs = moves.map(({ from, to }) => js.array(js.literal(nameOf(from)), js.literal(nameOf(to))));
  return [js.property("aliases", js.helper("formerNames", unit.symbols.get("name")!, name, js.array(...pairs)))];
}
