// Engines: pulumi, bridge, depot
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { migrate } from "@iac-interop/migrate";
import { startDepot, tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copySite, edit, hclOf, instancesIn } from "./stack.ts";

// `depot` is a provider of the testbed's, which is also built into a Pulumi plugin and package as @pulumi/aws is.

const program = `
const pulumi = require("@pulumi/pulumi");
const { storage } = require("./package/index.js");

const site = new storage.Bucket("site", {
  labels: { Team_Name: "web" },
  versioning: { enabled: true },
  policy: { days: 30 },
  aliases: [{ hostName: "www.example" }],
  rules: [{ keyPrefix: "tmp/" }, { keyPrefix: "cache/" }],
});
new storage.Bucket("logs", { name: "logs", description: "Logs", labels: { of: site.url, key: site.accessKey } });
const put = (key, args) => new storage.BucketObject(key, { bucket: site.name, key, ...args });
put("page", { source: new pulumi.asset.FileAsset("index.html") });
put("robots", { source: new pulumi.asset.StringAsset("Disallow: /") });
put("packed", { code: new pulumi.asset.FileArchive("code.tar") });
put("folder", { code: new pulumi.asset.FileArchive("handler") });

exports.url = site.url;
`;

const root = tempDir("official");
const [source, cloud] = [join(root, "site"), tempDir("cloud")];
const providerSources = ["depot=example/depot"];
const logged = () => readFileSync(join(cloud, "log"), "utf8").trim().split("\n");
let bench, depot, env;
const run = (cwd, file, args, options) => bench.run(cwd, file, args, { ...options, env });

async function moved(name, more) {
  const out = join(root, name);
  const before = logged();
  const report = await migrate({
    env,
    dir: source,
    out,
    to: "terraform",
    allowPlaintextState: true,
    providerSources,
    ...more,
  });
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(logged()).toEqual(before);
  await run(out, "tofu", ["plan", "-detailed-exitcode"]);
  return out;
}

beforeAll(async () => {
  bench = await openWorkbench({ cloud: false });
  depot = await startDepot(bench.env);
  env = { ...depot.env, PULUMI_BACKEND_URL: `file://${tempDir("backend")}` };
  copySite(source, program);
  await run(source, "tar", ["-xf", await run(source, "npm", ["pack", "--silent", "@depot/pulumi"])]);
  mkdirSync(join(source, "handler"));
  writeFileSync(join(source, "handler/main.py"), "pass\n");
  writeFileSync(join(source, "index.html"), "<p>First</p>");
  await run(source, "tar", ["-cf", "code.tar", "index.html"]);
  await run(source, "pulumi", ["stack", "init", "prod"]);
  await run(source, "pulumi", ["config", "set", "depot:root", cloud]);
  await run(source, "pulumi", ["config", "set", "depot:retries", "3"]);
  await run(source, "pulumi", ["config", "set", "--path", "depot:proxy.hostName", "proxy.example"]);
  await run(source, "pulumi", ["config", "set", "--secret", "depot:token"], { input: "marker-t0ken" });
  await run(source, "pulumi", ["up", "--yes", "--skip-preview"]);
});
afterAll(() => (depot?.stop(), bench?.stop()));

let first;
test("a stack on an official package moves by the plugin's own mapping", async () => {
  first = await moved("asked");
  const hcl = hclOf(first).replace(/\s+/g, " ");
  for (const text of [
    /bucket_name = "site-[\da-f]{7}"/,
    'description = "Made by Pulumi"',
    "policy { min_age = 30 }",
    'alias { host_name = "www.example" }',
    'labels = { Team_Name = "web" }',
    "key = depot_bucket.site.access_key of = depot_bucket.site.url",
    'source = "assets/index.html"',
    'filename = "assets/code.tar"',
    'source = "example/depot" version = "1.2.0"',
    "retries = var.depot_retries",
    'skip_check = true token = var.token proxy { host_name = "proxy.example" }',
  ])
    expect(hcl).toMatch(text);
  expect(readFileSync(join(first, "prod.auto.tfvars"), "utf8")).toMatch(/^depot_retries += 3$/m);
  expect(hcl).not.toMatch(/marker-|__defaults/);
  const { schema_version, bytes } = instancesIn(first)["depot_bucket.site"];
  expect(schema_version.text).toBe("1");
  expect(Buffer.from(bytes, "base64").toString()).toMatch(/"update":60000000000/);
  expect(await run(first, "tar", ["-xOf", "assets/handler.tar", "main.py"])).toBe("pass");
});

test("from an export with no deltas and a --mapping, and with no plugin, it gives the same project", async () => {
  const [state, mapping] = [join(root, "export.json"), join(root, "mapping.json")];
  const exported = JSON.parse(await run(source, "pulumi", ["stack", "export", "--show-secrets"]));
  const deltas = exported.deployment.resources.filter(({ outputs }) => outputs?.__pulumi_raw_state_delta);
  expect(deltas).toHaveLength(6);
  for (const { outputs } of deltas) delete outputs.__pulumi_raw_state_delta;
  writeFileSync(state, JSON.stringify(exported));
  const plugins = join(env.PULUMI_HOME, "plugins");
  const binary = join(plugins, "resource-depot-v3.0.0/pulumi-resource-depot");
  await run(source, "pulumi", ["package", "get-mapping", "terraform", binary, "--out", mapping]);
  renameSync(plugins, `${plugins}-gone`);

  await expect(moved("unmapped", { state })).rejects.toThrow(/no mapping for the package depot/);
  const second = await moved("mapped", { state, mappings: [mapping] });
  expect(readFileSync(join(second, "main.tf"), "utf8")).toBe(readFileSync(join(first, "main.tf"), "utf8"));
  expect(instancesIn(second)).toEqual(instancesIn(first));
});

test("the result takes an update, and uploads from its own folder", async () => {
  const before = logged().length;
  renameSync(join(first, "assets/text"), join(first, "assets/robots.txt"));
  edit(join(first, "main.tf"), "assets/text", "assets/robots.txt");
  edit(join(first, "main.tf"), "min_age = 30", "min_age = 31");
  await run(first, "tofu", ["apply", "-auto-approve"]);
  const site = readdirSync(cloud).find((name) => name.startsWith("site-"));
  expect(logged().slice(before)).toEqual([`update within 1m0s ${site}`, `upload ${site}/robots`]);
  expect(readFileSync(join(cloud, site, "robots"), "utf8")).toBe("Disallow: /");
});
