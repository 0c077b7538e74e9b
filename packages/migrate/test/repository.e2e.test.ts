// Engines: pulumi, terragrunt, older-random
// A repository with local states. Each test starts where the last one ended.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { olderRandomBinary, olderRandomVersion, providerBinary, providerVersions, tempDir } from "@iac-interop/testbed";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { beforeAll, expect, test } from "vitest";
import { cli, exec, write } from "./harness.ts";

const root = tempDir("repository");
const [dir, out, mirror] = ["infra", "new", "mirror"].map((name) => join(root, name));
const more = { TF_CLI_CONFIG_FILE: join(root, "cli.tfrc") };
const command = (...args) => cli(args, { cwd: root, more });
const migrate = (...flags) =>
  command("migrate", "infra", "--to=pulumi", "--out=new", "--estate=estate.yaml", "--json", ...flags);
const statuses = ({ stacks }) => Object.fromEntries(stacks.map(({ name, status }) => [name, status]));

const pet = (version) => `terraform {
  required_providers {
    random = { source = "hashicorp/random", version = "${version}" }
  }
}
module "pet" { source = "../modules/pet" }
`;
const unit = (name) =>
  `unit "${name}" {\n source = "../units/note"\n path = "${name}"\n values = { text = "${name}" }\n}\n`;

beforeAll(() => {
  for (const [version, binary] of [
    [olderRandomVersion, olderRandomBinary()],
    [providerVersions.random, providerBinary("random")],
  ])
    cpSync(
      binary,
      join(
        mirror,
        "registry.opentofu.org/hashicorp/random",
        version,
        PLATFORM,
        `terraform-provider-random_v${version}`,
      ),
    );
  write(root, { "cli.tfrc": `provider_installation {\n filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}` });
  write(dir, {
    "modules/pet/main.tf": 'resource "random_pet" "this" {}\noutput "name" { value = random_pet.this.id }',
    "modules/note/main.tf": 'variable "text" { type = string }\nresource "terraform_data" "note" { input = var.text }',
    "base/main.tf": `${pet(olderRandomVersion)}output "name" { value = module.pet.name }`,
    "web/main.tf": `${pet(providerVersions.random)}data "terraform_remote_state" "base" {
      backend = "local"
      config  = { path = "../base/terraform.tfstate" }
    }
    resource "terraform_data" "page" { input = data.terraform_remote_state.base.outputs.name }`,
    "locked/main.tf": `terraform {\n backend "s3" {\n bucket = "b"\n key = "k"\n region = "us-east-1"\n profile = "absent"\n }\n}`,
    "root.hcl": `remote_state {
      backend  = "local"
      generate = { path = "backend.tf", if_exists = "overwrite" }
      config   = { path = "\${get_parent_terragrunt_dir()}/states/\${basename(get_terragrunt_dir())}.tfstate" }
    }`,
    "units/note/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }
      terraform { source = "\${get_repo_root()}/modules/note" }
      inputs = { text = values.text }`,
    "notes/terragrunt.stack.hcl": unit("dev") + unit("prod"),
  });
  exec(dir, "git", ["init"]);
  for (const name of ["base", "web"])
    for (const args of [["init"], ["apply", "-auto-approve"]]) exec(join(dir, name), "tofu", args, { env: more });
  const flags = ["--non-interactive", "--no-auto-provider-cache-dir"];
  exec(join(dir, "notes"), "terragrunt", ["stack", "run", ...flags, "apply"], { env: more });
});

test("inspect gives a report with every stack, its links, and what would stop it", async () => {
  expect((await command("discover", "infra", "--out=estate.yaml")).status).toBe(0);
  const { stdout } = await command("inspect", "infra", "--estate=estate.yaml");
  expect(stdout).toMatch(/`notes` \| `prod` \| 1 .*```mermaid.*base\/dev"\] --> .*locked\/dev.*absent/s);
});

test("a stack with no credentials fails by name, and the others move, each on its own version of a provider", async () => {
  const { status, report } = await migrate();
  const verified = Object.fromEntries(
    ["base/dev", "web/dev", "notes/dev", "notes/prod"].map((name) => [name, "verified"]),
  );
  expect([status, statuses(report)], JSON.stringify(report.notes)).toEqual([
    1,
    { ...verified, "locked/dev": "failed" },
  ]);
  expect(report.diagnostics.find(({ stack }) => stack === "locked/dev").summary).toContain("absent");
  const locked = (name) => /version += "(.*)"/.exec(readFileSync(join(out, name, ".terraform.lock.hcl"), "utf8"))[1];
  expect([locked("base"), locked("web"), readdirSync(join(out, "modules")), existsSync(join(out, "locked"))]).toEqual([
    olderRandomVersion,
    providerVersions.random,
    ["pet.ts"],
    false,
  ]);
});

test("a retired producer is rolled back under a reader that has moved, which then reads its state again", async () => {
  const config = () => readFileSync(join(out, "web/Pulumi.dev.yaml"), "utf8");
  expect(config()).toContain("base/dev");
  for (const name of ["retire", "rollback"]) {
    const { status, stderr } = await command(name, "new", "--only=base", "--yes");
    expect(status, stderr).toBe(0);
  }
  expect(config()).not.toContain("base/dev");
  exec(join(dir, "base"), "tofu", ["plan", "-detailed-exitcode"], { env: more });
  exec(join(out, "web"), "pulumi", ["preview", "--stack=dev", "--expect-no-changes"], { env: more });
  expect(statuses((await migrate("--only=base")).report)).toEqual({ "base/dev": "verified" });
});
