// Engines: pulumi, bridge
import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { inspect, migrate, retire, rollback, verify } from "@iac-interop/migrate";
import { tempDir, withBridge } from "@iac-interop/testbed";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { copySite, edit, failedChecks, hclOf, stamps } from "./stack.ts";

const program = `
const pulumi = require("@pulumi/pulumi");
const { bridged } = require("./sdk.js");
const [random, tls, local] = [bridged("random", "3.9.0"), bridged("tls", "4.3.0"), bridged("local", "2.9.0")];
const Pet = random.resource("Pet");
const config = new pulumi.Config();

class Team extends pulumi.ComponentResource {
  constructor(name) {
    super("site:index:" + name, name);
    this.pet = new Pet("mascot", { length: 3 }, { parent: this });
  }
}
const [red] = [new Team("Red"), new Team("Blue")];

const password = new (random.resource("Password", ["result"]))(
  "db",
  { length: 20, overrideSpecial: "!$%{" },
  { protect: true, ignoreChanges: ["keepers"] },
);
const key = new (tls.resource("PrivateKey", ["privateKeyPem"]))("ca", { algorithm: "ED25519" }, { deleteBeforeReplace: false });
new (tls.resource("CertRequest"))("ca", { privateKeyPem: key.privateKeyPem, subjects: [{ commonName: red.pet.id }] });
new Pet("app", {
  keepers: {
    Url: pulumi.interpolate\`https://\${red.pet.id}.example.com\`,
    "a.b": "\\\${not.code} %{if} \\"q\\"\\n",
    token: config.requireSecret("token"),
    dsn: pulumi.interpolate\`marker-scheme://\${password.result}@db\`,
  },
});
new Pet("loud", { prefix: red.pet.id.apply((id) => id.toUpperCase()) }, { retainOnDelete: true });
new (local.resource("File"))("motd", { filename: config.require("file"), content: "Welcome" });

exports.mascot = red.pet.id;
exports["db password"] = password.result;
exports.fixed = { list: [1, "two", null] };
`;

const root = tempDir("checks");
const [source, out, motd] = [join(root, "with space"), join(root, "out"), join(root, "motd")];
let bench, env, report, before;
const pulumi = (args, options) => bench.run(source, "pulumi", args, { ...options, env });
const tofu = (dir, args, more) => bench.run(dir, "tofu", args, { env: { ...env, ...more } });
const move = (to, more) => migrate({ env, dir: source, out: to, to: "terraform", ...more });

beforeAll(async () => {
  bench = await openWorkbench({ cloud: false });
  env = withBridge(bench.env);
  copySite(source, program);
  // The state is inside the project, so that any write to it shows.
  writeFileSync(join(source, "Pulumi.yaml"), "\uFEFFname: site\r\nruntime: nodejs\r\nbackend:\r\n  url: file://.\r\n");
  await pulumi(["stack", "init", "other"]);
  await pulumi(["stack", "init", "dev"]);
  await pulumi(["config", "set", "--secret", "token"], { input: "marker-t0ken" });
  await pulumi(["config", "set", "file", motd]);
  await pulumi(["up", "--yes", "--skip-preview"]);
  before = stamps(source);
  report = await move(out, { allowPlaintextState: true });
});
afterAll(() => bench?.stop());

