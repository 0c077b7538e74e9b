import { topLevelSymbols } from "../tree/declarations.ts";
import type { File, Origin, Sym } from "../tree/nodes.ts";
import { symbolsIn } from "../tree/visit.ts";
import type { CommentWriter } from "./comments.ts";
import { importLine, importLines } from "./imports.ts";
import { Printer } from "./printer.ts";

/**
 * The text of each file of one module, with the imports and exports that its symbols need. `entry` names the file
 * that Pulumi runs, and those that must run before any other.
 */
export function printFiles(
  files: readonly File[],
  comments: CommentWriter,
  entry?: { readonly path: string; readonly first: readonly string[] },
): [string, string][] {
  const homes = new Map(
    files.flatMap((file) => Array.from(topLevelSymbols(file), (each) => [each, file.path] as const)),
  );
  const imports = files.map((file) => {
    const imported = new Map<Sym, Origin>();
    for (const symbol of symbolsIn([file])) {
      const home = homes.get(symbol) ?? file.path;
      if (symbol.origin || home !== file.path) imported.set(symbol, symbol.origin ?? { path: home, form: "named" });
    }
    return imported;
  });
  const exported = new Set(imports.flatMap((imported) => [...imported.keys()]));
  const reached = new Set([entry?.path, ...Array.from(exported, (symbol) => homes.get(symbol))]);
  const printer = new Printer(comments, exported);

  return files.map(({ path, statements }, i) => {
    const bare = (paths: readonly string[] = []): string =>
      path === entry?.path ? paths.map((other) => importLine("", path, other)).join("") : "";
    // Importing a file is what declares its resources, so the entry point imports those that no other file does.
    const rest = files.flatMap((other) => (reached.has(other.path) ? [] : other.path));
    return [
      path,
      `${bare(entry?.first)}${importLines(path, imports[i]!)}${bare(rest)}\n${printer.statements(statements)}`,
    ];
  });
}
