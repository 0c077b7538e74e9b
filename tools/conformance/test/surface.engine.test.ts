// The public surface, as a user's compiler sees it in the build.
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readFiles, tempDir } from "@iac-interop/testbed";
import ts from "typescript";
import { expect, test } from "vitest";
import { exportedApi } from "./exported-api.mjs";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const releases = fileURLToPath(new URL("fixtures/releases", import.meta.url));
const now = exportedApi(root);

test.each(readdirSync(releases))("each name that %s promised is there, with its members and their types", (version) => {
  const then = Object.entries(JSON.parse(readFileSync(join(releases, version, "api.json"), "utf8")));
  expect(then.length).toBeGreaterThan(10);
  const gone = then.flatMap(([entry, lines]) =>
    lines.filter((line) => !now[entry]?.includes(line)).map((line) => `${entry} ${line}`),
  );
  expect(gone).toEqual([]);
});

/** The types that a user's declaration file must name if it exports what a public function returns. */
function declarationsOfResults() {
  const dir = tempDir("results");
  symlinkSync(join(root, "node_modules"), join(dir, "node_modules"));
  const imports = ["@pulumi/pulumi", "constructs", "cdktf", "cdktn"].map((name) => `import "${name}";`);
  const files = Object.entries(now).map(([entry, lines], i) => {
    const functions = lines.flatMap((line) => /^((?:tf?\.)?[a-z]\w*) needs/.exec(line)?.[1] ?? []);
    // With and without arguments, a call picks different overloads.
    const calls = functions.flatMap((name) =>
      ["", "...([] as never as [never, never, never])"].map(
        (args, n) => `export const ${name.replace(".", "_")}Gives${n} = lib.${name}(${args});`,
      ),
    );
    writeFileSync(join(dir, `${i}.mts`), [...imports, `import * as lib from "${entry}";`, ...calls].join("\n"));
    return join(dir, `${i}.mts`);
  });
  const options = { module: ts.ModuleKind.NodeNext, strict: true, types: [], declaration: true };
  const written = [];
  const { diagnostics } = ts.createProgram(files, options).emit(undefined, (_, text) => written.push(text), null, true);
  const problems = diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
  return { problems, text: written.join("\n") };
}
const results = declarationsOfResults();

test("what a public function returns can be exported from a project that emits declarations", () => {
  expect(results.problems).toEqual([]);
  expect(results.text).toContain("defineProviderGives1: lib.DefinedProvider");
  expect(results.text.match(/.*\/internal.*/g)).toBeNull();
});

test("a name is public only if the docs show it, generated code imports it, or a public function returns it", () => {
  const textsIn = (dir) => Object.values(readFiles(join(root, dir)));
  const readmes = readdirSync(join(root, "packages")).map((name) => join(root, "packages", name, "README.md"));
  const pages = [...textsIn("docs"), ...readmes.map((file) => readFileSync(file, "utf8"))];
  const shown = pages.flatMap((text) => text.match(/```[^]*?```|`[^`\n]+`/g) ?? []);
  const generated = textsIn("packages/hcl-to-pulumi/src").flatMap((text) => text.match(/\bhost\.\w+/g) ?? []);
  const known = new Set([...shown, ...generated, results.text].flatMap((code) => code.match(/\w+/g) ?? []));

  // These have Terraform's functions and operators, which the docs show as one family.
  const entries = Object.entries(now).filter(([entry]) => entry !== "@iac-interop/tf-std");
  const names = entries.flatMap(([entry, lines]) => lines.map((line) => [entry, /^(?:type )?(\w+)/.exec(line)[1]]));
  expect([...new Set(names.filter(([, name]) => !known.has(name)).map((each) => each.join(" ")))]).toEqual([]);
});