describe("a stack on Pulumi's own bridge", () => {
  test("is verified, has an empty plan, and is not written to", async () => {
    expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
    expect(report.checks).toHaveLength(8);
    expect(stamps(source)).toEqual(before);
    await tofu(out, ["plan", "-detailed-exitcode"]);
    await tofu(out, ["fmt", "-check"]);
    expect(await tofu(out, ["output", "-raw", "db_password"])).toBe(
      await pulumi(["stack", "output", "--show-secrets", "db password"]),
    );
  });

  test("gets references, pinned values, options, and names that do not meet", () => {
    const hcl = hclOf(out).replace(/ +/g, " ");
    for (const text of [
      'resource "random_pet" "red_mascot"',
      'resource "random_pet" "blue_mascot"',
      'Url = "https://${random_pet.red_mascot.id}.example.com"',
      '"a.b" = "$${not.code} %%{if} \\"q\\"\\n"',
      "token = var.token",
      "${random_password.db.result}",
      "common_name = random_pet.red_mascot.id",
      "private_key_pem = tls_private_key.ca.private_key_pem",
      "depends_on = [random_pet.red_mascot]",
      "create_before_destroy = true",
      "ignore_changes = [keepers]",
      "value = random_pet.red_mascot.id",
    ])
      expect(hcl).toContain(text);
    expect(report.resources.filter(({ pinned }) => pinned.length > 0)).toMatchObject([
      { target: "random_pet.loud", pinned: ["prefix"] },
    ]);
    expect(report.notes.join("\n")).toMatch(
      /The others are: other[^]*"db password" is now db_password[^]*loud has retainOnDelete[^]*prefix pinned/,
    );
  });

  test("has its secrets only in two private files", () => {
    const open = hclOf(out) + ["MIGRATION.md", "migration.json"].map((name) => readFileSync(join(out, name), "utf8"));
    expect(open + JSON.stringify(report)).not.toContain("marker-");
    for (const name of ["terraform.tfstate", "secrets.auto.tfvars.json"])
      expect(statSync(join(out, name)).mode & 0o077).toBe(0);
  });

  test("is inspected", async () => {
    const { resources, outputs, source: origin } = await inspect({ env, path: source });
    expect(resources.map(({ address }) => address)).toEqual(report.resources.map(({ address }) => address));
    expect(resources.find(({ address }) => address.endsWith("::db")).secrets).toEqual(["bcryptHash", "result"]);
    expect(outputs).toContainEqual({ name: "db password", secrets: [""] });
    expect(origin).toMatchObject({ tool: "pulumi", workspace: "dev", lineage: report.source.lineage });
  });

  test("needs leave to write secrets in clear, or encryption", async () => {
    const other = join(root, "encrypted");
    await expect(move(other, { verify: false })).rejects.toThrow(/random_password\.db.*--allow-plaintext-state/);
    const keys =
      'key_provider "pbkdf2" "k" { passphrase = "a long passphrase for tests" }\nmethod "aes_gcm" "m" { keys = key_provider.pbkdf2.k }\n';
    await expect(move(other, { verify: false, env: { ...env, TF_ENCRYPTION: keys } })).rejects.toThrow(
      /does not encrypt/,
    );
    expect(existsSync(other)).toBe(false);
    const { checks } = await move(other, {
      env: { ...env, TF_ENCRYPTION: `${keys}state { method = method.aes_gcm.m }` },
    });
    expect(checks.filter(({ ok }) => !ok)).toEqual([]);
    expect(existsSync(join(other, "secrets.auto.tfvars.json"))).toBe(false);
    expect(readFileSync(join(other, "terraform.tfstate"), "utf8")).not.toContain("marker-");
  });
});

