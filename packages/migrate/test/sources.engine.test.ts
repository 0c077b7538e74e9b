// Engines: pulumi
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, deploy, edit, exec, migrate, sample, TOKEN, write } from "./harness.ts";

const problemsOf = ({ checks, error }) => error ?? checks.flatMap(({ problems }) => problems);

test("Terraform, another workspace, a variables file from Windows, and state of an older provider", async () => {
  const source = deploy(sample, { engine: "terraform" });
  write(source.root, { "staging.tfvars": '\uFEFFlabel = "green"\r\n' });
  source.run("workspace", "new", "staging");
  source.run("apply", "-auto-approve", "-var-file=../staging.tfvars");
  source.run("workspace", "new", "unused");
  edit(
    join(source.dir, "terraform.tfstate.d/staging/terraform.tfstate"),
    /"schema_version": 3,(.*?)"numeric": true,/s,
    '"schema_version": 1,$1',
  );

  const flags = [
    "--workspace",
    "staging",
    "--stack",
    "staging",
    "--var",
    "label=red",
    "--var-file",
    "staging.tfvars",
    "--json",
    "--strict",
  ];
  const { status, report } = await migrate(source, flags, { cwd: source.root, more: { TF_VAR_token: TOKEN } });
  expect(problemsOf(report)).toEqual([]);
  expect([status, report.verified]).toEqual([2, true]);
  expect(report.source).toMatchObject({ tool: "terraform", workspace: "staging" });
  expect(report.notes).toEqual([
    expect.stringMatching(/The others are: default, unused/),
    expect.stringMatching(/older provider/),
  ]);
  expect(exec(source.out, "pulumi", ["config", "get", "label", "--stack", "staging"])).toBe("green\n");
  expect(problemsOf((await cli(["verify", source.out, "--json"])).report)).toEqual([]);
});

test("a source with a diff of its own is verified, with a note", async () => {
  const source = deploy({
    "main.tf": `
resource "random_integer" "changed" {
  min = 1
  max = 9007199254740993
}
resource "terraform_data" "follows" { input = random_integer.changed.result }
resource "terraform_data" "tainted" {}
resource "terraform_data" "clock" { input = timestamp() }
resource "local_file" "gone" {
  filename = "gone.txt"
  content  = "a"
}
module "old" { source = "./old" }
output "result" { value = random_integer.changed.result }
`,
    "old/main.tf": 'resource "null_resource" "left" {}',
  });
  source.run("taint", "terraform_data.tainted");
  rmSync(join(source.dir, "gone.txt"));
  edit(join(source.dir, "main.tf"), "min = 1", "min = 2");
  edit(join(source.dir, "main.tf"), /module "old".*/, 'resource "random_pet" "new" {}\noutput "added" { value = "x" }');

  const { status, report } = await migrate(source, ["--json", "--allow-pending-changes"]);
  expect([problemsOf(report), status]).toEqual([[], 0]);
  const changes = [
    "create local_file.gone",
    "replace random_integer.changed",
    "create random_pet.new",
    "update terraform_data.clock",
  ];
  for (const change of [
    ...changes,
    "update terraform_data.follows",
    "replace terraform_data.tainted",
    "delete module.old.null_resource.left",
  ]) {
    expect(report.notes.join()).toContain(change);
  }
});

test("files that providers read and write, a state file, and secrets that are ordinary words", async () => {
  const source = deploy({
    "main.tf": `
variable "short" {
  default   = "dev"
  sensitive = true
}
variable "word" {
  default   = "password"
  sensitive = true
}
variable "used" { default = false }
resource "random_password" "key" { length = 24 }
resource "random_pet" "public" {}
resource "local_sensitive_file" "key" {
  filename = "\${path.module}/keys/key.txt"
  content  = random_password.key.result
}
resource "local_sensitive_file" "public" {
  filename = "public.txt"
  content  = random_pet.public.id
}
data "local_file" "read" { filename = "\${path.module}/data/in.txt" }
resource "terraform_data" "a" { input = [var.short, var.word, data.local_file.read.content] }
resource "terraform_data" "b" { input = var.used ? random_pet.public.id : "none" }
output "public" { value = random_pet.public.id }
`,
    "data/in.txt": "in",
    "data/unread.txt": "",
  });
  const state = join(source.root, "pulled.tfstate");
  renameSync(join(source.dir, "terraform.tfstate"), state);

  const { status, report } = await migrate(source, ["--state", state, "--json"]);
  expect([problemsOf(report), status]).toEqual([[], 0]);
  expect(report.outputs).toEqual([{ name: "public", secrets: [] }]);
  expect(report.notes.join("\n")).toMatch(
    /keys\/key.txt holds a secret.*terraform_data.b depends on random_pet.public in the source only/s,
  );
  expect(readFileSync(join(source.out, ".gitignore"), "utf8")).toContain("/keys/key.txt\n");
  expect(existsSync(join(source.out, "data/unread.txt"))).toBe(false);

  // The file is as it was, and the backend has moved on. The unused dependency stays excused.
  write(source.dir, { "terraform.tfstate": readFileSync(state, "utf8").replace(/"serial":\d+/, '"serial":99') });
  expect(problemsOf((await cli(["verify", source.out, "--json"])).report)).toEqual([
    expect.stringContaining("serial 99"),
  ]);
});

test("inspect reads a state file or a project, and prints no value", async () => {
  const { dir } = deploy(sample);
  const secrets = ["input.password", "input.token", "output.password", "output.token"];
  const ofFile = await cli(["inspect", join(dir, "terraform.tfstate"), "--json"]);
  expect(ofFile.report).toMatchObject({ verified: false, checks: [], notes: [], source: { serial: 1 } });
  expect(ofFile.report.resources).toContainEqual({ address: "terraform_data.app", type: "terraform_data", secrets });

  const { status, stdout } = await cli(["inspect", dir]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /OpenTofu .*workspace default.*6 resources.*random_password.db {2}secret: bcrypt_hash, result/s,
  );
  expect(stdout).toMatch(/This would stop a migration: main.tf:3:1: variable "token" has no value/);
  expect((await cli(["inspect", join(dir, "motd.txt")])).stderr).toMatch(/not valid JSON/);
});
