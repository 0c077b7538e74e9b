// Engines: terraform
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { engineEnv, tempDir } from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { findProvider, readLockFile, withLockedRelease } from "../src/index.ts";
import { LOCK_FILE, PLATFORM, relocked, withInstalledProvider } from "../src/internal.ts";
import { OTHER_SUM, sha256, startRegistry, zip } from "./registry.ts";

// Every configuration here sends the registry's name to the test's own server.

const source = "registry.opentofu.org/hashicorp/random";
const release = (version) =>
  zip({ [`terraform-provider-random_v${version}`]: `release ${version}`, "docs/LICENSE": "Free" });
let registry, locked;

/** A machine with no engine and an empty cache. */
function machine(settings = "", more = {}) {
  const home = tempDir("home");
  const config = join(home, "cli.tfrc");
  writeFileSync(
    config,
    `host "registry.opentofu.org" {\n services = { "providers.v1" = "${registry.url}/v1/providers" }\n}\n${settings}`,
  );
  return { PATH: home, HOME: home, TF_CLI_CONFIG_FILE: config, IAC_INTEROP_CACHE_DIR: join(home, "cache"), ...more };
}

async function tofuLocks(version) {
  const cwd = tempDir("project");
  writeFileSync(
    join(cwd, "main.tf.json"),
    JSON.stringify({ terraform: { required_providers: { random: { source, version } } } }),
  );
  await execa("tofu", ["init"], { cwd, env: { ...engineEnv(), TF_CLI_CONFIG_FILE: machine().TF_CLI_CONFIG_FILE } });
  return { cwd, locked: (await readLockFile(cwd))[0] };
}

const only = (kind) => ({ ...locked, hashes: locked.hashes.filter((hash) => hash.startsWith(kind)) });
const download = (provider, env) =>
  withLockedRelease(provider, { env }, async ({ binary }) => readFileSync(binary, "utf8"));
const newest = (version, env = machine()) =>
  withInstalledProvider({ source: "hashicorp/random", version }, { env }, async ({ locked }) => locked);

beforeAll(async () => {
  registry = await startRegistry();
  for (const version of ["0.9.0", "1.0.0", "1.0.5", "1.2.0", "1.10.0", "2.0.0", "2.1.0-beta1"])
    registry.archives.set(version, await release(version));
  ({ locked } = await tofuLocks("1.2.0"));
});
beforeEach(() => {
  registry.swapped.clear();
  registry.settings.token = undefined;
  registry.requests.length = 0;
});
afterAll(() => registry?.stop());

test.each(["h1:", "zh:"])(
  "a release is taken on the %s hash that OpenTofu locked, and another is refused",
  async (kind) => {
    const env = machine();
    const provider =
      kind === "h1:" ? only(kind) : { ...locked, hashes: [`zh:${sha256(registry.archives.get("1.2.0"))}`] };
    expect(await download(provider, env)).toBe("release 1.2.0");
    await expect(download({ ...provider, version: "1.0.5" }, env)).rejects.toThrow(
      /are not in the lock file, so it was not run/,
    );
    await expect(download({ ...provider, hashes: [] }, env)).rejects.toThrow(/are not in the lock file/);
    expect(readdirSync(join(env.IAC_INTEROP_CACHE_DIR, "downloads"))).toEqual([]);
  },
);

test("a lock file from another platform goes on vouching for what its archive held, and for nothing else", async () => {
  const env = machine();
  const foreign = { ...locked, hashes: ["h1:ofAnotherPlatform=", `zh:${sha256(registry.archives.get("1.2.0"))}`] };
  const root = tempDir("kept");
  await withLockedRelease(foreign, { env }, async ({ dir }) =>
    cpSync(dir, join(root, source, "1.2.0", PLATFORM), { recursive: true }),
  );
  const { binary, hash } = await findProvider(foreign, { searchDirs: [root], env });
  expect([hash]).toEqual(only("h1:").hashes);
  writeFileSync(binary, "something else");
  await expect(findProvider(foreign, { searchDirs: [root], env })).rejects.toThrow(
    /has a hash that is in the lock file/,
  );
});

test("a damaged archive is refused, and so is one with a path that leads out", async () => {
  const env = machine();
  registry.swapped.set("1.2.0", registry.archives.get("1.2.0").subarray(0, 100));
  await expect(download(locked, env)).rejects.toThrow(/cannot be unpacked/);
  const escaping = (await zip({ "aa/aa/escaped": "x" })).toString("latin1").replaceAll("aa/aa/", "../../");
  registry.swapped.set("1.2.0", Buffer.from(escaping, "latin1"));
  await expect(download(locked, env)).rejects.toThrow(/cannot be unpacked: invalid relative path/);
  expect(existsSync(join(env.IAC_INTEROP_CACHE_DIR, "downloads", "escaped"))).toBe(false);
  registry.swapped.set("2.0.0", await release("6.6.6"));
  await expect(newest("2.0.0")).rejects.toThrow(/does not have the hash that registry.opentofu.org states/);
});

