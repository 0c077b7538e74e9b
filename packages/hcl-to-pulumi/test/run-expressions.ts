import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HclErrors } from "@iac-interop/hcl";
import { typeErrors } from "@iac-interop/testbed";
import ts from "typescript";
import { CompileError } from "../src/index.ts";
import { compileText, writeProject } from "./compile-text.ts";

async function compileCase({ expr, variables }) {
  try {
    const program = await compileText({
      "main.tf": `${variables}locals {\n  result = ${expr}\n}\noutput "o" {\n  value = local.result\n}\n`,
    });
    const body = program.files
      .get("index.ts")
      .replace(/^import .*\n/gm, "")
      .replace(/^export const o\b/m, "const o")
      // The value itself, and not its form on Pulumi's wire.
      .replace("tf.output(", "(");
    return `{ config: ${JSON.stringify(program.config)}, run() {\n${body}return o; } }`;
  } catch (error) {
    if (!(error instanceof CompileError || error instanceof HclErrors)) throw new Error(expr, { cause: error });
    return `{ config: [], run() { throw new Error(${JSON.stringify(error.message)}); } }`;
  }
}

const source = (cases) =>
  `import * as pulumi from "@pulumi/pulumi";\nimport { t, tf } from "@iac-interop/pulumi-tf-host/tf";\nexport const cases: unknown[] = [];\n${cases.map((text) => `cases.push(${text});\n`).join("")}`;

/** Compiles and runs each `{ expr, variables }`. Those that are `valid` in Terraform are type-checked too. */
export async function runExpressions(cases) {
  const compiled = [];
  for (const each of cases) compiled.push(await compileCase(each));
  const dir = writeProject([["valid.ts", source(compiled.filter((_, i) => cases[i].valid))]]);
  writeFileSync(
    join(dir, "cases.js"),
    ts.transpile(source(compiled), { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext }),
  );
  const runner = fileURLToPath(new URL("run-cases.mjs", import.meta.url));
  const results = JSON.parse(
    execFileSync(process.execPath, [runner, join(dir, "cases.js")], { encoding: "utf8", maxBuffer: 1 << 26 }),
  );
  return { results, typeErrors: typeErrors([join(dir, "valid.ts")]) };
}
