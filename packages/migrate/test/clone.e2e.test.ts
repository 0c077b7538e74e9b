// Engines: pulumi
// A colleague's clone of a migrated project, under each package manager.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, renameSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { tempDir, withRealInstalls } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { deploy, edit, env, exec, migrate, write } from "./harness.ts";

const git = (cwd, ...args) => exec(cwd, "git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args]);
const asked = [];
const registry = createServer(({ url }, response) => (asked.push(url), response.writeHead(404).end()));
const repository = tempDir("repository");

beforeAll(async () => {
  await once(registry.listen(0, "127.0.0.1"), "listening");
  const source = deploy({ "main.tf": 'resource "random_pet" "name" {}' });
  const flags = ["--no-verify", `--backend=file://${tempDir("state")}`];
  expect((await migrate({ ...source, out: join(repository, "infra") }, flags)).status).toBe(0);
  write(repository, { ".gitignore": "*.tgz\n.terraform*\nvendor/\nnode_modules\npackage-lock.json\n" });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Migrate"]]) git(repository, ...args);
});
afterAll(() => registry.close());

test.each([
  ["an npm workspace, with the program in a folder", ".", ["npm", "install", "--prefer-offline", "--no-audit"]],
  ["pnpm", "infra", ["npx", "--yes", "pnpm@9.15.9", "install", "--ignore-scripts"]],
  ["yarn", "infra", ["npx", "--yes", "yarn@1.22.22", "install", "--ignore-scripts", "--ignore-engines"]],
])("%s installs it with no question about our names, and previews it", async (_, folder, [program, ...args]) => {
  const clone = join(tempDir(), "clone");
  git(".", "clone", repository, clone);
  const [project, cwd] = [join(clone, "infra"), join(clone, folder)];
  write(cwd, { ".npmrc": `@iac-interop:registry=http://127.0.0.1:${registry.address().port}\n` });
  if (folder === ".") {
    write(clone, { "package.json": '{ "private": true, "workspaces": ["infra"] }' });
    mkdirSync(join(project, "src"));
    for (const name of ["index.ts", "sdks"]) renameSync(join(project, name), join(project, "src", name));
    edit(join(project, "Pulumi.yaml"), "runtime:", "main: src/index.ts\nruntime:");
  }
  await promisify(execFile)(program, args, { cwd, env: withRealInstalls({ ...env }) });
  expect(asked).toEqual([]);
  expect(exec(project, "pulumi", ["preview", "--stack=dev", "--expect-no-changes"])).toContain("3 unchanged");
  expect(exec(project, "npx", ["--no", "--", "iac-interop", "sdk", "random_id"])).toContain("Added random_id");
});
