// Engines: pulumi
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { cli, deploy, edit, exec, failedChecks, migrate, sample, stamps, TOKEN, write } from "./harness.ts";

let source, first, before;
const saved = tempDir("saved");
const file = (name) => join(source.out, name);
const pulumi = (args, input) => exec(source.out, "pulumi", [...args, "--stack", "dev", "--non-interactive"], { input });

beforeAll(async () => {
  source = deploy(sample);
  before = stamps(source.dir);
  first = await migrate(source, ["--var", `token=${TOKEN}`, "--json", "--strict"]);
  cpSync(source.root, saved, { recursive: true, filter: (path) => !/(node_modules|\.terraform)$/.test(path) });
});

describe("a migration", () => {
  test("is verified, and leaves the source as it was", () => {
    expect(first.report.checks.flatMap(({ problems }) => problems)).toEqual([]);
    expect(first.report.checks.map(({ name }) => name)).toEqual([
      "source-clean",
      "complete",
      "state",
      "outputs",
      "graph",
      "no-changes",
      "no-leaks",
      "source-unmoved",
      "types",
    ]);
    expect([first.status, first.report.verified, first.report.notes]).toEqual([0, true, []]);
    expect(first.stderr.match(/\[\d\/5\]/g)).toHaveLength(5);
    expect(stamps(source.dir)).toEqual(before);
  });

  test("reports each resource, and its time", () => {
    const { resources, seconds } = first.report;
    expect(resources).toHaveLength(6);
    expect(resources).toContainEqual({
      address: "random_password.db",
      type: "random_password",
      secrets: ["bcrypt_hash", "result"],
      target: "urn:pulumi:dev::infra::random:index/password:Password::db",
      pinned: [],
    });
    expect(resources.find(({ address }) => address === "terraform_data.app").secrets).toEqual([
      "input.password",
      "input.token",
      "output.password",
      "output.token",
    ]);
    expect(seconds.engines).toBeGreaterThan(0);
    expect(seconds.total).toBeGreaterThanOrEqual(seconds.engines);
  });

  test("stores each instance's own dependencies, by property", () => {
    const { resources } = JSON.parse(pulumi(["stack", "export"])).deployment;
    const { propertyDependencies, dependencies } = resources.find(({ urn }) => urn.endsWith("::tag.tag"));
    expect(dependencies).toEqual([expect.stringMatching(/::name\[0\]$/)]);
    expect(propertyDependencies).toEqual({ input: dependencies, __declared: dependencies });
  });

  test("writes a project that takes our packages from vendor/ alone", () => {
    const own = Object.entries(JSON.parse(readFileSync(file("package-lock.json"), "utf8")).packages).filter(([path]) =>
      /@iac-interop\/[^/]+$/.test(path),
    );
    expect(own.length).toBeGreaterThan(3);
    for (const [, { resolved }] of own) expect(resolved).toMatch(/^file:vendor\//);
    expect(readFileSync(file("MIGRATION.md"), "utf8")).toMatch(
      /\*\*Verified\.\*\* 6 resources.*## Retire the source.*## Roll back/s,
    );
  });
});

describe("a planted fault", () => {
  afterEach(() => {
    for (const name of readdirSync(source.out)) if (name !== "node_modules") rmSync(file(name), { recursive: true });
    cpSync(saved, source.root, { recursive: true });
  });

  async function verify(...failed) {
    const { status, report } = await cli(["verify", source.out, "--json"]);
    const problems = report.checks.flatMap(({ problems }) => problems).join("\n");
    expect([failedChecks(report), status], report.error ?? problems).toEqual([failed, failed.length > 0 ? 2 : 0]);
    return { problems, notes: report.notes.join("\n") };
  }

  function editState(change) {
    const checkpoint = JSON.parse(pulumi(["stack", "export", "--show-secrets"]));
    change(
      (name) => checkpoint.deployment.resources.find(({ urn }) => urn.endsWith(`::${name}`)),
      checkpoint.deployment,
    );
    pulumi(["stack", "import"], JSON.stringify(checkpoint));
  }

  test("source-clean: a change that was never applied, and types: code that runs with a wrong type", async () => {
    edit(join(source.dir, "main.tf"), '"kept"', '"edited"');
    writeFileSync(file("extra.ts"), 'export const size: number = "large";');
    expect((await verify("source-clean", "types")).problems.split("\n")).toEqual([
      "The source would update terraform_data.lone, and the target would not.",
      expect.stringMatching(/^extra.ts\(1,14\): error TS2322/),
    ]);
  });

  test("source-clean: a pending move", async () => {
    edit(
      join(source.dir, "main.tf"),
      'resource "terraform_data" "lone"',
      'moved {\n from = terraform_data.lone\n to = terraform_data.solo\n}\nresource "terraform_data" "solo"',
    );
    expect((await verify("source-clean", "complete")).problems).toMatch(/terraform_data.solo has a `moved` block/);
  });

  test("the same change on both sides is a note, and another value is not", async () => {
    edit(join(source.dir, "main.tf"), '"kept"', '"edited"');
    edit(file("index.ts"), '"kept"', '"edited"');
    expect((await verify()).notes).toMatch(/the target plans the same: update terraform_data.lone/);
    edit(file("index.ts"), '"edited"', '"other"');
    expect((await verify("source-clean", "no-changes")).problems).toMatch(/the target would give it another input/);
  });

  test("complete: a resource left out of both program and state", async () => {
    edit(file("index.ts"), /new terraform\.Data\(\s*"lone",.*?\);/s, "");
    editState(
      (entry, deployment) => (deployment.resources = deployment.resources.filter((each) => each !== entry("lone"))),
    );
    expect((await verify("complete")).problems).toMatch(
      /terraform_data.lone is in the source's state.*\nterraform_data.lone is in the source's configuration/,
    );
  });

  test("state: a hash stored as [secret], a secret made plain, and other private bytes", async () => {
    editState((entry) => {
      entry("db").outputs.bcryptHash.plaintext = '"[secret]"';
      entry("app").outputs.output.token = TOKEN;
      entry("name[1]").outputs.__meta = JSON.stringify({ schema_version: "0", private_state: btoa("{}") });
    });
    const { problems } = await verify("state", "no-leaks");
    expect(problems).toContain("random_password.db has another value at bcrypt_hash");
    expect(problems).toContain("terraform_data.app is no longer secret at output.token");
    expect(problems).toContain("random_pet.name[1] has other private data");
  });

  test("outputs: one lost, one made plain and one rounded", async () => {
    edit(file("index.ts"), "export const name", "const name");
    edit(file("index.ts"), /export const big = .*/, "export const big = 9007199254740992;");
    edit(
      file("index.ts"),
      /export const hidden = (.*?);/s,
      'export const hidden = (await import("@pulumi/pulumi")).unsecret($1);',
    );
    const { problems } = await verify("outputs");
    expect(problems).toMatch(/big has another value.*hidden is not secret.*name is missing/s);
  });

  test("graph: a reference turned into a literal, and each lifecycle option changed", async () => {
    edit(file("index.ts"), /text: [^\n}]*\.id/, `text: "${source.run("output", "-raw", "name")}"`);
    edit(file("index.ts"), "protect: true", "deleteBeforeReplace: false");
    edit(file("index.ts"), /ignoreChanges: \[.*?\]/, "retainOnDelete: true");
    const { problems } = await verify("graph");
    expect(problems).toContain(
      "module.tag.terraform_data.tag depends on random_pet.name in the source, and not in the target",
    );
    for (const option of ["prevent_destroy", "create_before_destroy", "ignore_changes", "retainOnDelete"])
      expect(problems).toContain(`differs in ${option}`);
  });

  test("no-changes: a wrong input, and an object that waits to be deleted", async () => {
    edit(file("motd.txt"), "Welcome", "Goodbye");
    editState((entry, { resources }) => resources.push({ ...entry("lone"), id: "old", delete: true }));
    const { problems } = await verify("complete", "no-changes");
    expect(problems).toContain("The target would update terraform_data.app (input)");
    expect(problems).toContain("The target would delete terraform_data.lone");
  });

  test("a wrong secret in the stack's config is not taken for the source's own change", async () => {
    pulumi(["config", "set", "--secret", "token"], TOKEN);
    expect((await verify("source-clean")).problems).toMatch(/would change terraform_data.app. Set TF_VAR_token/);
  });

  test("no-leaks: a secret that the source left unmarked, and an escaped one", async () => {
    const { resources } = JSON.parse(source.run("state", "pull"));
    const { password } = resources.find(({ name }) => name === "app").instances[0].attributes.output.value;
    write(source.out, { "notes/db.txt": `postgres://admin:${password}@db` });
    appendFileSync(file("index.ts"), `void ${JSON.stringify(TOKEN)};\n`);
    const { problems } = await verify("no-leaks");
    expect(problems).toMatch(
      /index.ts holds a secret of var.token.*notes\/db.txt holds a secret of random_password.db/s,
    );
    expect(problems).not.toContain(password);
  });

  test("source-unmoved: the source was applied since", async () => {
    source.run("taint", "terraform_data.lone");
    source.run("untaint", "terraform_data.lone");
    expect((await verify("source-unmoved")).problems).toMatch(/serial 3, not 1/);
  });

  test("a wrong passphrase is an error, and no check", async () => {
    const { status, stderr } = await cli(["verify", source.out], { more: { PULUMI_CONFIG_PASSPHRASE: "wrong" } });
    expect([status, stderr]).toEqual([1, expect.stringContaining("The passphrase does not open")]);
  });
});

