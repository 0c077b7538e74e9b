// The names that a stack's blocks get from their constructs' paths. URNs are made from them, so they never change.
import type { Json } from "@iac-interop/core-values";
import { references } from "@iac-interop/hcl";
import type { Module } from "@iac-interop/hcl/internal";
import { at, entriesAt, textAt } from "./json.ts";

/** Turns any name into a Terraform identifier: `WebServer` gives `web_server`. */
export function snakeCase(id: string): string {
  const words = id
    .replace(/(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, "_")
    .toLowerCase();
  return words
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .replace(/^(?=\d|$)/, "_");
}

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

interface NamedStack {
  readonly json: Json;
  readonly path: string;
  /** By the name of each `terraform_remote_state` that reads another stack of the app, that stack's name. */
  readonly reads: ReadonlyMap<string, string>;
}

/** Names from construct paths. Variables and the app's own outputs keep theirs, since other programs use them. */
export function chooseNames({ json, path: stackPath, reads }: NamedStack, root: Module): Names {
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
