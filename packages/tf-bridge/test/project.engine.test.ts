import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { open as openFile } from "node:fs/promises";
import { join } from "node:path";
import { fromJs, get, secretPaths, toJs } from "@iac-interop/core-values";
import { tempDir } from "@iac-interop/testbed";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findProvider, openProject, readLockFile, readModuleManifest, readState } from "../src/index.ts";
import { parseLockFile, PLATFORM } from "../src/internal.ts";
import { deploy, sample } from "./deploy.ts";

const stamps = (dir) =>
  readdirSync(dir, { recursive: true })
    .sort()
    .map((name) => [name, lstatSync(join(dir, name)).mtimeMs]);

async function open({ dir, env }, options) {
  const project = await openProject(dir, { env, ...options });
  onTestFinished(() => project.close());
  return project;
}

describe.each(["tofu", "terraform"])("a project of %s", (engine) => {
  let source;
  beforeAll(() => {
    source = deploy(sample, { engine });
    source.run("workspace", "new", "staging");
    source.run("apply", "-auto-approve", "-var=length=20");
  });

  test("the selected workspace is read and planned, and nothing is written", async () => {
    const before = stamps(source.dir);
    const project = await open(source);
    expect([project.engine.name, project.workspace, await project.workspaces()]).toEqual([
      engine,
      "staging",
      ["default", "staging"],
    ]);
    expect(toJs(readState(await project.pullState()).outputs.get("length"))).toBe("20");
    expect(await readModuleManifest(project.dataDir)).toContainEqual({ key: "each", source: "./child", dir: "child" });
    expect(await project.plan({ variables: new Map([["length", fromJs("20")]]) })).toEqual({
      resources: [],
      outputs: [],
    });

    const { resources, outputs } = await project.plan();
    expect(resources.map(({ address, action }) => `${action} ${address}`)).toEqual([
      "replace random_password.db",
      "update terraform_data.mixed",
    ]);
    const { after } = resources[0];
    expect([toJs(get(after, "length")), get(after, "result").known, secretPaths(after)]).toEqual([
      12,
      false,
      ["bcrypt_hash", "result"],
    ]);
    expect(outputs.map(({ address }) => address)).toEqual(["length", "password"]);

    await expect(open(source, { workspace: "prod" })).rejects.toThrow('no workspace "prod". It has: default, staging.');
    expect(stamps(source.dir)).toEqual(before);
    await project.close();
    expect(existsSync(project.dataDir)).toBe(false);
  });

  test("a fresh clone is initialised in private", async () => {
    const dir = tempDir();
    cpSync(source.dir, dir, { recursive: true, filter: (path) => !path.endsWith(".terraform") });
    const before = stamps(dir);
    const project = await open({ ...source, dir });
    expect(toJs(readState(await project.pullState()).outputs.get("length"))).toBe(12);
    expect(stamps(dir)).toEqual(before);
  });
});

test.each(["tofu", "terraform"])("a plan of %s that is stopped halfway does not save the state", async (engine) => {
  const source = deploy({ "main.tf": 'resource "random_pet" "a" {}' }, { engine });
  // Reading a named pipe holds the plan until this test has opened the other end.
  const pipe = join(tempDir(), "pipe");
  execFileSync("mkfifo", [pipe]);
  source.write("slow.tf", `data "local_file" "slow" { filename = "${pipe}" }`);
  source.run("init");
  const before = stamps(source.dir);
  const stop = new AbortController();
  const planning = (await open(source, { signal: stop.signal })).plan();
  const writer = await openFile(pipe, "w");
  stop.abort(new Error("stopped"));
  await expect(planning).rejects.toThrow("stopped");
  await expect.poll(() => writer.write("x").catch(({ code }) => code)).toBe("EPIPE");
  await writer.close();
  expect(stamps(source.dir)).toEqual(before);
});

describe("finding a locked provider", () => {
  let source, locked;
  beforeAll(async () => {
    source = deploy(sample, { apply: false });
    [locked] = await readLockFile(source.dir);
  });
  const bare = () => ({ HOME: tempDir(), IAC_INTEROP_CACHE_DIR: tempDir() });

  function copyTo(root) {
    const dir = join(root, locked.source, locked.version, PLATFORM);
    cpSync(join(source.dir, ".terraform/providers", locked.source, locked.version, PLATFORM), dir, {
      recursive: true,
      dereference: true,
    });
    return dir;
  }

  test("our hash is the one that OpenTofu locked", async () => {
    const found = await findProvider(locked, { projectDir: source.dir, env: bare() });
    expect(locked).toEqual({
      source: "registry.opentofu.org/hashicorp/random",
      version: "3.9.0",
      hashes: [found.hash],
    });
  });

  test("in the plugin cache, a mirror and an implied mirror", async () => {
    const env = bare();
    const dir = copyTo(join(env.HOME, "stash"));
    const config = (text) => writeFileSync(join(env.HOME, ".terraformrc"), text);
    const mirror = (rule) =>
      config(`provider_installation {\n filesystem_mirror {\n path = "${env.HOME}/stash"\n ${rule}\n }\n}\n`);
    const found = async (more) => (await findProvider(locked, { env: { ...env, ...more } })).dir;

    await expect(found()).rejects.toThrow(/is not installed. Looked in:.*Run `terraform init`/s);
    expect(await found({ TF_PLUGIN_CACHE_DIR: join(env.HOME, "stash") })).toBe(dir);
    for (const home of ["$HOME", "${HOME}"]) {
      config(`plugin_cache_dir = "${home}/stash"\r\n`);
      expect(await found()).toBe(dir);
    }
    mirror('include = ["hashicorp/*"]');
    expect(await found()).toBe(dir);
    mirror('exclude = ["*/*/random"]');
    await expect(found()).rejects.toThrow(/not installed/);
    const implied = copyTo(join(env.HOME, ".terraform.d", "plugins"));
    expect(await found()).toBe(implied);
  });

  test("an altered binary is refused, though its hash was remembered", async () => {
    const options = { searchDirs: [tempDir()], env: bare() };
    copyTo(options.searchDirs[0]);
    const { binary } = await findProvider(locked, options);
    appendFileSync(binary, "x");
    await expect(findProvider(locked, options)).rejects.toThrow(/has a hash that is in the lock file/);
    rmSync(binary);
  });

  test("the lock file as Windows saves it, and a damaged one", async () => {
    const text = readFileSync(join(source.dir, ".terraform.lock.hcl"), "utf8");
    expect(await parseLockFile(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual([locked]);
    await expect(parseLockFile(text.replace("3.9.0", "../x"))).rejects.toThrow(
      /:4: a provider needs a full address and a version/,
    );
  });
});