describe("the new project", () => {
  test("sdk adds a class, a data source and a new provider, and nothing if one is unknown", async () => {
    const untouched = stamps(file("sdks"));
    const refused = await cli(["sdk", "random_id", "random_nonsense"], { cwd: source.out });
    expect([refused.status, refused.stderr, stamps(file("sdks"))]).toEqual([
      1,
      expect.stringContaining("no resource type random_nonsense"),
      untouched,
    ]);

    const { status, stdout, stderr } = await cli(["sdk", "random_id", "time_static", "data.local_file"], {
      cwd: file("modules"),
    });
    expect([status, stdout], stderr).toEqual([
      0,
      expect.stringContaining("Locked registry.opentofu.org/hashicorp/time"),
    ]);
    appendFileSync(
      file("index.ts"),
      `import * as time from "./sdks/time/index.ts";
new random.Id("extra", { byteLength: 4 }, { provider: randomProvider });
new time.Static("now", {}, { provider: new time.Provider("time", {}) });\n`,
    );
    exec(source.out, "npm", ["run", "check"]);
    expect(pulumi(["preview"])).toMatch(/3 to create/);
    cpSync(join(saved, "new/index.ts"), file("index.ts"));
  });

  test("is verified after it is moved and installed afresh, with no provider mirror", async () => {
    const moved = join(tempDir(), "elsewhere");
    cpSync(source.out, moved, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
    const config = join(tempDir(), "offline.tfrc");
    writeFileSync(config, "provider_installation {}\n");
    const { status, stdout } = await cli(["verify", moved], { more: { TF_CLI_CONFIG_FILE: config } });
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/Verified\. 6 resources and 3 outputs.*pulumi preview --stack dev/s),
    ]);
  });
});
