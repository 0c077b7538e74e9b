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
import type { Program } from "../program.ts";

// Files that the source reads. A path keeps its text, which may be in state. Where that text leads out of the project,
// or into Terraform's own folder, the file functions are told where the copy is.

export const MOUNTS_FILE = "mounts.ts";

/** The list of the files in `Program.openFolders` that were not copied. */
export const LEFT_BEHIND_FILE = "left-behind.txt";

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

/** Stands for a part of a path that depends on a variable or a resource. No path has it. */
const ANY = "\0";

/** The text of a path, as far as it is the same whatever the variables are. */
function pathText(module: Module, node: Expression | TemplatePart, depth = 0): string {
  if (node.kind === "string" || node.kind === "text") return node.value;
  if (node.kind === "template" || node.kind === "interpolation")
    return children(node)
      .map((part) => pathText(module, part, depth))
      .join("");
  if (node.kind !== "attribute" || node.object.kind !== "identifier") return ANY;
  const local = node.object.name === "local" && depth < 20 ? module.locals.get(node.name) : undefined;
  if (local) return pathText(module, local.value, depth + 1);
  return node.object.name === "path" && node.name !== "cwd" ? (node.name === "module" ? module.dir : ".") : ANY;
}

type Named = Omit<Program["copies"][number], "to">;

/**
 * What the file functions name: a file, or the files among which variables pick one. Other values may need them.
 * `open` has the folders in which the code does not tell which files those are.
 */
function namedPaths({ modules }: Configuration): { named: Named[]; open: string[] } {
  const open = new Set<string>();
  const named = modules.flatMap((module) => {
    const reading = module.files
      .flatMap((file) => file.declarations.flatMap(expressionsOf))
      .flatMap(calls)
      .filter(({ name }) => functionSignatures().get(name)?.readsFiles);
    return reading.flatMap(({ args: [path] }): Named[] => {
      const text = path ? pathText(module, path) : ANY;
      const cut = text.includes(ANY) ? text.lastIndexOf("/", text.indexOf(ANY)) + 1 : text.length;
      const from = posix.normalize(text.slice(0, cut)).replace(/\/$/, "");
      const pieces = text.slice(cut).split(ANY);
      // A module's whole folder, or one above it, holds far more than it reads.
      const isWide = from === module.dir || /^[./]*$/.test(from);
      if (isWide && from !== "") open.add(from);
      if (pieces.every((piece) => piece === "")) return isWide ? [] : [{ from }];
      if (text.startsWith(ANY)) return [];
      const pattern = pieces.map((piece) => piece.replace(/[^\w/]/g, "\\$&")).join(isWide ? "[^/]*" : ".*");
      return [{ from, only: new RegExp(`^${pattern}$`) }];
    });
  });
  return { named, open: [...open].sort() };
}

/** The relative paths that arguments and provisioners spell out, whatever the variables are. Not all need exist. */
export function writtenPaths({ modules }: Configuration): string[] {
  const texts = modules.flatMap((module) =>
    [...module.resources.values()]
      .flatMap((resource) => [resource, ...resource.provisioners.map(({ body }) => ({ ...resource, body }))])
      .flatMap(expressionsOf)
      .map((expression) => pathText(module, expression)),
  );
  const words = texts
    .flatMap((text) => text.split(/[\s"'`=;|&<>()]+/))
    .filter((word) => /^[^/~\0][^\0]*[/.][^\0]*$/.test(word));
  const folders = new Set(modules.map(({ dir }) => dir));
  const paths = words.map((word) => posix.normalize(word).replace(/\/$/, ""));
  return [...new Set(paths)].filter((path) => !folders.has(path) && !/^[./]*$/.test(path));
}

export function placeFiles(
  configuration: Configuration,
  reads: readonly string[],
  /** The mounts of a program that has been written. */
  earlier: ReadonlyMap<string, string> = new Map(),
): Pick<Program, "copies" | "openFolders"> & { mounts: ReadonlyMap<string, string> } {
  const { named: written, open } = namedPaths(configuration);
  const all: Named[] = [...reads.map((path) => ({ from: posix.normalize(path) })), ...written];
  const paths = [...new Map(all.map((each) => [`${each.from}\0${each.only}`, each])).values()]
    .filter(({ from }) => !/^([/~]|[A-Za-z]:)/.test(from))
    .sort((a, b) => (a.from < b.from ? -1 : 1));
  const mounts = new Map(earlier);
  const copies = paths.map((named) => {
    const { from } = named;
    const [prefix] = FOREIGN.exec(from) ?? [];
    if (prefix === undefined) return { ...named, to: from };
    if (!mounts.has(prefix))
      mounts.set(prefix, mounts.size === 0 ? "external/files" : `external/files-${mounts.size + 1}`);
    return { ...named, to: `${mounts.get(prefix)}${from.slice(prefix.length)}` };
  });
  return { copies, openFolders: open, mounts };
}
