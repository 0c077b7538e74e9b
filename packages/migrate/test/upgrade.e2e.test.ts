// Engines: pulumi
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import {
  olderRandomBinary,
  olderRandomVersion,
  providerBinary,
  providerVersions,
  tempDir,
  withRealInstalls,
} from "@iac-interop/testbed";
import { readLockFile } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { create, extract } from "tar";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OTHER_SUM, startRegistry, zip } from "../../tf-bridge/test/registry.ts";
import { cli, edit, env, exec, migrate, write } from "./harness.ts";

// A migrated project's later life, on a colleague's machine. Each test starts where the last one ended.

const [older, newer] = [olderRandomVersion, providerVersions.random];
const root = tempDir("later life");
const [dir, out, clone] = ["infra", "new", "clone"].map((name) => join(root, name));
let registry, author, colleague;

// The registry is in this process, so nothing that may ask it can be waited for synchronously.
const run = (cwd, more, program, ...args) =>
  execa(program, args, { cwd, env: { ...env, ...more }, extendEnv: false, all: true });
const pulumi = async (...args) => (await run(clone, colleague, "pulumi", ...args, "--stack=dev")).all;
const upgrade = (args, more = {}) => cli(["upgrade", ...args], { cwd: clone, more: { ...colleague, ...more } });
const entry = async (name) =>
  JSON.parse(await pulumi("stack", "export", "--show-secrets")).deployment.resources.find(({ urn }) =>
    urn.endsWith(`::${name}`),
  );
