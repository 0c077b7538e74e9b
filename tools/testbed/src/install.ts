import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import semver from "semver";
import { buildDepot, depotBuild } from "./depot.ts";
import {
  bridgePluginVersion,
  cliConfig,
  mirror,
  nodeVersions,
  olderRandomVersion,
  prefix,
  providerPath,
  providerVersions,
  quietEnv,
  registryHosts,
  versions,
  type ProviderName,
} from "./layout.ts";

const HINTS: Record<string, string> = {
  micromamba: "It installs OpenTofu, Terraform, their providers and Python. See https://mamba.readthedocs.io.",
  go: "Go 1.26.6 or later builds Pulumi's bridge, and its CLI unless 3.247 or later is on PATH.",
};

async function run(command: string, args: string[], cwd?: string): Promise<void> {
  const result = await execa(command, args, { cwd, env: quietEnv, all: true, reject: false });
  if (result.code === "ENOENT") throw new Error(`Install ${command}, and run this again. ${HINTS[command] ?? ""}`);
  if (result.failed) throw new Error(`${command} ${args.join(" ")} failed:\n${result.all}`);
}

const stamp = (dir: string): string => join(dir, ".installed");
export const isInstalled = (name: string, version: string): boolean => existsSync(stamp(prefix(name, version)));

/** The stamp is written last, so an install that was interrupted starts again. */
async function step(name: string, version: string, install: (dir: string) => Promise<void>, hint = ""): Promise<void> {
  if (isInstalled(name, version)) return;
  const dir = prefix(name, version);
  const started = Date.now();
  console.error(`Installing ${name} ${version}${hint}`);
  rmSync(dir, { recursive: true, force: true });
  const ticker = setInterval(
    () => console.error(`  still at it, ${Math.round((Date.now() - started) / 1000)} s`),
    30_000,
  );
  try {
    await install(dir);
  } finally {
    clearInterval(ticker);
  }
  writeFileSync(stamp(dir), "");
}

function conda(dir: string, ...packages: string[]): Promise<void> {
  return run("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    dir,
    "--override-channels",
    "--channel",
    "conda-forge",
    ...packages,
  ]);
}

async function installProvider(dir: string, name: ProviderName): Promise<void> {
  await conda(dir, "--no-deps", `terraform-provider-${name}=${providerVersions[name]}`);
  // A mirror follows no symbolic link, and each CLI looks under its own registry's name.
  for (const host of registryHosts) {
    const link = join(mirror, providerPath(host, name));
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    linkSync(join(dir, "plugins", providerPath("registry.terraform.io", name)), link);
  }
}

/** `go install` refuses Pulumi's module, so it is built as a tool of an empty one. */
async function buildPulumi(dir: string): Promise<void> {
  const command = "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi";
  const version = `-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v${versions.pulumi}`;
  mkdirSync(dir, { recursive: true });
  await run("go", ["mod", "init", "pulumi-build"], dir);
  await run("go", ["get", "-tool", `${command}@v${versions.pulumi}`], dir);
  await run("go", ["build", "-ldflags", version, "-o", join("bin", "pulumi"), command], dir);
}

/** The bridge compiles only against Pulumi's fork of the plugin SDK. */
async function buildBridge(dir: string): Promise<void> {
  const command = "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic";
  const sdk = "terraform-plugin-sdk/v2";
  const fork = `github.com/hashicorp/${sdk}=github.com/pulumi/${sdk}@v2.0.0-20260318212141-5525259d096b`;
  mkdirSync(dir, { recursive: true });
  await run("go", ["mod", "init", "bridge-build"], dir);
  await run("go", ["mod", "edit", "-replace", fork], dir);
  await run("go", ["get", "-tool", `${command}@v${versions.bridge}`], dir);
  const version = `-X ${command}/version.version=${bridgePluginVersion}`;
  await run(
    "go",
    ["build", "-ldflags", version, "-o", join("bin", "pulumi-resource-terraform-provider"), command],
    dir,
  );
}

async function hasRecentPulumi(): Promise<boolean> {
  const { stdout } = await execa("pulumi", ["version"], { env: quietEnv, reject: false });
  return semver.gte(semver.coerce(stdout) ?? "0.0.0", "3.247.0");
}

/** The newest releases of LocalStack's dependencies break it, so all of them are pinned. */
async function installLocalStack(dir: string): Promise<void> {
  await conda(dir, "python=3.13", "uv");
  const requirements = fileURLToPath(new URL("../localstack-requirements.txt", import.meta.url));
  await run(join(dir, "bin", "uv"), [
    "pip",
    "install",
    "--native-tls",
    "--compile-bytecode",
    "--python",
    join(dir, "bin", "python"),
    "-r",
    requirements,
  ]);
}

/** Installs whichever engines are missing, with progress on stderr. */
export async function installEngines(): Promise<void> {
  for (const name of ["opentofu", "terraform"] as const) {
    await step(name, versions[name], (dir) => conda(dir, `${name}=${versions[name]}`));
  }
  for (const name of Object.keys(providerVersions) as ProviderName[]) {
    await step(`terraform-provider-${name}`, providerVersions[name], (dir) => installProvider(dir, name));
  }
  await step("terraform-provider-random", olderRandomVersion, (dir) =>
    conda(dir, "--no-deps", `terraform-provider-random=${olderRandomVersion}`),
  );
  writeFileSync(
    cliConfig,
    `provider_installation {\n  filesystem_mirror {\n    path = ${JSON.stringify(mirror)}\n  }\n}\n`,
  );
  for (const major of nodeVersions) await step("nodejs", major, (dir) => conda(dir, `nodejs=${major}`));
  await step("localstack", versions.localstack, installLocalStack);
  if (!isInstalled("pulumi", versions.pulumi) && !(await hasRecentPulumi())) {
    await step("pulumi", versions.pulumi, buildPulumi, " from source, which takes about five minutes, once");
  }
  await step("bridge", versions.bridge, buildBridge, " from source, which takes a few minutes, once");
  await step("depot", depotBuild, (dir) => buildDepot(dir, run));
}
