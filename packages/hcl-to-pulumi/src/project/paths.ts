import { posix } from "node:path";
import {
  calls,
  children,
  type Configuration,
  type Expression,
  functionSignatures,
  type TemplatePart,
} from "@iac-interop/hcl";
import type { ConfigBody, Declaration, Module } from "@iac-interop/hcl/internal";
import { quote } from "../code/text.ts";
import type { Program } from "../program.ts";

// Files that the source reads. A path keeps its text, which may be in state. Where that text leads out of the project,
// or into Terraform's own folder, the file functions are told where the copy is.

export const MOUNTS_FILE = "mounts.ts";

const FOREIGN = /^(?:\.\.(?:\/\.\.)*|\.terraform)(?=\/|$)/;

function expressionsOf(declaration: Declaration): Expression[] {
  const inBody = (body: ConfigBody): Expression[] =>
    body.items.flatMap((item) =>
      item.kind === "attribute"
        ? [item.value]
        : [...(item.kind === "dynamic" ? [item.forEach] : []), ...inBody(item.body)],
    );
  if (declaration.kind === "local" || declaration.kind === "output") return [declaration.value];
  if (declaration.kind === "variable" || declaration.kind === "check") return [];
  const own = declaration.kind === "call" ? declaration.arguments.map(({ value }) => value) : inBody(declaration.body);
  return declaration.forEach ? [declaration.forEach, ...own] : own;
}

/** The start of a path that is the same whatever the variables are, and whether that is all of it. */
function fixedStart(module: Module, node: Expression | TemplatePart): [text: string, whole: boolean] {
  if (node.kind === "string" || node.kind === "text") return [node.value, true];
  if (
    node.kind === "attribute" &&
    node.object.kind === "identifier" &&
    node.object.name === "path" &&
    node.name !== "cwd"
  )
    return [node.name === "module" ? module.dir : ".", true];
  if (node.kind !== "template" && node.kind !== "interpolation") return ["", false];
  let text = "";
  for (const part of children(node)) {
    const [more, whole] = fixedStart(module, part);
    text += more;
    if (!whole) return [text, false];
  }
  return [text, true];
}

/** What the file functions name: a file, or the folder from which variables pick one. Other values may need them. */
function namedPaths({ modules }: Configuration): string[] {
  return modules.flatMap((module) => {
    const reading = module.files
      .flatMap((file) => file.declarations.flatMap(expressionsOf))
      .flatMap(calls)
      .filter(({ name }) => functionSignatures().get(name)?.readsFiles);
    return reading.flatMap(({ args: [path] }) => {
      const [text, whole] = path ? fixedStart(module, path) : ["", false];
      const named = posix.normalize(whole ? text : text.slice(0, text.lastIndexOf("/") + 1)).replace(/\/$/, "");
      // A module's whole folder, or one above it, holds far more than it reads.
      return named === module.dir || /^[./]*$/.test(named) ? [] : [named];
    });
  });
}

export function placeFiles(
  configuration: Configuration,
  reads: readonly string[],
): { copies: Program["copies"]; mounts: string | undefined } {
  const paths = [...new Set([...reads.map((path) => posix.normalize(path)), ...namedPaths(configuration)])]
    .filter((path) => !/^([/~]|[A-Za-z]:)/.test(path))
    .sort();
  const mounts = new Map<string, string>();
  const copies = paths.map((from) => {
    const [prefix] = FOREIGN.exec(from) ?? [];
    if (prefix === undefined) return { from, to: from };
    if (!mounts.has(prefix)) mounts.set(prefix, mounts.size === 0 ? "files" : `files-${mounts.size + 1}`);
    return { from, to: `external/${mounts.get(prefix)}${from.slice(prefix.length)}` };
  });
  const lines = [...mounts].map(([prefix, folder]) => `tf.mount(${quote(prefix)}, ${quote(`external/${folder}`)});\n`);
  const header =
    "// Paths keep the text that they had in Terraform. These say where the files that were outside the project are now.\n";
  return { copies, mounts: lines.length > 0 ? header + lines.join("") : undefined };
}
