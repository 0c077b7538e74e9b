// Engines: pulumi
// The source must be read as its owner's plan would read it, and what git ignored there must stay out of git.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, deploy, edit, env, exec, failedChecks, migrate, stamps, write } from "./harness.ts";

const git = (cwd, ...args) => exec(cwd, "git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args]);
const PLACED = `resource "terraform_data" "place" { triggers_replace = [path.module, file("\${path.module}/note.txt")] }`;

describe("a fresh clone in CI, with a downloaded module, a linked one, a remote state and TF_CLI_ARGS", () => {
  let source, more, result, before;
  const outputs = join(tempDir(), "github-output");

  beforeAll(async () => {
    const [repository, wrapper] = [tempDir("module"), tempDir("wrapper")];
    write(repository, { "main.tf": PLACED, "note.txt": "far" });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "first"]]) git(repository, ...args);
    source = deploy({ "real/main.tf": PLACED, "real/note.txt": "near", "main.tf": "" }, { apply: false });
    symlinkSync("real", join(source.dir, "linked"));
    write(source.dir, {
      "main.tf": `module "far" { source = "git::file://${repository}" }
module "near" { source = "./linked" }
variable "size" { default = "small" }
variable "zone" { default = "a" }
resource "random_pet" "server" { keepers = { size = var.size, zone = var.zone } }
data "terraform_remote_state" "net" {
  backend = "local"
  config  = { path = "net.json" }
}
output "where" { value = data.terraform_remote_state.net.config.path }`,
      "net.json": '{"version":4,"terraform_version":"1.11.5","serial":1,"lineage":"x","outputs":{},"resources":[]}',
      "big values.tfvars": 'size = "large"',
    });
    source.run("init");
    source.run("apply", "-auto-approve", "-var-file=big values.tfvars", "-var=zone=b");
    rmSync(join(source.dir, ".terraform"), { recursive: true });

    symlinkSync(exec(".", "sh", ["-c", "command -v tofu"]).trim(), join(wrapper, "tofu-bin"));
    writeFileSync(join(wrapper, "tofu"), `#!/bin/sh\ntofu-bin "$@" | tee -a ${outputs}\n`, { mode: 0o755 });
    more = { PATH: `${wrapper}:${env.PATH}`, TF_CLI_ARGS_plan: "-var-file='big values.tfvars' -var zone=b" };
    before = stamps(source.dir);
    result = await migrate(source, ["--json"], { more });
  });

  test("is verified with no pending change, writes no step output, and has no absolute path in its code", () => {
    expect(result.report.error ?? result.report.checks.flatMap(({ problems }) => problems)).toEqual([]);
    expect(result.report.diagnostics.map(({ code }) => code)).toEqual(["remote-state"]);
    expect([stamps(source.dir), existsSync(outputs)]).toEqual([before, false]);
    expect(readFileSync(join(source.out, "index.ts"), "utf8")).not.toContain(source.root);
  });

  test("a replacement on both sides fails source-clean, unless it is allowed", async () => {
    edit(join(source.dir, "main.tf"), "keepers = {", 'keepers = { new = "x",');
    edit(join(source.out, "index.ts"), "keepers: {", 'keepers: { new: "x",');
    const { report } = await cli(["verify", source.out, "--json"], { more });
    expect([failedChecks(report), report.checks[0].problems[0]]).toEqual([
      ["source-clean"],
      expect.stringMatching(/^Both sides would replace random_pet.server.* --allow-pending-changes/),
    ]);
    const allowed = await cli(["verify", source.out, "--allow-pending-changes"], {
      more: { ...more, TF_VAR_zone: "b" },
    });
    expect(allowed.status, allowed.stdout).toBe(0);
  });
});

test("git takes nothing from the new project that it ignored in the source, and other variable values find their files", async () => {
  const source = deploy({
    "main.tf": `variable "user" { default = "deploy" }
variable "env" { default = "prod" }
variable "token" { type = string }
variable "password" { type = string }
variable "size" { default = "small" }
resource "terraform_data" "key" { input = file("\${path.module}/keys/\${var.user}.pub") }
resource "terraform_data" "tags" { input = { Environment = var.env } }
resource "terraform_data" "login" { input = [var.token, var.password, file("\${path.module}/local.env")] }
variable "extra" { default = "none" }
output "extra" { value = try(file(var.extra), "default") }
variable "probe" { default = "../nothing.json" }
output "probe" { value = fileexists(var.probe) }
locals { over = "\${path.module}/\${var.size}.json" }
output "disk" { value = fileexists(local.over) ? jsondecode(file(local.over)).disk : 10 }`,
    ".gitignore": ".terraform/\r\n*.tfstate*\r\n*.auto.tfvars\r\n*.env\r\nkeys/*\r\n!keys/*.pub\r\n",
    "secrets.auto.tfvars": 'password = "marker-password"',
    ...{ "keys/deploy": "marker-key", "keys/deploy.pub": "public", "keys/other.pub": "other" },
    ...{ "prod/app.yaml": "marker-prod", "local.env": "marker-local" },
    ...{ "small.json": '{"disk": 20}', "large.json": '{"disk": 500}' },
  });
  mkdirSync(join(source.root, "repository"));
  write(source.root, { "shared.txt": "beside the source" });
  const [repository, out] = [join(source.root, "repository"), join(source.root, "repository/new")];
  const { report } = await migrate({ ...source, out }, ["--json"], { more: { TF_VAR_token: 'marker-t0ken-"q"\n' } });
  expect(report.error ?? report.checks.flatMap(({ problems }) => problems)).toEqual([]);
  expect(report.diagnostics).toMatchObject([{ code: "ignored-file", summary: expect.stringContaining("local.env") }]);

  write(repository, { ".gitignore": "*.tgz\n.terraform*\nnode_modules\n" });
  for (const args of [["init"], ["add", "."]]) git(repository, ...args);
  expect(git(repository, "ls-files")).toMatch(/keys\/other.pub[^]*large.json[^]*vendor\/.*tgz/);
  expect(() => git(repository, "grep", "--cached", "-l", "marker-")).toThrow(expect.objectContaining({ status: 1 }));

  git(repository, "clean", "-xdf", "--exclude=node_modules", "--exclude=local.env");
  const preview = exec(out, "pulumi", ["preview", "--stack=dev", "--config=size=large"]);
  expect(preview).toMatch(/disk *: 20 => 500/);
  expect(() => exec(out, "pulumi", ["preview", "--stack=dev", "--config=extra=prod/app.yaml"])).toThrow(
    expect.objectContaining({ stdout: expect.stringContaining("did not copy prod/app.yaml") }),
  );
  expect(() => exec(out, "pulumi", ["preview", "--stack=dev", "--config=extra=../shared.txt"])).toThrow(
    expect.objectContaining({ stdout: expect.stringContaining("../shared.txt is outside what the migration copied") }),
  );
});