const changes = () => exec(clone, "git", ["status", "--porcelain"]);
const commit = (cwd) => {
  exec(cwd, "git", ["add", "."]);
  exec(cwd, "git", ["-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "-m", "Change"]);
};

/** The author's OpenTofu takes releases from a mirror, since it would want the registry's to be signed. */
async function publish(version, binary) {
  const archive = await zip({ [basename(binary)]: readFileSync(binary) });
  registry.archives.set(version, archive);
  write(root, {
    [`mirror/${registry.host}/hashicorp/random/terraform-provider-random_${version}_${PLATFORM}.zip`]: archive,
  });
}

/** A folder for PATH that has these programs and no others. */
function binWith(...programs) {
  const bin = tempDir("bin");
  for (const name of programs) {
    const paths = withRealInstalls(env)
      .PATH.split(delimiter)
      .map((each) => join(each, name));
    symlinkSync(paths.find(existsSync), join(bin, name));
  }
  return bin;
}

beforeAll(async () => {
  registry = await startRegistry({ secure: true });
  await publish(older, olderRandomBinary());
  write(root, {
    "mirror.tfrc": `provider_installation {\n filesystem_mirror { path = ${JSON.stringify(join(root, "mirror"))} }\n}\n`,
    "empty.tfrc": "",
    "infra/main.tf": `terraform {
  required_providers {
    random = { source = "${registry.host}/hashicorp/random", version = "~> 3.1" }
  }
}
resource "random_password" "db" { length = 20 }
resource "random_pet" "name" {}
resource "terraform_data" "app" { triggers_replace = [random_password.db.result, random_pet.name.id] }
`,
  });
  mkdirSync(join(root, "backend"));
  author = { PATH: withRealInstalls(env).PATH, TF_CLI_CONFIG_FILE: join(root, "mirror.tfrc") };
  colleague = {
    PATH: binWith("node", "npm", "pulumi", "sh"),
    TF_CLI_CONFIG_FILE: join(root, "empty.tfrc"),
    IAC_INTEROP_CACHE_DIR: tempDir("cache"),
    NODE_EXTRA_CA_CERTS: registry.certificateFile,
  };
  await run(dir, author, "tofu", "init");
  await run(dir, author, "tofu", "apply", "-auto-approve");
  const { status, stderr } = await migrate({ dir, out }, ["--no-verify", `--backend=file://${join(root, "backend")}`], {
    more: author,
  });
  expect(status, stderr).toBe(0);
  exec(out, "git", ["init"]);
  commit(out);
  exec(root, "git", ["clone", out, clone]);
  await run(clone, colleague, "npm", "ci", "--prefer-offline", "--no-audit");
});
afterAll(() => registry?.stop());

test("the host refuses a download whose hash is not the locked one, and keeps none of it", async () => {
  const ran = join(root, "ran");
  registry.swapped.set(older, await zip({ [basename(olderRandomBinary())]: `#!/bin/sh\n: > "${ran}"\n` }));
  await expect(pulumi("preview")).rejects.toThrow(/gave a copy of 3\.1\.0 whose hashes .* are not in the lock file/);
  expect([existsSync(ran), existsSync(join(colleague.IAC_INTEROP_CACHE_DIR, "providers"))]).toEqual([false, false]);
  registry.swapped.clear();
});

test("with no Terraform, the host finds the registry and downloads the locked provider, once", async () => {
  await publish(newer, providerBinary("random"));
  registry.requests.length = 0;
  await pulumi("preview", "--expect-no-changes");
  expect(registry.requests.map(({ path }) => path)).toEqual([
    "/.well-known/terraform.json",
    expect.stringContaining(`/v1/providers/hashicorp/random/${older}/download/`),
    `/files/${older}/a.zip`,
  ]);
  expect(changes()).toBe("");
});

test.each([
  [["nonsense"], /has no provider "nonsense". It has: random/],
  [["random@latest"], /"latest" is not a version or a constraint/],
  [["random@9.0.0"], /there is no release "9.0.0"/],
  [["random", "hashicorp/random"], /is named twice/],
  [["random", "--keep-providers"], /not both/],
])("upgrade %j is refused, and changes nothing", async (args, reason) => {
  const { status, stderr } = await upgrade(args);
  expect([status, stderr, changes()]).toEqual([1, expect.stringMatching(reason), ""]);
});

test("an upgrade that fails in its last step is undone", async () => {
  const { status, stderr } = await upgrade([], { PATH: binWith("node") });
  expect([status, stderr, changes()]).toEqual([1, expect.stringContaining("`npm` is not on PATH"), ""]);
});

test("upgrade moves the provider and vendor/ forward, state follows, and nothing is replaced", async () => {
  // An earlier build under the same version, which npm has locked and installed.
  const tarball = join(
    clone,
    "vendor",
    readdirSync(join(clone, "vendor")).find((name) => name.includes("tf-std")),
  );
  const unpacked = tempDir("earlier");
  extract({ file: tarball, cwd: unpacked, sync: true });
  writeFileSync(join(unpacked, "package", "earlier.txt"), "");
  create({ file: tarball, cwd: unpacked, gzip: true, sync: true }, ["package"]);
  await run(clone, colleague, "npm", "install", "--prefer-offline", "--no-audit", tarball);
  const earlier = join(clone, "node_modules/@iac-interop/tf-std/earlier.txt");
  expect(existsSync(earlier)).toBe(true);
  edit(join(clone, "package.json"), '"check": "tsc"', '"check": "tsc", "mine": "true"');
  const before = await entry("db");
  expect(JSON.parse(before.outputs.__meta ?? "{}").schema_version ?? "0").toBe("0");

  const { status, stdout, stderr } = await upgrade([]);
  expect([status, stdout], stderr).toEqual([0, expect.stringContaining(`random moved from ${older} to ${newer}`)]);
  expect(await readLockFile(clone)).toMatchObject([
    { version: newer, constraints: "~> 3.1", hashes: expect.arrayContaining([`zh:${OTHER_SUM}`]) },
  ]);
  expect(existsSync(earlier)).toBe(false);
  expect(readFileSync(join(clone, "package.json"), "utf8")).toContain('"mine"');
  expect(readFileSync(join(clone, "sdks/random/resources/random_password.ts"), "utf8")).toContain("bcryptHash");

  rmSync(join(clone, "node_modules"), { recursive: true });
  await run(clone, colleague, "npm", "ci", "--prefer-offline", "--no-audit");
  await run(clone, colleague, "npm", "run", "check");
  expect(await pulumi("up", "--yes", "--skip-preview")).not.toMatch(/replac|creat|delet/);
  const after = await entry("db");
  expect(JSON.parse(after.outputs.__meta).schema_version).toBe("3");
  expect([after.id, after.outputs.result]).toEqual([before.id, before.outputs.result]);
  expect(after.outputs.bcryptHash.plaintext).toMatch(/^"\$2a\$/);
});

test("where there is an engine it installs the provider, and a constraint that is given is kept", async () => {
  const { status, stderr } = await cli(["upgrade", "random@>= 3.5"], { cwd: join(out, "sdks"), more: author });
  expect(status, stderr).toBe(0);
  expect(await readLockFile(out)).toMatchObject([{ version: newer, constraints: ">= 3.5" }]);

  edit(join(out, "package.json"), /tf-host-[\d.]+tgz/, "tf-host-99.0.0.tgz");
  expect((await cli(["upgrade", "--keep-providers"], { cwd: out, more: author })).stderr).toContain(
    "Run the command of 99.0.0 or later",
  );
});
