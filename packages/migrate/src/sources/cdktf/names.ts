import { type Address, parseAddress } from "@iac-interop/core-resources/internal";
import type { Json } from "@iac-interop/core-values";
import { references } from "@iac-interop/hcl";
import type { Module } from "@iac-interop/hcl/internal";
import { snakeCase } from "../../engines/terraform/hcl/names.ts";
import { at, entriesAt, textAt } from "../../engines/terraform/json-file.ts";
import type { LinkedStack } from "./stacks.ts";

/** What a block of the root module is called once it has left cdktf. */
export interface Name {
  /** Among all the blocks of its type in the stack. */
  readonly flat: string;
  /** The constructs around it, from the outermost. */
  readonly constructs: readonly string[];
  /** Among the blocks of its type in its construct. */
  readonly own: string;
}

/** By address, as an expression writes it: `aws_vpc.a`, `data.aws_region.b`, `module.c`, `local.d`, and `output.e`. */
export type Names = ReadonlyMap<string, Name>;

/** Those that cdktf, or the adapter, adds so that another stack can read a value. */
export const isCrossStackOutput = (name: string): boolean => /^cross-stack-output-|^shared-.*-[\da-f]{8}$/.test(name);

const withoutHash = (id: string): string => id.replace(/_[\dA-F]{8}$/, "");

/** Names from construct paths. Variables and the app's own outputs keep theirs, since other programs use them. */
export function chooseNames({ json, path: stackPath, reads }: LinkedStack, root: Module): Names {
  const blocks = (kind: string, prefix: string): [string, string, Json][] =>
    entriesAt(json, kind).flatMap(([type]) =>
      entriesAt(json, kind, type).map(([id, body]): [string, string, Json] => [prefix + type, id, body]),
    );
  const named = (kind: string, prefix: string): [string, string, Json][] =>
    entriesAt(json, kind).map(([id, body]) => [prefix, id, body]);
  const all = [
    ...blocks("resource", ""),
    ...blocks("data", "data."),
    ...named("module", "module"),
    ...named("locals", "local"),
  ];

  function partsOf(prefix: string, id: string, body: Json): string[] {
    const producer = prefix === "data.terraform_remote_state" ? reads.get(id) : undefined;
    const path = prefix === "local" ? undefined : textAt(at(body, "//"), "metadata", "path");
    if (producer || !path?.startsWith(`${stackPath}/`)) return [snakeCase(producer ?? withoutHash(id))];
    const parts = path.slice(stackPath.length + 1).split("/");
    // By convention, a construct's main resource has one of these ids, and stands for the construct.
    if (parts.length > 1 && ["Resource", "Default"].includes(parts.at(-1)!)) parts.pop();
    return parts.map(snakeCase);
  }
  const wanted = all.map(([prefix, id, body]) => ({ prefix, id, parts: partsOf(prefix, id, body) }));

  // A `moved` block cannot lead to a name that another block is leaving, and a component and a module share a type.
  const taken = new Set([
    ...wanted.map(({ prefix, id }) => `${prefix}.${id}`),
    ...Array.from(root.outputs.keys(), (id) => `output.${id}`),
  ]);
  for (const { parts } of wanted)
    for (let n = 1; n < parts.length; n++) taken.add(`${parts.slice(0, n - 1).join(".")}/module.${parts[n - 1]}`);
  function take(prefix: string, name: string, mine?: string): string {
    let free = name;
    for (let n = 2; free !== mine && taken.has(`${prefix}.${free}`); n++) free = `${name}_${n}`;
    taken.add(`${prefix}.${free}`);
    return free;
  }

  const names = new Map<string, Name>();
  for (const { prefix, id, parts } of wanted) {
    const constructs = parts.slice(0, -1);
    const own = take(`${constructs.join(".")}/${prefix}`, parts.at(-1)!);
    names.set(`${prefix}.${id}`, { flat: take(prefix, parts.join("_"), id), constructs, own });
  }
  for (const { name, value } of root.outputs.values()) {
    const [reference] = isCrossStackOutput(name) ? references(value) : [];
    if (!reference) continue;
    const length = reference.root === "data" ? 2 : 1;
    const source = names.get([reference.root, ...reference.steps.slice(0, length)].join("."))?.flat;
    const flat = take(
      "output",
      snakeCase([source ?? withoutHash(String(reference.steps[0])), ...reference.steps.slice(length)].join("_")),
    );
    names.set(`output.${name}`, { flat, constructs: [], own: flat });
  }
  return names;
}

/** The address of the root module's block that an instance belongs to. */
function rootBlock({ module: [call], mode, type, name }: Address): string {
  return call ? `module.${call.name}` : `${mode === "data" ? "data." : ""}${type}.${name}`;
}

/** Gives each address its new name: the flat one, or its own with a module step for each construct. */
export function renamer(names: Names, layout: "flat" | "nested"): (address: Address) => Address {
  return (address) => {
    const found = names.get(rootBlock(address));
    if (!found) return address;
    const [call, ...rest] = address.module;
    const isNested = layout === "nested" && (call !== undefined || address.mode === "managed");
    const around = isNested ? found.constructs.map((name) => ({ name })) : [];
    const name = isNested ? found.own : found.flat;
    return call
      ? { ...address, module: [...around, { ...call, name }, ...rest] }
      : { ...address, module: around, name };
  };
}

/** What a path of module calls becomes. */
export function renameModules(rename: (address: Address) => Address, module: Address["module"]): Address["module"] {
  return module.length === 0 ? module : rename({ ...parseAddress("any.thing"), module }).module;
}

/** A block's address in cdktf, with its flat name. */
export const flatAddress = (names: Names, was: string): string =>
  was.replace(/[^.]+$/, (name) => names.get(was)?.flat ?? name);
