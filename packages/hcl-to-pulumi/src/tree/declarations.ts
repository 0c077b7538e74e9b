import type { Constant, File, Statement, Sym } from "./nodes.ts";
import { symbolsIn, visit } from "./visit.ts";

/** The symbols that a file declares outside any function. */
export function topLevelSymbols(file: File): Set<Sym> {
  const targets = (statements: readonly Statement[]): Constant["target"][] =>
    statements.flatMap((each) =>
      each.kind === "section" ? targets(each.statements) : each.kind === "const" ? each.target : [],
    );
  return symbolsIn(targets(file.statements));
}

/** By its symbol, each constant in these files that has one name. */
export function constantsIn(files: readonly File[]): Map<Sym, Constant> {
  const found = new Map<Sym, Constant>();
  for (const file of files)
    visit(
      file,
      (node) => void (node.kind === "const" && node.target.kind === "ref" && found.set(node.target.symbol, node)),
    );
  return found;
}
