// Records what a built checkout writes and exports, as a fixture that later releases must open.
// It adds the parts that the release's folder lacks, and changes none that is there.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, readFiles, startDepot, startLanguageHost, tempDir, withBridge } from "@iac-interop/testbed";
import { execa } from "execa";
import { exportedApi } from "./test/exported-api.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const checkout = resolve(process.argv[2] ?? here("../.."));
const { version } = JSON.parse(readFileSync(join(checkout, "packages/migrate/package.json"), "utf8"));
const target = here(`test/fixtures/releases/${version}`);

const dir = tempDir("release");
cpSync(here("test/fixtures/release-sample"), dir, { recursive: true });
for (const folder of ["provider", "app"])
  symlinkSync(join(checkout, "node_modules"), join(dir, folder, "node_modules"), "junction");
const depot = await startDepot(withBridge(engineEnv()));
const host = await startLanguageHost({ ...depot.env, IAC_INTEROP_CACHE_DIR: tempDir("cache") });

const inside = (folder) => execa({ cwd: join(dir, folder), env: host.env, extendEnv: false });
const migrate = [join(checkout, "packages/migrate/bin/iac-interop.js"), "migrate"];
async function deploy(folder, ...flags) {
  await inside(folder)`tofu init ${flags}`;
  await inside(folder)`tofu apply -auto-approve`;
}

/** Each part makes these entries of the release's folder. */
const parts = {
  async "infra migrated returned"() {
    await deploy("infra");
    await inside(".")`node ${migrate} infra --to pulumi --out migrated`;
    await inside(".")`node ${migrate} migrated --to terraform --out returned --allow-plaintext-state`;
  },
  async "store cloud official"() {
    mkdirSync(join(dir, "cloud"));
    await deploy("store");
    // A provider that has no package runs on the bridge, so this project has both kinds.
    await inside(".")`node ${migrate} store --to pulumi --out official --providers official`;
    // The bucket is an empty folder, which git would drop.
    writeFileSync(join(dir, "cloud", "logs", ".gitkeep"), "");
  },
  async provider() {
    await inside("provider")`node build.js`;
    await deploy("provider", "-plugin-dir=mirror");
    await inside("provider")`pulumi stack init dev`;
    await inside("provider")`pulumi up --yes --skip-preview`;
  },
  async "app app-pulumi app-terraform"() {
    await inside("app")`node main.cjs`;
    for (const stack of ["base", "web"]) await deploy(`app/cdktf.out/stacks/${stack}`);
    await inside(".")`node ${migrate} app --to pulumi --out app-pulumi`;
    await inside(".")`node ${migrate} app --to terraform --out app-terraform --allow-plaintext-state`;
  },
  async "provider-meta.json"() {
    await deploy("meta");
    await inside(".")`node ${migrate} meta --to pulumi --out meta-pulumi --no-verify`;
    cpSync(join(dir, "meta-pulumi", "provider-meta.json"), join(dir, "provider-meta.json"));
  },
  "api.json": () => writeFileSync(join(dir, "api.json"), `${JSON.stringify(exportedApi(checkout), null, 2)}\n`),
};

// Builds and installs are made again by the test. The project's .gitignore would hide its checkpoint.
const left =
  /^(node_modules|vendor|mirror|history|backups|locks|\.terraform|\.gitignore|package-lock\.json|.*\.(bak|backup|attrs))$/;
const isKept = (path) => !left.test(basename(path)) && path !== join(dir, "provider", ".terraform.lock.hcl");

const kept = tempDir("kept");
try {
  for (const [names, make] of Object.entries(parts)) {
    const entries = names.split(" ");
    if (existsSync(join(target, entries[0]))) continue;
    await make();
    for (const name of entries) cpSync(join(dir, name), join(kept, name), { recursive: true, filter: isKept });
    console.log(`Recorded ${entries.join(", ")}`);
  }
} finally {
  depot.stop();
  await host.stop();
}
for (const [path, text] of Object.entries(readFiles(kept)))
  writeFileSync(join(kept, path), text.replaceAll(dir, "/recorded").replaceAll(checkout, "/checkout"));
cpSync(kept, target, { recursive: true });
console.log(target);
