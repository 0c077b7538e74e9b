// Packs each package into a folder, as `NAME.tgz`. With no version in the name, an install command stays true.
import { execSync } from "node:child_process";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [folder] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
const cwd = fileURLToPath(new URL("..", import.meta.url));
// On Windows npm needs a shell, so the folder goes by the environment and is never read as a command.
const env = { ...process.env, npm_config_pack_destination: folder };
const stdout = execSync("npm pack --workspace=packages --json", { cwd, env, maxBuffer: 2 ** 26 }).toString();
for (const { name, filename } of Object.values(JSON.parse(stdout))) {
  const file = join(folder, `${name.split("/")[1]}.tgz`);
  renameSync(join(folder, filename), file);
  console.log(file);
}
