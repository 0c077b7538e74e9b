// Engines: pulumi
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, deploy, env, exec, migrate, pathWithShims, write } from "./harness.ts";

const files = {
  "main.tf": `terraform {
  backend "local" {}
}
variable "env" { type = string }
resource "terraform_data" "a" { input = [var.env, 9007199254740993] }
output "env" { value = var.env }`,
};

describe("dev, after the source was initialised for prod", () => {
  let source, deployed;
  const stateOf = (name) => readFileSync(join(source.dir, `${name}.tfstate`), "utf8");
  const use = (name) => source.run("init", "-reconfigure", `-backend-config=path=${name}.tfstate`);
  const command = (name, flags = ["--yes"], options = {}) => cli([name, source.out, ...flags], options);
  const contents = (text) => text.replace(/"serial":\s*\d+/, "").replace(/\s/g, "");
  const backups = join(env.XDG_DATA_HOME, "iac-interop", "retired");

  beforeAll(async () => {
    source = deploy(files, { apply: false });
    for (const name of ["prod", "dev"]) {
      use(name);
      source.run("apply", "-auto-approve", `-var=env=${name}`);
    }
    expect((await migrate(source, ["--var", "env=dev", "--no-verify"])).status).toBe(0);
    use("prod");
    deployed = { dev: stateOf("dev"), prod: stateOf("prod") };
  });

  test("retire changes nothing without --yes, for another stack, or while the state is locked", async () => {
    expect((await command("retire", [])).stderr).toMatch(/This will:\n.*\(dev.tfstate\)[^]*Add --yes/);
    expect((await command("retire", ["--stack", "prod"])).stderr).toMatch(/no stack prod. It has: infra\/dev/);

    // An apply holds the lock while it waits for its answer.
    const holder = tempDir();
    write(holder, { "main.tf": 'resource "terraform_data" "b" {}' });
    const apply = spawn("tofu", ["apply", `-state=${join(source.dir, "dev.tfstate")}`], { cwd: holder, env });
    let said = "";
    apply.stdout.on("data", (text) => (said += text));
    await expect.poll(() => said, { timeout: 60_000 }).toContain("Enter a value");
    const { status, stderr } = await command("retire");
    apply.stdin.end("no\n");
    await once(apply, "close");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/state lock/)]);
    expect({ dev: stateOf("dev"), prod: stateOf("prod") }).toEqual(deployed);
  });

  test("a retire that is killed before or after it saves the state leaves that state whole", async () => {
    const onProgress = (text, pid) => text.includes("[1/1]") && process.kill(-pid, "SIGKILL");
    expect((await command("retire", ["--yes"], { onProgress })).status).toBe(null);
    const more = { PATH: pathWithShims({ tofu: 'case "$*" in *"state push"*) kill -9 $PPID; exit 1;; esac' }) };
    expect((await command("retire", ["--yes"], { more })).status).toBe(null);
    expect(stateOf("dev")).toBe(deployed.dev);
    for (const name of readdirSync(backups)) renameSync(join(backups, name), join(tempDir(), name));
  });

  test("retire empties dev and not prod, once, and leaves a private backup and a guard", async () => {
    const { status, stderr } = await command("retire");
    expect(status, stderr).toBe(0);
    expect(stateOf("prod")).toBe(deployed.prod);
    expect(JSON.parse(stateOf("dev")).outputs).toEqual({});
    const [backup, ...others] = readdirSync(backups).map((name) => join(backups, name));
    expect([contents(readFileSync(backup, "utf8")), statSync(backup).mode & 0o777, others]).toEqual([
      contents(deployed.dev),
      0o600,
      [],
    ]);

    const retired = stateOf("dev");
    expect([(await command("retire")).stdout, stateOf("dev")]).toEqual(["There is nothing left to do.\n", retired]);
    use("dev");
    expect(() => source.run("plan", "-var=env=dev")).toThrow(/retired_by_iac_interop/);
    use("prod");
  });

  test("rollback refuses once the target has changed a resource", async () => {
    const pulumi = (args, input) => exec(source.out, "pulumi", [...args, "--stack=dev"], { input });
    const before = pulumi(["stack", "export", "--show-secrets"]);
    pulumi(["stack", "import"], before.replaceAll('"dev"', '"other"'));
    const { status, stderr } = await command("rollback");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/has changed terraform_data.a .* --to terraform/)]);
    pulumi(["stack", "import"], before);
  });

  test("a rollback that is killed between its steps is finished by the same command", async () => {
    const onProgress = (text, pid) => text.includes("[2/2]") && process.kill(-pid, "SIGKILL");
    expect((await command("rollback", ["--yes"], { onProgress })).status).toBe(null);
    expect(contents(stateOf("dev"))).toBe(contents(deployed.dev));
    expect((await command("rollback")).status).toBe(0);
    expect(() => exec(source.out, "pulumi", ["stack", "export", "--stack=dev"])).toThrow(/no stack named/);
    expect([(await command("rollback")).stdout, stateOf("prod")]).toEqual([
      "There is nothing left to do.\n",
      deployed.prod,
    ]);
  });
});

test("retire reaches the workspace that was migrated, and not the selected one", async () => {
  const source = deploy({ "main.tf": 'resource "terraform_data" "a" { input = terraform.workspace }' });
  source.run("workspace", "new", "staging");
  source.run("apply", "-auto-approve");
  await migrate(source, ["--no-verify"]);
  source.run("workspace", "select", "default");
  expect((await cli(["retire", source.out, "--yes"])).stdout).toMatch(/Retired the workspace "staging"/);
  expect(source.run("state", "list")).toBe("terraform_data.a\n");
  source.run("workspace", "select", "staging");
  expect(source.run("state", "list")).toMatch(/^terraform_data.retired\w+\n$/);
});