test("a token goes to the registry, and into neither the archive's request nor an error", async () => {
  registry.settings.token = "marker-token";
  const login = machine();
  mkdirSync(join(login.HOME, ".terraform.d"));
  const credentials = { "registry.opentofu.org": { token: "marker-token" } };
  writeFileSync(join(login.HOME, ".terraform.d", "credentials.tfrc.json"), JSON.stringify({ credentials }));
  const inBlock = machine('credentials "registry.opentofu.org" {\r\n token = "marker-token"\r\n}\r\n');
  for (const env of [login, inBlock, machine("", { TF_TOKEN_registry_opentofu_org: "marker-token" })])
    expect(await download(locked, env)).toBe("release 1.2.0");
  expect(
    registry.requests.filter(({ path }) => path.endsWith(".zip")).map(({ authorization }) => authorization),
  ).toEqual([undefined, undefined, undefined]);

  for (const [token, reason] of [
    ["marker-wrong", /answered 401. Put a valid token in TF_TOKEN_registry_opentofu_org/],
    ["marker-\nbroken", /its address or its token is not valid/],
  ]) {
    const { message } = await download(locked, machine("", { TF_TOKEN_registry_opentofu_org: token })).catch(
      (error) => error,
    );
    expect(message).toMatch(reason);
    expect(message).not.toContain("marker-");
  }
});

test("an archive is asked for with the login in .netrc, as Terraform asks for it", async () => {
  const env = machine();
  const logins = `machine other login no password no\r\nmachine ${registry.host}\r\n  login me\r\n  password marker-p\r\n`;
  writeFileSync(join(env.HOME, ".netrc"), logins);
  const sent = () => registry.requests.splice(0).findLast(({ path }) => path.endsWith(".zip")).authorization;
  const { cwd } = await tofuLocks("1.2.0");
  // It downloads the archive, and then refuses it, because it is not signed.
  const options = { cwd, env: { ...engineEnv(), ...env, PATH: engineEnv().PATH, TF_DATA_DIR: "again" }, reject: false };
  await execa("terraform", ["init"], options);
  const expected = sent();
  await download(locked, env);
  expect([sent(), expected]).toEqual(Array(2).fill(`Basic ${btoa("me:marker-p")}`));
});

test("provider_installation decides where a release may come from", async () => {
  const through = (method) => download(locked, machine(`provider_installation {\n${method}\n}\n`));
  const packed = tempDir("mirror");
  await expect(through('direct { exclude = ["hashicorp/*"] }')).rejects.toThrow(/no provider_installation method/);
  await expect(through(`filesystem_mirror { path = "${packed}" }`)).rejects.toThrow(/there is no release 1.2.0/);
  await expect(through("direct { exclude = ")).rejects.toThrow(/cli.tfrc could not be parsed/);
  expect(registry.requests).toEqual([]);

  expect(await through(`network_mirror { url = "${registry.url}/mirror/" }`)).toBe("release 1.2.0");
  expect(registry.requests[0].path).toBe(`/mirror/${source}/1.2.0.json`);
  const { cwd } = await tofuLocks("1.2.0");
  await execa("tofu", ["providers", "mirror", packed], {
    cwd,
    env: { ...engineEnv(), TF_CLI_CONFIG_FILE: machine().TF_CLI_CONFIG_FILE },
  });
  registry.requests.length = 0;
  expect(await through(`filesystem_mirror { path = "${packed}" }`)).toBe("release 1.2.0");
  expect(registry.requests).toEqual([]);
});

test.each([
  undefined,
  "~> 1.0",
  "~> 1.0.0",
  "~> 1",
  ">= 1.0, < 2, != 1.10.0",
  "<= 1.2",
  "1",
  "2.1.0-beta1",
  ">= 2.0.0-alpha",
])("with no engine, the constraint %s picks the release that OpenTofu picks", async (constraint) => {
  const [ours, theirs] = [await newest(constraint), (await tofuLocks(constraint)).locked];
  expect(ours.version).toBe(theirs.version);
  expect(ours.hashes).toEqual(expect.arrayContaining([...theirs.hashes, `zh:${OTHER_SUM}`]));
});

test("a .tfrc beside the main file counts, and dev_overrides does not stop a download", async () => {
  const { TF_CLI_CONFIG_FILE, ...env } = machine();
  cpSync(TF_CLI_CONFIG_FILE, join(env.HOME, ".terraformrc"));
  mkdirSync(join(env.HOME, ".terraform.d"));
  const policy = (method) =>
    writeFileSync(
      join(env.HOME, ".terraform.d/policy.tfrc"),
      `provider_installation {\n  dev_overrides {\n    "acme/vault" = "/bin"\n  }\n  ${method}\n}\n`,
    );
  policy(`filesystem_mirror { path = "${env.HOME}" }`);
  await expect(download(locked, env)).rejects.toThrow(/there is no release 1.2.0/);
  expect(registry.requests).toEqual([]);
  policy("direct {}");
  expect(await download(locked, env)).toBe("release 1.2.0");
});

test("a server's error is retried, and a proxy needs no scheme", async () => {
  registry.settings.failures = 2;
  expect(await download(locked, machine("", { HTTPS_PROXY: "127.0.0.1:1" }))).toBe("release 1.2.0");
  expect(registry.settings.failures).toBe(0);
});

test("a constraint that nothing meets, or that is none, is refused", async () => {
  await expect(newest("> 2.0")).rejects.toThrow(/there is no release "> 2.0"/);
  await expect(newest("latest")).rejects.toThrow(/"latest" is not a version or a constraint/);
});

test("a lock file is written again as OpenTofu wrote it", async () => {
  const { cwd, locked } = await tofuLocks("~> 1.0");
  const text = readFileSync(join(cwd, LOCK_FILE), "utf8");
  writeFileSync(join(cwd, LOCK_FILE), `\uFEFF${text.replaceAll("\n", "\r\n").replace("1.10.0", "1.0.0")}`);
  expect(await relocked(cwd, [locked])).toBe(text);
});
