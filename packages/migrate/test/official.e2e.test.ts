// Engines: pulumi, bridge, depot
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startDepot, tempDir, withBridge } from "@iac-interop/testbed";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cli, deploy, edit, env, exec, failedChecks, migrate, TOKEN } from "./harness.ts";

// `depot` is a provider of the testbed's, which is also built into a Pulumi plugin and package as @pulumi/aws is.

const depot = await startDepot(withBridge(env));
afterAll(() => depot.stop());
const more = { ...depot.env, TF_VAR_token: TOKEN };

const cloud = tempDir("cloud");
const logged = () => readFileSync(join(cloud, "log"), "utf8").trim().split("\n");

const REQUIRED = 'terraform {\n  required_providers {\n    depot = { source = "example/depot" }\n  }\n}\n';
const files = {
  "main.tf": `${REQUIRED}
variable "token" {
  type      = string
  sensitive = true
  nullable  = false
}
variable "quota" {
  type    = number
  default = null
}
variable "description" { default = "Logs" }

provider "depot" {
  root    = ${JSON.stringify(cloud)}
  retries = 3
  token   = var.token
  proxy { host_name = "proxy.example" }
}

data "depot_account" "this" {}
resource "time_static" "born" {}

resource "depot_bucket" "site" {
  bucket_name = "\${data.depot_account.this.account_name}-site"
  labels      = { Team_Name = "web", token = var.token }
  versioning { enabled = true }
  policy { min_age = 30 }
  alias { host_name = "www.example" }
  timeouts { update = "7m" }
}

resource "depot_bucket" "unnamed" {
  quota = var.quota
  zones = data.depot_account.this.zone
  dynamic "rule" {
    for_each = ["tmp/", "cache/"]
    content { key_prefix = rule.value }
  }
}

resource "depot_bucket" "logs" {
  bucket_name = "logs"
  description = var.description
  labels      = { of = depot_bucket.site.url, born = time_static.born.rfc3339 }
}

module "pages" {
  source     = "./pages"
  bucket     = depot_bucket.site.id
  depends_on = [depot_bucket.logs]
}

output "days" { value = depot_bucket.site.policy[0].min_age }
output "rules" { value = depot_bucket.unnamed.rule }
output "page" { value = module.pages.page }
output "key" {
  value     = depot_bucket.site.access_key
  sensitive = true
}
`,
  "pages/main.tf": `${REQUIRED}
variable "bucket" { type = string }
data "depot_account" "this" {}
resource "depot_object" "page" {
  bucket = var.bucket
  key    = "\${data.depot_account.this.account_name}.html"
  source = "\${path.module}/index.html"
}
resource "depot_object" "code" {
  bucket   = var.bucket
  key      = "code"
  filename = "\${path.module}/code.tar"
}
output "page" { value = depot_object.page.source }
`,
  "pages/index.html": "<p>First</p>",
  "pages/code.tar": "\0".repeat(1024),
};

let source;
const official = (out, flags = []) =>
  migrate({ ...source, out }, ["--providers", "official", "--json", ...flags], { more });
beforeAll(() => void (source = deploy(files)));

