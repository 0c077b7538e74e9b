// Engines: pulumi
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { cli, exec, stamps, write } from "./harness.ts";

const files = {
  "infra/main.tf": `\uFEFFterraform {\r
  backend "http" {}\r
}
variable "name" { type = string }
variable "token" { sensitive = true }
module "pet" {
  source = "../modules/pet"
  prefix = var.name
}
resource "local_file" "copy" {
  source   = "\${path.module}/files/motd.txt"
  filename = "motd.txt"
}
output "pin" { value = sensitive("marker-pin") }
output "name" { value = module.pet.name }`,
  "infra/files/motd.txt": "Welcome",
  "infra/terraform.tfvars": 'token = "marker-token"',
  "modules/pet/main.tf": `variable "prefix" { type = string }
resource "random_pet" "pet" { prefix = var.prefix }
output "name" { value = random_pet.pet.id }`,
};

test("code that was never initialised, with a backend that has no settings, becomes a program that deploys", async () => {
  const root = tempDir("convert");
  write(root, files);
  const before = stamps(join(root, "infra"));
  const { status, stdout, stderr } = await cli(["convert", "infra", "--out", "new"], { cwd: root });
  expect([status, stamps(join(root, "infra"))], stderr).toEqual([0, before]);
  expect(stdout).toMatch(/config set name\n.*config set --secret token\n.*config set --secret pin\n/);

  const out = join(root, "new");
  const run = (program, ...args) => exec(out, program, args, { env: { PULUMI_BACKEND_URL: `file://${root}` } });
  expect(() => run("grep", "-r", "marker-", ".")).toThrow(expect.objectContaining({ status: 1 }));
  run("npm", "install", "--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund");
  run("npm", "run", "check");
  run("pulumi", "stack", "init", "dev");
  run("pulumi", "config", "set-all", "--plaintext=name=web", "--secret=token=a", "--secret=pin=b");
  expect(run("pulumi", "up", "--yes", "--skip-preview")).toMatch(/name *: "web-/);
  expect(readFileSync(join(out, "motd.txt"), "utf8")).toBe("Welcome");
});

test.each([
  ["a folder that is not there", {}, /is not a folder that can be read/],
  [
    "a mistake in the code",
    { "infra/main.tf": 'output "o" { value = nope(1) }' },
    /main.tf:1: There is no function named nope/,
  ],
])("%s is refused, and nothing is written", async (_, given, message) => {
  const root = tempDir("convert");
  write(root, given);
  const { status, stderr } = await cli(["convert", "infra", "--out", "new"], { cwd: root });
  expect([status, stderr, existsSync(join(root, "new"))]).toEqual([1, expect.stringMatching(message), false]);
});
