// Engines: pulumi
import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { app, deployApp, place, textOf } from "./cdktf-app.ts";
import { cli, deploy, edit, exec, failedChecks, migrate, stamps, write } from "./harness.ts";

const leave = (dir, out, ...flags) => cli(["migrate", dir, "--to", "terraform", "--out", out, "--json", ...flags]);
const usual = ["--var", "size=2", "--allow-plaintext-state"];

describe("a cdktf app of two stacks", () => {
  let source, out, before, result;
  beforeAll(async () => {
    source = deployApp("cdktf", "terraform");
    out = join(source.root, "new");
    before = stamps(source.dir);
    result = await leave(source.dir, out, ...usual);
  });

  test("becomes verified projects, in order, and is not written to", () => {
    expect(result.report.error ?? result.report.checks.flatMap(({ problems }) => problems)).toEqual([]);
    expect([result.status, result.report.checks.length, result.report.notes]).toEqual([0, 8, []]);
    expect(result.report.stacks.map(({ name }) => name)).toEqual(["base", "web"]);
    expect(result.report.resources).toContainEqual(
      expect.objectContaining({
        stack: "web",
        target: "terraform_data.site_login",
        secrets: ["input.password", "output.password"],
      }),
    );
    expect(stamps(source.dir)).toEqual(before);
  });

  test("reads as a person would write it, and the engine has nothing to format or to change", () => {
    exec(out, "tofu", ["fmt", "-check", "-recursive"]);
    for (const stack of ["base", "web"]) exec(join(out, stack), "terraform", ["plan", "-detailed-exitcode"]);
    const [base, web] = ["base", "web"].map((stack) => textOf(join(out, stack), /\.tf$/));
    expect(base).toContain('  subject {\n    common_name = "example.com"\n  }');
    expect(base).toMatch(
      /moved \{\n {2}from = random_pet.Database_Naming_[\dA-F]{8}\n {2}to {3}= random_pet.database_naming\n/,
    );
    expect(web).toContain("sensitive(data.terraform_remote_state.base.outputs.database_admin_password_result)");
    expect(web).toContain("input = <<-EOT\n    echo $${HOME}\n    exit 0\n  EOT");
    expect(web).toContain('triggers_replace = jsonencode({\n    a = [1]\n    b = "x"\n  })');
    expect(web).toContain('source = "./modules/site_tag"');
    expect(web + base).not.toMatch(/backend "|marker-|cross-stack/);
  });

  test("inspect reads a stack's folder", async () => {
    const { report } = await cli(["inspect", join(source.dir, "cdktf.out", "stacks", "base"), "--json"]);
    expect(report.resources).toHaveLength(5);
  });

  test("inspect reads the app", async () => {
    const { report } = await cli(["inspect", source.dir, "--json"], { more: { TF_VAR_size: "2" } });
    expect(report.resources.filter(({ stack }) => stack === "base")).toHaveLength(5);
  });

  test("keeps its secrets in private files", () => {
    const files = ["terraform.tfstate", "secrets.auto.tfvars.json", "terraform.tfstate.backup"].map((name) =>
      join(out, "base", name),
    );
    expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
    expect(readFileSync(files[1], "utf8")).toContain("marker-default-token");
    expect(result.stdout + result.stderr + readFileSync(join(out, "MIGRATION.md"), "utf8")).not.toContain(
      source.password,
    );
  });

  test("verify catches what is planted in the new projects, and a source that was applied since", async () => {
    const copy = join(source.root, "planted");
    cpSync(out, copy, { recursive: true, verbatimSymlinks: true });
    edit(join(copy, "base", "database.tf"), "prevent_destroy = true", "prevent_destroy = false");
    edit(join(copy, "base", "terraform.tfstate"), /"bcrypt_hash": "/, '"bcrypt_hash": "x');
    edit(join(copy, "web", "site.tf"), "exit 0", "exit 1");
    edit(join(copy, "web", "outputs.tf"), 'output "tagId"', 'output "other"');
    edit(join(copy, "migration.json"), /"serial": /, '"serial": 1');
    write(copy, { "web/extra.tf": `resource "terraform_data" "extra" {}\n# ${source.password}\n` });
    const { status, report } = await cli(["verify", copy, "--json"]);
    expect([status, failedChecks(report)]).toEqual([
      2,
      ["complete", "state", "outputs", "graph", "no-changes", "no-leaks", "source-unmoved"],
    ]);
  });

  test("an existing cdktf.out migrates without the app being run, one stack at a time", async () => {
    const target = join(source.root, "from-output");
    const { status, report } = await leave(
      join(source.dir, "cdktf.out"),
      target,
      "--only",
      "base",
      "--allow-plaintext-state",
    );
    expect([status, report.stacks.length]).toEqual([0, 1]);
    expect(textOf(join(target, "base"), /\.tf$/)).toBe(textOf(join(out, "base"), /\.tf$/));
    expect((await cli(["retire", target, "--yes"])).stderr).toMatch(/web still reads a state .* It has not moved/);
  });

  test("retire takes the reader first, and rollback gives both stacks back", async () => {
    const states = () =>
      ["base", "web"].map((name) => exec(join(source.dir, "cdktf.out/stacks", name), "terraform", ["state", "list"]));
    const deployed = states();
    expect((await cli(["retire", out, "--only", "base", "--yes"])).stderr).toMatch(/web still reads a state/);
    const { status, stdout, stderr } = await cli(["retire", out, "--yes"]);
    expect([status, stdout], stderr).toEqual([0, expect.stringMatching(/web.*\n.*base/)]);
    expect(states()).toEqual(Array(2).fill(expect.stringMatching(/^terraform_data.retired\w+\n$/)));
    expect(await cli(["rollback", out, "--yes"])).toMatchObject({ status: 0 });
    expect(states()).toEqual(deployed);
    expect(() => exec(join(out, "base"), "terraform", ["plan"])).toThrow(/retired_by_iac_interop/);
  });

  test.each([
    [["--var", "size=2"], /In the stack base: The state holds secrets .* Add --allow-plaintext-state/],
    [["--only", "nope"], /The app has no stack nope. Its stacks are: base, web/],
    [["--only", "web"], /web depends on base. Move them together/],
    [["--backend", "s3://b"], /--backend does not apply to a migration from a cdktf app to Terraform/],
  ])("%j is refused, and nothing is written", async (flags, message) => {
    const { status, report } = await leave(source.dir, join(source.root, "refused"), ...flags);
    expect([status, report.error, existsSync(join(source.root, "refused"))]).toEqual([
      1,
      expect.stringMatching(message),
      false,
    ]);
  });
});

const synthesized = (json, dependencies = []) => ({
  "manifest.json": JSON.stringify({ stacks: { a: { dependencies } } }),
  "stacks/a/cdk.tf.json": JSON.stringify(json),
});

test.each([
  [
    "a failed synth",
    { ...app("cdktf"), "main.js": 'throw new Error("no region")' },
    /failed to synthesize[^]*no region/,
  ],
  ["an app that does not synthesize", { ...app("cdktf"), "main.js": "" }, /wrote no .*manifest.json/],
  [
    "an unresolved token",
    synthesized({ locals: { a: ["${TFTOKEN[TOKEN.1]}"] } }),
    /stack a has an unresolved token at locals.a.0/,
  ],
  ["a damaged number token", synthesized({ locals: { a: -1.621912442518277e299 } }), /unresolved token at locals.a/],
  ["a missing dependency", synthesized({}, ["b"]), /a depends on the stack b, which is missing/],
  [
    "a missing stack",
    { ...synthesized({}), "manifest.json": '\ufeff{"stacks":{"b":{}}}' },
    /cdk.tf.json of the stack b is missing/,
  ],
  ["a stack that is not deployed", synthesized({ locals: { a: 1 } }), /In the stack a: There is no state/],
])("%s gets a clear error, and nothing is written", async (_, files, message) => {
  const { root, dir } = place(files);
  const before = stamps(dir);
  const { status, report } = await leave(dir, join(root, "new"));
  expect([status, report.error, existsSync(join(root, "new"))]).toEqual([1, expect.stringMatching(message), false]);
  expect(stamps(dir)).toEqual(before);
});

test("TF_ENCRYPTION stands in for --allow-plaintext-state, as it does from Pulumi", async () => {
  const { root, dir } = place(
    synthesized({ terraform: { backend: { local: {} } }, resource: { random_password: { db: { length: 20 } } } }),
  );
  for (const args of [["init"], ["apply", "-auto-approve"]]) exec(join(dir, "stacks/a"), "tofu", args);
  const TF_ENCRYPTION = `key_provider "pbkdf2" "key" { passphrase = "a passphrase that is long enough" }
method "aes_gcm" "new" { keys = key_provider.pbkdf2.key }
method "unencrypted" "old" {}
state {
  method = method.aes_gcm.new
  fallback { method = method.unencrypted.old }
}`;
  const out = join(root, "new");
  const { report } = await cli(["migrate", dir, "--to=terraform", "--out", out, "--json"], { more: { TF_ENCRYPTION } });
  expect([report.error, report.verified]).toEqual([undefined, true]);
  expect(readFileSync(join(out, "a/terraform.tfstate"), "utf8")).toContain('"encrypted_data"');
});

test("a plain project in JSON syntax migrates to Pulumi", async () => {
  const resource = {
    tls_private_key: { key: { algorithm: "ED25519" } },
    tls_cert_request: {
      request: { private_key_pem: "${tls_private_key.key.private_key_pem}", subject: { common_name: "a" } },
    },
  };
  const { status, report } = await migrate(deploy({ "main.tf.json": JSON.stringify({ resource }) }), ["--json"]);
  expect([report.error, status, report.resources.length]).toEqual([undefined, 0, 2]);
});