describe("a project on an official package", () => {
  let report, before;
  const pulumi = (...args) => exec(source.out, "pulumi", [...args, "--stack", "dev"], { env: more });
  const text = (path) => readFileSync(join(source.out, path), "utf8");
  const entry = (name) =>
    JSON.parse(pulumi("stack", "export")).deployment.resources.find(({ urn }) => urn.endsWith(`::${name}`));

  beforeAll(async () => {
    before = logged();
    ({ report } = await official(source.out));
  });

  test("is verified with no write, under the package's own tokens", () => {
    expect(report.error).toBeUndefined();
    expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
    expect(logged()).toEqual(before);
    expect(
      Object.fromEntries(report.resources.map(({ address, target }) => [address, target.split("::")[2]])),
    ).toMatchObject({
      "depot_bucket.site": "depot:storage/bucket:Bucket",
      "time_static.born": "time:index/static:Static",
    });
    expect(report.notes).toEqual([
      expect.stringContaining("no package of its own for time, so it runs on the bridge"),
      expect.stringContaining("generated name of depot_bucket.unnamed is kept"),
      expect.stringContaining("is now an asset"),
      expect.stringContaining("has defaults of its own"),
      expect.stringMatching(/replacing a resource can also replace.* This concerns depot_bucket.logs, /),
    ]);
    expect(text("Pulumi.yaml")).not.toContain("plugins");
    expect(JSON.parse(text("package.json")).dependencies["@depot/pulumi"]).toBe("3.0.0");
  });

  test("the program imports the package, has its names and shapes, and passes tsc", () => {
    expect(exec(source.out, "npx", ["tsc"])).toBe("");
    const program = text("index.ts").replace(/\s+/g, " ");
    expect(program).toContain('import * as depot from "@depot/pulumi"');
    expect(program).toContain('new depot.storage.Bucket("site", { name: ');
    expect(program).toContain(
      'versioning: { enabled: true, }, policy: { days: 30, }, aliases: [ { hostName: "www.example", }, ]',
    );
    expect(program).toContain('description: "Made by Terraform"');
    expect(text("modules/pages.ts")).toMatch(/source: new pulumi\.asset\.FileAsset\(/);
    expect(text("modules/pages.ts")).toMatch(/code: new pulumi\.asset\.FileArchive\(/);
  });

  test("a refresh changes nothing, and keeps the schema version and every secret", async () => {
    const { report } = await cli(["verify", source.out, "--json"], { more });
    expect(failedChecks(report)).toEqual([]);
    pulumi("up", "--yes", "--skip-preview", "--refresh", "--expect-no-changes");
    expect(logged()).toEqual(before);
    expect(JSON.parse(entry("site").outputs.__meta).schema_version).toBe("1");
    expect(pulumi("stack", "export")).not.toContain("marker-");
  });

  test("it takes an update, a new file and a replacement, and the generated name stays", () => {
    const { id } = entry("unnamed");
    pulumi("config", "set", "quota", "5");
    pulumi("config", "set", "description", "Other logs");
    edit(join(source.out, "index.ts"), "days: 30", "days: 31");
    writeFileSync(join(source.out, "pages/index.html"), "<p>Second</p>");
    pulumi("up", "--yes", "--skip-preview");
    const done = logged().slice(before.length);
    expect(done.filter((line) => line.endsWith(" logs"))).toEqual(["delete logs", "create within 1m0s logs"]);
    expect(done.filter((line) => !line.endsWith(" logs")).sort()).toEqual([
      // As in Terraform: its key comes from a data source that waits for the bucket that is replaced.
      "delete acme-site/acme.html",
      `update within 1m0s ${id}`,
      "update within 7m0s acme-site",
      "upload acme-site/acme.html",
    ]);
    expect(readFileSync(join(cloud, "acme-site/acme.html"), "utf8")).toBe("<p>Second</p>");
    expect(pulumi("stack", "export")).not.toContain("marker-");
  });

  test("it previews a new stack from nothing", () => {
    exec(source.out, "pulumi", ["stack", "init", "fresh", "--copy-config-from", "dev"], { env: more });
    const { changeSummary } = JSON.parse(
      exec(source.out, "pulumi", ["preview", "--json", "-s", "fresh"], { env: more }),
    );
    expect(changeSummary).toEqual({ create: 10 });
  });
});

describe("with --mapping", () => {
  let count = 0;
  async function withMapping(change) {
    const mapping = JSON.parse(exec(source.root, "pulumi", ["package", "get-mapping", "terraform", "depot@3.0.0"]));
    change(mapping);
    const folder = join(source.root, `mapped-${count++}`);
    mkdirSync(folder);
    writeFileSync(join(folder, "depot.json"), `\uFEFF${JSON.stringify(mapping, null, 1).replaceAll("\n", "\r\n")}`);
    const out = join(folder, "out");
    return { out, ...(await official(out, ["--mapping", join(folder, "depot.json"), "--no-verify"])) };
  }

  test("another version of the provider is reported before anything is written", async () => {
    const { status, stderr, report } = await withMapping((mapping) => (mapping.tfProviderVersion = "1.1.0"));
    const said = /@depot\/pulumi 3\.0\.0 holds version 1\.1\.0 of the provider, and the source has \S+ 1\.2\.0/;
    expect(status).toBe(0);
    expect(stderr.slice(0, stderr.indexOf("[3/5]"))).toMatch(said);
    expect(report.notes[0]).toMatch(said);
  });

  test("one for no provider of the project is reported", async () => {
    const { report } = await withMapping((mapping) =>
      Object.assign(mapping, { name: "other", resources: {}, dataSources: {} }),
    );
    expect(report.notes).toContain("The --mapping named other was not used: no provider here has that name.");
  });

  test.each([
    [(mapping) => (mapping.tfProviderVersion = "2.0.0"), /holds version 2\.0\.0 .* the other's major version/],
    [(mapping) => (mapping.version = "9.9.9"), /npm cannot find @depot\/pulumi@9\.9\.9/],
    [(mapping) => delete mapping.resources.depot_object, /pages\/main\.tf:\d+: .* has nothing for depot_object/],
    [
      (mapping) => delete mapping.tfProviderVersion && delete mapping.provider.resources.depot_bucket.quota,
      /its schema differs .* in depot_bucket\.quota[^]*main\.tf:\d+: The Pulumi package has nothing for quota/,
    ],
  ])("what the package cannot take is refused, with nothing written (%#)", async (change, message) => {
    const { status, stderr, out } = await withMapping(change);
    expect(stderr).toMatch(message);
    expect(status).toBe(1);
    expect(existsSync(out)).toBe(false);
  });
});

test("a provider whose package is not installed is refused, and not put on the bridge unasked", async () => {
  const other = deploy({ "main.tf": 'resource "random_pet" "name" {}' });
  const { status, stderr } = await migrate(other, ["--providers", "official"], { more });
  expect(status).toBe(1);
  expect(stderr).toContain("Run `pulumi plugin install resource random`, or give its --mapping.");
});

test("on the bridge, partial timeouts and a secret id each get a note, and the rest is verified", async () => {
  const other = deploy({
    "main.tf": `${REQUIRED}
provider "depot" { root = ${JSON.stringify(tempDir("cloud"))} }
variable "name" {
  default   = "marker-bucket"
  sensitive = true
}
resource "depot_bucket" "partial" {
  bucket_name = var.name
  timeouts { create = "5m" }
}
resource "depot_bucket" "whole" {
  timeouts {
    create = "5m"
    update = "6m"
  }
}`,
  });
  const { report } = await migrate(other, ["--providers", "bridge", "--json"], { more });
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(report.notes).toEqual(
    expect.arrayContaining([
      expect.stringContaining("The id of depot_bucket.partial is secret"),
      expect.stringMatching(/^main.tf:14: These timeouts are left out/),
    ]),
  );
  expect(readFileSync(join(other.out, "index.ts"), "utf8").match(/\w+: "\dm"/g)).toEqual([
    'create: "5m"',
    'update: "6m"',
  ]);
});
