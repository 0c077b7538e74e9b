// What cdktf synthesized, made ready for the compiler.
import { type Json, parseJson } from "@iac-interop/core-values";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { at, entriesAt, itemsAt, textAt } from "./json.ts";
import { isCrossStackOutput } from "./names.ts";

/** An output whose name starts with this gives one block of the stack as data. */
export const REFERENCE_PREFIX = "block__";

export interface StackOptions {
  /**
   * By a construct's path in its stack, the path that it had when it was deployed. Names in Pulumi come from these
   * paths, so without this a construct that is moved or renamed is deleted and made again.
   */
  readonly formerPaths?: Readonly<Record<string, string>>;
}

/** All that decides a stack's script, beside the project's lock file and modules. */
export interface Translation {
  readonly json: Map<string, Json>;
  /** The stack's construct path. */
  readonly path: string;
  /** The variables that the running program gives. */
  readonly inputs: readonly string[];
  /** The components around all of the stack. */
  readonly under: readonly string[];
  /** The Pulumi project's folder. */
  readonly project: string;
}

const READER = "cross-stack-reference-input-";

/** The name of the data source by which other stacks read the stack at this construct path. */
export const readerOf = (path: string): string => READER + path.replaceAll("/", "--").replace(/[^\w-]/g, "");

/** Each resource, data source and module call, by its address. */
function blocksOf(json: Json): [string, Json][] {
  const typed = (kind: string, prefix: string): [string, Json][] =>
    entriesAt(json, kind).flatMap(([type, all]) =>
      entriesAt(all).map(([id, body]): [string, Json] => [`${prefix}${type}.${id}`, body]),
    );
  return [
    ...typed("resource", ""),
    ...typed("data", "data."),
    ...entriesAt(json, "module").map(([id, body]): [string, Json] => [`module.${id}`, body]),
  ];
}

/** Gives each construct the path that it had, and the addresses of the blocks whose path that changes. */
function applyFormerPaths(json: Json, stack: string, formerPaths: Readonly<Record<string, string>>): string[] {
  const longestFirst = Object.entries(formerPaths).sort(([a], [b]) => b.length - a.length);
  return blocksOf(json).flatMap(([address, body]) => {
    const path = `${textAt(body, "//", "metadata", "path")}/`;
    const [now, former] = longestFirst.find(([each]) => path.startsWith(`${stack}/${each}/`)) ?? [];
    if (now === undefined) return [];
    (at(body, "//", "metadata") as Map<string, Json>).set(
      "path",
      `${stack}/${former}${path.slice(`${stack}/${now}`.length, -1)}`,
    );
    return [address];
  });
}

/** A `moved` block names the old address, which says nothing of the old path. Without that, an update would replace the resource. */
function refuseMoves(json: Json, stack: string, explained: readonly string[]): void {
  for (const block of itemsAt(json, "moved")) {
    const to = (textAt(block, "to") ?? "").replace(/\[.*/, "");
    const path = textAt(new Map(blocksOf(json)).get(to), "//", "metadata", "path")?.slice(stack.length + 1);
    if (!path || explained.includes(to)) continue;
    const entry = `formerPaths: { ${JSON.stringify(path)}: "OLD/PATH" }`;
    throw new Error(
      `The stack ${stack} moves a resource to ${path}. Pulumi knows a resource by its construct's path, so pass ${entry}, with the path that it was deployed under.`,
    );
  }
  if (itemsAt(json, "removed").length > 0)
    throw new Error(
      `The stack ${stack} has a removed block. Take the resource out with \`pulumi state delete\`, and then delete the block.`,
    );
}

/**
 * A stack's JSON in which each other stack that it reads is a variable, and each block is an output too. It gives the
 * names of those variables, and of all variables that the JSON uses and does not declare.
 */
export function prepare(
  text: string,
  path: string,
  { formerPaths = {} }: StackOptions,
): Pick<Translation, "json" | "inputs"> & { outputs: string[] } {
  const reading = new RegExp(`data\\.terraform_remote_state\\.(${READER}[\\w-]+)\\.outputs`, "g");
  const json = parseJson(text.replace(reading, "var.$1")) as Map<string, Json>;
  const inside = (name: string): Map<string, Json> =>
    (json.get(name) ?? json.set(name, new Map()).get(name)) as Map<string, Json>;
  const states = at(json, "data", "terraform_remote_state") as Map<string, Json> | undefined;
  for (const id of [...(states?.keys() ?? [])]) if (id.startsWith(READER)) states!.delete(id);
  if (states?.size === 0) inside("data").delete("terraform_remote_state");
  for (const name of ["backend", "cloud"]) inside("terraform").delete(name);
  refuseMoves(json, path, applyFormerPaths(json, path, formerPaths));
  json.delete("moved");

  const outputs = [...inside("output").keys()];
  // cdktf marks every output that another stack reads, so that flag says nothing. The value's own marks do.
  for (const name of outputs.filter(isCrossStackOutput))
    (inside("output").get(name) as Map<string, Json>).delete("sensitive");
  const used = stringifyJson(json).matchAll(new RegExp(`\\bvar\\.(${READER}[\\w-]+|pulumi_input_\\d+)`, "g"));
  const inputs = [...new Set(Array.from(used, ([, name]) => name!))];
  const named = [
    ...entriesAt(json, "locals").map(([id]) => `local.${id}`),
    ...entriesAt(json, "variable").map(([id]) => `var.${id}`),
  ];
  for (const address of [...blocksOf(json).map(([each]) => each), ...named])
    inside("output").set(REFERENCE_PREFIX + address.replaceAll(".", "__"), new Map([["value", `\${${address}}`]]));
  for (const name of inputs) inside("variable").set(name, new Map());
  for (const [name, part] of json) if (part instanceof Map && part.size === 0) json.delete(name);
  return { json, inputs, outputs };
}
