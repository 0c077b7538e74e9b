// Records what a built checkout writes and exports, as a fixture that later releases must open.
// Usage: node tools/conformance/record-release.mjs [CHECKOUT]
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, startDepot, startLanguageHost, tempDir, withBridge } from "@iac-interop/testbed";
import { execa } from "execa";
import { exportedApi } from "./test/exported-api.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const checkout = resolve(process.argv[2] ?? here("../.."));
const { version } = JSON.parse(readFileSync(join(checkout, "packages/migrate/package.json"), "utf8"));
const target = here(`test/fixtures/releases/${version}`);
if (existsSync(target)) throw new Error(`${version} is recorded already. Make a release first.`);

const dir = tempDir("release");
cpSync(here("test/fixtures/release-sample"), dir, { recursive: true });
symlinkSync(join(checkout, "node_modules"), join(dir, "provider", "node_modules"), "junction");
mkdirSync(join(dir, "cloud"));
const depot = await startDepot(withBridge(engineEnv()));
const host = await startLanguageHost({ ...depot.env, IAC_INTEROP_CACHE_DIR: tempDir("cache") });
try {
  const inside = (folder) => execa({ cwd: join(dir, folder), env: host.env, extendEnv: false });
  const migrate = [join(checkout, "packages/migrate/bin/iac-interop.js"), "migrate"];
  for (const source of ["infra", "store"]) {
    await inside(source)`tofu init`;
    await inside(source)`tofu apply -auto-approve`;
  }
  await inside(".")`node ${migrate} infra --to pulumi --out migrated`;
  await inside(".")`node ${migrate} migrated --to terraform --out returned --allow-plaintext-state`;
  // A provider that has no package runs on the bridge, so this project has both kinds.
  await inside(".")`node ${migrate} store --to pulumi --out official --providers official`;
  await inside("provider")`node build.js`;
  await inside("provider")`tofu init -plugin-dir=mirror`;
  await inside("provider")`tofu apply -auto-approve`;
  await inside("provider")`pulumi stack init dev`;
  await inside("provider")`pulumi up --yes --skip-preview`;
} finally {
  depot.stop();
  await host.stop();
}

// Builds and installs are made again by the test. The project's .gitignore would hide its checkpoint.
const left =
  /^(node_modules|vendor|mirror|history|backups|locks|\.terraform|\.gitignore|package-lock\.json|.*\.(bak|backup|attrs))$/;
const isKept = (path) => !left.test(basename(path)) && path !== join(dir, "provider", ".terraform.lock.hcl");
cpSync(dir, target, { recursive: true, filter: isKept });
for (const path of readdirSync(target, { recursive: true }).map((name) => join(target, name))) {
  if (!statSync(path).isFile()) continue;
  writeFileSync(path, readFileSync(path, "utf8").replaceAll(dir, "/recorded").replaceAll(checkout, "/checkout"));
}
// The bucket is an empty folder, which git would drop.
writeFileSync(join(target, "cloud", "logs", ".gitkeep"), "");
writeFileSync(join(target, "api.json"), `${JSON.stringify(exportedApi(checkout), null, 2)}\n`);
console.log(target);
