// Engines: pulumi, bridge
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { providerBinary, tempDir, withBridge } from "@iac-interop/testbed";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, deploy, edit, env, exec, failedChecks, migrate, pathWithShims, TOKEN } from "./harness.ts";

// The bridge is given no folder of providers, and can download none: the migration hands it the source's.
withBridge(env);
const more = { TF_VAR_token: TOKEN };
const onBridge = (source) => migrate(source, ["--providers", "bridge", "--json"], { more });

describe("a project on Pulumi's terraform-provider plugin", () => {
  const files = {
    "main.tf": `
variable "token" {
  type      = string
  sensitive = true
}
variable "label" { default = "blue" }
variable "text" { default = "first" }
resource "random_password" "db" {
  length  = 20
  special = false
  lifecycle { prevent_destroy = true }
}
resource "random_pet" "name" {
  count   = 2
  keepers = { Label = var.label, "a.b" = "iac-interop-escaped:x" }
  lifecycle { create_before_destroy = true }
}
resource "random_id" "frozen" {
  byte_length = 4
  keepers     = { label = var.label }
  lifecycle { ignore_changes = all }
}
resource "random_shuffle" "order" {
  input = [var.token, "plain"]
  seed  = random_pet.name[0].prefix == null ? "no prefix" : "prefix"
}
resource "tls_private_key" "ca" { algorithm = "ED25519" }
resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  validity_period_hours = 8760
  allowed_uses          = ["cert_signing"]
  subject { common_name = "example" }
}
data "tls_public_key" "ca" { private_key_pem = tls_private_key.ca.private_key_pem }
resource "local_file" "note" {
  filename = "\${var.folder}/note.txt"
  content  = var.text
}
variable "folder" { default = "FOLDER" }
output "subject" { value = tls_self_signed_cert.ca.subject }
output "absent" { value = [random_pet.name[1].prefix] }
output "big" { value = 9007199254740993 }
output "public" {
  value     = data.tls_public_key.ca.public_key_openssh
  sensitive = true
}
`,
  };
  let source, report;
  const pulumi = (...args) => exec(source.out, "pulumi", [...args, "--stack", "dev"]);
  const opsOf = (name) =>
    JSON.parse(pulumi("preview", "--json", "--show-replacement-steps", "--refresh=false"))
      .steps.filter(({ urn }) => urn.endsWith(`::${name}`))
      .map(({ op }) => op);

  beforeAll(async () => {
    source = deploy(files, { apply: false });
    edit(join(source.dir, "main.tf"), "FOLDER", source.root);
    source.run("apply", "-auto-approve");
    ({ report } = await onBridge(source));
  });

  test("is verified, passes tsc, and names no plugin of ours", () => {
    expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
    expect(report.verified).toBe(true);
    expect(exec(source.out, "npx", ["tsc"])).toBe("");
    expect(readFileSync(join(source.out, "Pulumi.yaml"), "utf8")).not.toContain("plugins");
    expect(pulumi("stack", "export")).not.toMatch(/iac-interop-tf-host|__iacInterop/);
    expect(pulumi("stack", "export")).toContain('"name": "terraform-provider"');
  });

  test("a refresh changes nothing, leaves the copy of a secret encrypted, and is verified again", async () => {
    pulumi("up", "--yes", "--skip-preview", "--refresh", "--expect-no-changes");
    expect(pulumi("stack", "export")).not.toContain("marker-");
    const { report } = await cli(["verify", source.out, "--json"], { more });
    expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  });

  test("a replacement has Terraform's order, and ignore_changes holds", () => {
    pulumi("config", "set", "text", "second");
    expect(opsOf("note")).toEqual(["delete-replaced", "replace", "create-replacement"]);
    pulumi("config", "set", "label", "green");
    expect(opsOf("name[1]")).toEqual(["create-replacement", "replace", "delete-replaced"]);
    expect(opsOf("frozen")).toEqual([]);
    pulumi("up", "--yes", "--skip-preview");
    expect(readFileSync(join(source.root, "note.txt"), "utf8")).toBe("second");
  });

  test("the program refuses a number that the bridge would round", () => {
    edit(join(source.out, "index.ts"), "length: 20", "length: 9007199254740993n");
    expect(() => pulumi("preview", "--refresh=false")).toThrow(
      expect.objectContaining({ stdout: expect.stringMatching(/"db": length: Pulumi's providers would round/) }),
    );
  });

  test("sdk adds a class that runs on the bridge too", async () => {
    expect(await cli(["sdk", "random_uuid", "time_static"], { cwd: source.out })).toMatchObject({ status: 0 });
    for (const name of ["random", "time"])
      expect(readFileSync(join(source.out, `sdks/${name}/provider.ts`), "utf8")).toContain('bridge: "1.1.0"');
  });
});

test("every value that the bridge would round is refused with its path, and nothing is written", async () => {
  const source = deploy({
    "main.tf": `
resource "random_integer" "a" {
  min = 7227701560655103597
  max = 7227701560655103599
}
resource "random_integer" "b" {
  min = 1
  max = 2961068737224365485
}`,
  });
  const { status, stderr } = await onBridge(source);
  expect(status).toBe(1);
  expect(stderr).toMatch(/random_integer\.a: max: Pulumi's providers would round this number\. --providers hosted/);
  expect(stderr).toMatch(/random_integer\.b: max: /);
  expect(existsSync(source.out)).toBe(false);
});

test("terraform_data stays on the host with a note, and a change of the source's own is planned alike", async () => {
  const source = deploy({
    "main.tf": `
resource "random_pet" "name" { length = 2 }
resource "time_static" "born" {}
resource "terraform_data" "big" { input = [9007199254740993, time_static.born.unix] }`,
  });
  edit(join(source.dir, "main.tf"), "length = 2", "length = 3");
  const { report } = await migrate(source, ["--providers=bridge", "--json", "--allow-pending-changes"]);
  expect(failedChecks(report)).toEqual([]);
  expect(report.notes).toEqual([
    expect.stringContaining("terraform_data, so that still runs on iac-interop's host"),
    expect.stringContaining("the target plans the same: replace random_pet.name"),
  ]);
});

test("a private provider, which the bridge could not download, runs on our host beside a public one", async () => {
  const folder = tempDir("private-mirror");
  const binary = providerBinary("null");
  cpSync(dirname(binary), join(folder, "registry.acme.test/acme/null", ...binary.split(sep).slice(-3, -1)), {
    recursive: true,
  });
  const own = `{\n  filesystem_mirror { path = ${JSON.stringify(folder)} }`;
  writeFileSync(env.TF_CLI_CONFIG_FILE, readFileSync(env.TF_CLI_CONFIG_FILE, "utf8").replace("{", own));
  const source = deploy({
    "main.tf": `terraform {
  required_providers {
    null = { source = "registry.acme.test/acme/null" }
  }
}
resource "random_pet" "name" {}
resource "null_resource" "user" { triggers = { name = random_pet.name.id } }`,
  });
  const { report } = await onBridge(source);
  expect(report.error ?? failedChecks(report)).toEqual([]);
  expect(report.diagnostics.map(({ code }) => code)).toContain("private-provider");
  const sdk = (type) => JSON.parse(readFileSync(join(source.out, "sdks", type, "sdk.json"), "utf8"));
  expect([sdk("null").bridge, sdk("random").bridge]).toEqual([undefined, "1.1.0"]);
  expect((await cli(["verify", source.out])).status).toBe(0);
});

test("an ephemeral resource is refused with its line", async () => {
  const source = deploy({
    "main.tf": 'resource "random_pet" "name" {}\nephemeral "random_password" "token" { length = 12 }\n',
  });
  const { status, stderr, report } = await onBridge(source);
  expect(status).toBe(1);
  expect(report.diagnostics).toEqual([
    {
      severity: "error",
      code: "not-in-package",
      summary: "Pulumi's own providers have no ephemeral resources.",
      advice: "Use --providers hosted.",
      range: { file: "main.tf", line: 2 },
    },
  ]);
  expect(stderr).toMatch(/main\.tf:2: Pulumi's own providers have no ephemeral resources\. Use --providers hosted/);
});

describe("the imported state has the program's triggers and dependencies", () => {
  let source;
  beforeAll(() => {
    source = deploy({
      "main.tf": `resource "random_pet" "base" {}
resource "random_id" "user" {
  byte_length = 2
  keepers     = { base = random_pet.base.id }
  lifecycle { replace_triggered_by = [random_pet.base.id] }
}`,
    });
  });
  const stateIn = (out) => exec(out, "pulumi", ["stack", "export", "--stack", "dev"]);
  const whole = {
    replacementTrigger: expect.anything(),
    propertyDependencies: { keepers: [expect.stringMatching(/::base$/)] },
  };
  const userIn = (out) => JSON.parse(stateIn(out)).deployment.resources.find(({ urn }) => urn.endsWith("::user"));

  async function moved(name, flags, failing = "never") {
    const out = join(source.root, name);
    const PATH = pathWithShims({ pulumi: `case "$*" in ${failing}) echo "no credentials" >&2; exit 1;; esac` });
    return {
      out,
      ...(await migrate({ ...source, out }, ["--providers=bridge", "--json", ...flags], { more: { PATH } })),
    };
  }

  test("with --no-verify", async () => {
    expect(userIn((await moved("unchecked", ["--no-verify"])).out)).toMatchObject(whole);
  });

  test("after a refresh that failed", async () => {
    const { out, status } = await moved("unrefreshed", [], "*--refresh=true*");
    expect([status, userIn(out)]).toMatchObject([2, whole]);
  });

  test("or else verify fails, writes nothing, and says how to complete it", async () => {
    const { out, report } = await moved("unrun", ["--no-verify"], '*" preview "*');
    expect(report.diagnostics.map(({ code }) => code)).toContain("state-incomplete");
    const before = stateIn(out);
    const { checks } = (await cli(["verify", out, "--json"])).report;
    expect(checks.find(({ name }) => name === "graph").problems).toEqual([
      expect.stringMatching(/random_id.user lacks triggers.* run `pulumi up`/),
    ]);
    expect(stateIn(out)).toBe(before);
    exec(out, "pulumi", ["up", "--yes", "--skip-preview", "--stack", "dev"]);
    expect(userIn(out)).toMatchObject(whole);
    expect((await cli(["verify", out])).status).toBe(0);
  });
});
