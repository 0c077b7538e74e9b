// Engines: pulumi
// One more stack goes into a project that its owner has edited. Each test starts where the last one ended.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { cli, deploy, edit, exec, failedChecks, migrate, stamps, write } from "./harness.ts";

const files = {
  "main.tf": `terraform {
  backend "local" {}
}
variable "prefix" { type = string }
variable "size" { type = number }
variable "motd" { type = string }
resource "random_pet" "name" {
  count  = var.size
  prefix = var.prefix
}
module "tag" {
  source = "./tag"
  text   = "\${random_pet.name[0].id} \${file(var.motd)}"
}
output "name" { value = random_pet.name[0].id }`,
  "tag/main.tf": 'variable "text" { type = string }\nresource "terraform_data" "tag" { input = var.text }',
  "envs/dev.tfvars": 'prefix = "dev"\nsize = 1\nmotd = "dev.txt"',
  "envs/prod.tfvars": 'prefix = null\nsize = 2\nmotd = "prod.txt"',
  "envs/dev.tfbackend": '\uFEFFpath = "dev.tfstate"\r\n',
  ...{ "dev.txt": "Hello", "prod.txt": "Welcome" },
};

let source;
const prod = ["--stack=prod", "--backend-config=path=prod.tfstate", "--var-file=envs/prod.tfvars"];
const pulumi = (...args) => exec(source.out, "pulumi", args);
const contents = () =>
  readdirSync(source.out, { withFileTypes: true }).map((each) => [
    each.name,
    each.isFile() && readFileSync(join(source.out, each.name), "utf8"),
  ]);

beforeAll(async () => {
  source = deploy(files, { apply: false });
  for (const name of ["dev", "prod", "unrelated"]) {
    source.run("init", "-reconfigure", `-backend-config=path=${name}.tfstate`);
    if (name !== "unrelated") source.run("apply", "-auto-approve", `-var-file=envs/${name}.tfvars`);
  }
  const before = stamps(source.dir);
  const dev = await migrate(source, [
    "--backend-config=envs/dev.tfbackend",
    "--var-file=envs/dev.tfvars",
    "--no-verify",
  ]);
  expect([dev.status, stamps(source.dir)], dev.stderr).toEqual([0, before]);
});

test.each([
  [["--backend-config=envs/dev.tfbackend"], /already has the stack dev/],
  [
    ["--stack=prod", "--backend-config=envs/dev.tfbackend", "--var-file=envs/dev.tfvars"],
    /already moved to the stack dev/,
  ],
  [[...prod, "--providers=bridge"], /--providers would change it for all its stacks/],
])("%j is refused, and nothing changes", async (flags, message) => {
  const before = contents();
  const { status, stderr } = await migrate(source, flags);
  expect([status, stderr, contents()]).toEqual([1, expect.stringMatching(message), before]);
});

test("a stack that the edited program would change is not added", async () => {
  edit(join(source.out, "index.ts"), 'tagModule("tag"', 'tagModule("label"');
  const before = contents();
  const { status, report } = await migrate(source, [...prod, "--json"]);
  expect([status, failedChecks(report), contents()]).toEqual([2, expect.arrayContaining(["no-changes"]), before]);
  expect(JSON.parse(pulumi("stack", "ls", "--json")).map(({ name }) => name)).toEqual(["dev"]);
});

test("with aliases it is verified, and no code changes", async () => {
  edit(join(source.out, "index.ts"), "{ providers:", '{ aliases: [{ name: "tag" }], providers:');
  write(source.out, { "owner.ts": "export const mine = 1;\n" });
  const code = () => contents().filter(([name]) => name.endsWith(".ts"));
  const before = code();
  const { status, stdout, stderr } = await migrate(source, prod);
  expect([status, code()], stdout + stderr).toEqual([0, before]);
  expect(stdout).toMatch(/iac-interop retire .* --stack prod/);
  expect([existsSync(join(source.out, "prod.txt")), pulumi("stack", "--show-name")]).toEqual([true, "dev\n"]);
  expect(pulumi("up", "--yes", "--skip-preview", "--expect-no-changes", "--stack=prod")).toContain("unchanged");
});

test("verify reads each stack's own state, and retire takes the one that is named", async () => {
  const { report } = await cli(["verify", source.out, "--json"]);
  expect(report.stacks.map(({ project, stack }) => `${project}/${stack}`)).toEqual(["infra/dev", "infra/prod"]);
  expect(report.checks.flatMap(({ problems }) => problems).filter((each) => each.startsWith("dev"))).toEqual([]);

  const state = (name) => readFileSync(join(source.dir, `${name}.tfstate`), "utf8");
  const before = state("prod");
  expect((await cli(["retire", source.out, "--only=infra/dev", "--yes"])).stdout).toMatch(/^Retired .*dev.tfstate/);
  expect([state("dev"), state("prod")]).toEqual([expect.stringContaining("retired_by"), before]);
});
