// Gives the project in the working directory the result of a real `npm install`, which runs once in a test run for each
// set of dependencies. `shared-npm/npm` calls this with npm's arguments.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

const args = process.argv.slice(2);
const { name, ...manifest } = JSON.parse(readFileSync("package.json", "utf8")) as { name: string };
const registries = Object.entries(process.env).filter(([key]) => /^npm_config_.*registry$/i.test(key));
const hash = createHash("sha256").update(JSON.stringify([args, manifest, registries]));
for (const tarball of readdirSync("vendor").sort()) hash.update(readFileSync(join("vendor", tarball)));
const shared = join(process.env.TESTBED_RUN!, `install-${hash.digest("hex").slice(0, 16)}`);

if (!existsSync(shared)) {
  const cwd = mkdtempSync(`${shared}-`);
  for (const entry of ["package.json", "vendor"]) cpSync(entry, join(cwd, entry), { recursive: true });
  const { status } = spawnSync("npm", args, { cwd, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
  try {
    renameSync(cwd, shared);
  } catch (error) {
    // Another test has made the same install meanwhile.
    if (!existsSync(shared)) throw error;
  }
}

const lock = JSON.parse(readFileSync(join(shared, "package-lock.json"), "utf8")) as {
  name: string;
  packages: { "": { name: string } };
};
lock.name = lock.packages[""].name = name;
writeFileSync("package-lock.json", `${JSON.stringify(lock, null, 2)}\n`);
symlinkSync(join(shared, "node_modules"), "node_modules");
