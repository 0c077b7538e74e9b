import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type TypeScript from "typescript";

const root = fileURLToPath(new URL("../../../", import.meta.url));

/** `npm run typecheck` covers the workspaces' own source. */
const isLibrary = ({ fileName }: TypeScript.SourceFile): boolean =>
  fileName.startsWith(root) && /^[^/]+\/[^/]+\/src\//.test(fileName.slice(root.length));

/** What `tsc --strict` says of these files and those that they import, each error with its code. It needs no build. */
export function typeErrors(files: readonly string[], more: TypeScript.CompilerOptions = {}): string[] {
  // Most tests never need the compiler, which takes a while to load.
  const ts = createRequire(import.meta.url)("typescript") as typeof TypeScript;
  const program = ts.createProgram(files, {
    strict: true,
    target: ts.ScriptTarget.ES2023,
    lib: ["lib.es2024.d.ts"],
    module: ts.ModuleKind.NodeNext,
    customConditions: ["@iac-interop/source"],
    allowImportingTsExtensions: true,
    erasableSyntaxOnly: true,
    verbatimModuleSyntax: true,
    skipLibCheck: true,
    noEmit: true,
    typeRoots: [`${root}node_modules/@types`],
    types: ["node"],
    ...more,
  });
  const own = program.getSourceFiles().filter((file) => !file.isDeclarationFile && !isLibrary(file));
  const diagnostics = [
    ...program.getOptionsDiagnostics(),
    ...own.flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]),
  ];
  return diagnostics.map(({ file, start = 0, messageText }) => {
    const code = file?.text.slice(Math.max(0, start - 200), start + 100).replace(/\s+/g, " ");
    return `${code}\n  ${ts.flattenDiagnosticMessageText(messageText, "\n").slice(0, 300)}`;
  });
}