describe("each check catches its fault", () => {
  async function verified(plant) {
    const copy = join(tempDir("fault"), "out");
    cpSync(out, copy, { recursive: true, verbatimSymlinks: true });
    await plant(copy);
    return verify({ env, out: copy });
  }
  const problemsOf = ({ checks }, name) => checks.find((check) => check.name === name).problems.join("\n");
  function editState(dir, change) {
    const file = join(dir, "terraform.tfstate");
    const state = JSON.parse(readFileSync(file, "utf8"));
    change(state, (type) => state.resources.find((each) => each.type === type).instances[0]);
    writeFileSync(file, JSON.stringify(state));
  }

  // None of these shows in the target's plan.
  test("complete, state, outputs, graph and no-leaks", async () => {
    const result = await verified(async (dir) => {
      await tofu(dir, ["state", "rm", "-backup=-", "random_pet.blue_mascot"]);
      rmSync(join(dir, "blue.tf"));
      editState(dir, (state, instanceOf) => {
        instanceOf("random_password").attributes.bcrypt_hash = "[secret]";
        instanceOf("tls_cert_request").private = Buffer.from('{"a":"MQ=="}').toString("base64");
        delete state.outputs.fixed;
      });
      edit(join(dir, "outputs.tf"), /output "fixed" \{[^]*?\n\}\n/, "");
      edit(join(dir, "main.tf"), /depends_on = .*/, "");
      edit(join(dir, "main.tf"), /ignore_changes += .*/, "");
      edit(join(dir, "main.tf"), /create_before_destroy = .*/, "");
      edit(join(dir, "main.tf"), /prevent_destroy += .*/, "");
      edit(join(dir, "main.tf"), "var.token", 'sensitive("marker-t0ken")');
    });
    expect(failedChecks(result)).toEqual(["complete", "state", "outputs", "graph", "no-leaks"]);
    expect(problemsOf(result, "complete")).toMatch(/random_pet\.blue_mascot is in the source's state, and not/);
    expect(problemsOf(result, "state")).toMatch(/db has another value at bcrypt_hash/);
    expect(problemsOf(result, "state")).toMatch(/ca has other private data/);
    expect(problemsOf(result, "outputs")).toMatch(/fixed is missing/);
    for (const fault of [
      /loud depends on random_pet\.red_mascot in the source/,
      /in ignore_changes/,
      /in create_before_destroy/,
      /in prevent_destroy/,
    ])
      expect(problemsOf(result, "graph")).toMatch(fault);
    expect(problemsOf(result, "no-leaks")).toMatch(/^main\.tf holds a secret/);
    expect(JSON.stringify(result)).not.toContain("marker-");
  });

  test("no-changes", async () => {
    const result = await verified((dir) => edit(join(dir, "blue.tf"), "length = 3", "length = 4"));
    expect(failedChecks(result)).toEqual(["no-changes"]);
    expect(problemsOf(result, "no-changes")).toMatch(/would replace random_pet\.blue_mascot/);
  });

  test("drift that both sides would put right is only a note", async () => {
    rmSync(motd);
    const result = await verify({ env, out }).finally(() => writeFileSync(motd, "Welcome"));
    expect(result.checks.filter(({ ok }) => !ok)).toEqual([]);
    expect(result.notes.join("\n")).toMatch(/the target plans the same: create local_file\.motd/);
  });

  test("source-clean", async () => {
    edit(join(source, "index.js"), '"Welcome"', '"Hello"');
    edit(join(source, "index.js"), "exports.mascot", 'new Pet("added", {});\nexports.mascot');
    const result = await verify({ env, out });
    expect(failedChecks(result)).toEqual(["source-clean"]);
    expect(problemsOf(result, "source-clean")).toMatch(/not deployed, and would replace .*motd \(content\)/);
    expect(problemsOf(result, "source-clean")).toMatch(/not deployed, and would create .*added/);
    writeFileSync(join(source, "index.js"), program);
  });

  test("source-unmoved, for the backend's state and for an export of it", async () => {
    const [state, fromFile] = [join(root, "export.json"), join(root, "from-file")];
    await pulumi(["stack", "export", "--show-secrets", "--file", state]);
    expect((await move(fromFile, { state, allowPlaintextState: true })).verified).toBe(true);
    await pulumi(["up", "--yes", "--skip-preview"]);
    for (const each of [out, fromFile])
      expect(failedChecks(await verify({ env, out: each }))).toEqual(["source-unmoved"]);
  });
});

test("retire guards the stack and rollback brings it back, and neither deletes anything", async () => {
  const options = { out: join(root, "switched"), env: { ...env, XDG_DATA_HOME: join(root, "data") } };
  await expect(retire({ ...options, out })).rejects.toThrow(/not retired, because a check failed:\n {2}source-unmoved/);
  await move(options.out, { allowPlaintextState: true, verify: false });
  await retire(options);
  await expect(pulumi(["preview", "--stack", "dev"])).rejects.toThrow(/RetiredSeeMigrationMd[^]*protect/);
  await tofu(options.out, ["plan", "-detailed-exitcode"]);
  await rollback(options);
  await pulumi(["preview", "--expect-no-changes", "--stack", "dev"]);
});
