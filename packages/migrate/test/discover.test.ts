import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { discover, migrate } from "../src/index.ts";

function repository(files) {
  const dir = tempDir("repository");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  return dir;
}

const backend = (key) => `terraform {\n backend "s3" {\n bucket = "b"\n ${key ? `key = "${key}"` : ""}\n }\n}\n`;
const reads = (key) =>
  `data "terraform_remote_state" "other" {\n backend = "s3"\n config = { bucket = "b", key = ${key} }\n}\n`;

test.each([
  ["envs/dev.tfbackend", "envs/dev.tfvars"],
  ["workspace_variables/dev_backend.tfvars", "workspace_variables/dev.tfvars.json"],
  ["tfvars/backends/dev.tfvars", "tfvars/dev.tfvars"],
  ["dev.backend", "dev.tfvars"],
])("%s and %s are one environment, whose variables tell what it reads", async (config, variables) => {
  const dir = repository({
    "apps/main.tf": `${backend()}variable "env" {}\n${reads('"${var.env}/network"')}module "m" { source = "../modules/m" }`,
    [`apps/${config}`]: 'key = "dev/apps"',
    [`apps/${variables}`]: variables.endsWith(".json") ? '{ "env": "dev" }' : 'env = "dev"',
    "live/dev/network/main.tf": backend("dev/network"),
    "modules/m/main.tf": 'provider "aws" {}',
    "examples/basic/main.tf": backend("example"),
  });
  const { text, stacks, diagnostics } = await discover({ dir });
  expect(parse(text).roots.apps.stacks).toEqual({ dev: { backendConfig: [config], varFiles: [variables] } });
  expect([stacks, diagnostics]).toEqual([
    [
      { name: "network/dev", reads: [] },
      { name: "apps/dev", reads: ["network/dev"] },
    ],
    [],
  ]);
  expect(text).toContain("# Left out: examples/basic");
});

test("a producer that is not in the estate is named", async () => {
  const { diagnostics } = await discover({ dir: repository({ "a/main.tf": backend("a") + reads('"far"') }) });
  expect(diagnostics).toMatchObject([
    { code: "producer-outside", stack: "a/dev", summary: expect.stringContaining("b/far") },
  ]);
});

test("a root whose files do not parse is named with its fault, and the others are still found", async () => {
  const dir = repository({
    "a/main.tf": backend("a"),
    "b/main.tf": `${backend("b")}locals {`,
    "c/main.tf": backend("c"),
    "c/terraform.tfvars": "x = 1\ry = 2\r",
  });
  const { text, stacks } = await discover({ dir });
  expect(stacks).toEqual([{ name: "a/dev", reads: [] }]);
  expect(text).toMatch(/# Left out: b, where a file has a fault: main.tf:7/);
  expect(text).toMatch(/# Left out: c, where a file has a fault: .*terraform.tfvars:1:1: The lines end in carriage/);
});

const two = { "a/main.tf": backend("a"), "b/main.tf": backend("b") };
const listing = (stack) => `roots:\n  a:\n    dir: a\n    stacks:\n      dev: {}\n      ${stack}\n`;

test.each([
  [
    { "a/main.tf": backend("a") + reads('"b"'), "b/main.tf": backend("b") + reads('"a"') },
    "",
    /a\/dev reads b\/dev reads a\/dev/,
  ],
  [{ ...two, "b/more.tf": "locals {" }, "", /Left out: b, where a file has a fault: more.tf:1/],
  [two, listing("prod: {}"), /a\/dev and a\/prod have one state/],
  [two, listing("prod: { varFile: [prod.tfvars] }"), /estate.yaml:6: There is no setting varFile\./],
  [two, listing("prod: { workspace: p, varFiles: [prod.tfvars] }"), /estate.yaml:6: There is no file .*prod.tfvars/],
  [two, listing("dev: {}"), /estate.yaml:6: This name is given twice/],
  [two, listing("prod: { terragrunt: b }"), /estate.yaml:6: A Terragrunt unit has its own/],
  [two, listing("").replace("dir: a", "dir: c"), /estate.yaml:3: There is no folder .*c\./],
  [{ ...two, "c/notes.md": "" }, listing("").replace("dir: a", "dir: c"), /estate.yaml:3: .*c has no .tf file/],
  [two, listing("").replace("  a:", "\ta:"), /estate.yaml:2: This line is indented with a tab/],
  [two, `\uFEFF${listing('"../x": {}').replaceAll("\n", "\r\n")}`, /estate.yaml:6: "..\/x" cannot name a stack/],
])(
  "a fault in a repository or its estate file is refused before anything is written: %#",
  async (files, text, message) => {
    const dir = repository({ ...files, "estate.yaml": text });
    const out = join(tempDir(), "new");
    await expect(migrate({ dir, out, ...(text && { estate: join(dir, "estate.yaml") }) })).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  },
);
