// What the commands that run in a migrated project share. They read the project itself, and not the manifest.
import { existsSync, readFileSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { MAPPING_FILE, readSdkManifest, SDK_MANIFEST } from "@iac-interop/hcl-to-pulumi/internal";
import { cacheProvider, obtainProvider } from "@iac-interop/pulumi-tf-host/internal";
import { type LockedProvider, readLockFile } from "@iac-interop/tf-bridge";
import { withInstalledProvider } from "@iac-interop/tf-bridge/internal";
import { describeProvider } from "../../../engines/terraform/providers.ts";
import type { Run } from "../../../model/ports.ts";
import type { InstalledProvider } from "../../../model/project.ts";
import { refusal } from "../../../text/diagnostics.ts";
import { BRIDGE_VERSION } from "../providers/bridge.ts";
import { HOST_PACKAGE } from "../vendor.ts";

/** The nearest folder at or above `dir` that is a Pulumi project with our packages. */
export function projectAround(dir: string, start = dir): string {
  const hasFiles = ["Pulumi.yaml", "package.json"].every((name) => existsSync(join(dir, name)));
  if (hasFiles && readFileSync(join(dir, "package.json"), "utf8").includes(HOST_PACKAGE)) return dir;
  if (dirname(dir) !== dir) return projectAround(dirname(dir), start);
  const advice = "Run this in a Pulumi project that `migrate` wrote.";
  throw refusal("no-project", `${start} is not in a migrated project.`, advice);
}

/** Whether Pulumi's official package runs a provider. Its folder in `sdks/` then has that package's mapping. */
export const isOfficial = (dir: string, type: string): boolean => existsSync(join(dir, "sdks", type, MAPPING_FILE));

/** The contents of each generated package in `sdks/`, by provider type. */
export async function readSdks(dir: string): Promise<Map<string, ReturnType<typeof readSdkManifest>>> {
  const sdks = new Map<string, ReturnType<typeof readSdkManifest>>();
  for (const type of await readdir(join(dir, "sdks")).catch(() => [])) {
    const file = join(dir, "sdks", type, SDK_MANIFEST);
    if (existsSync(file)) sdks.set(type, readSdkManifest(await readFile(file, "utf8")));
  }
  return sdks;
}

/** The version of the bridge for a provider that is new to a project. It is undefined if the project uses only our host. */
export async function bridgeVersionOf(dir: string): Promise<string | undefined> {
  const inUse = [...(await readSdks(dir)).values()].find(({ bridge }) => bridge)?.bridge;
  const types = await readdir(join(dir, "sdks")).catch(() => []);
  return inUse ?? (types.some((type) => isOfficial(dir, type)) ? BRIDGE_VERSION : undefined);
}

export async function lockedProvider(run: Run, dir: string, locked: LockedProvider): Promise<InstalledProvider> {
  const found = await obtainProvider(locked, dir, { env: run.env, signal: run.signal, onProgress: run.progress });
  return describeProvider(run, locked, found);
}

/** Installs the newest release that `version` allows where the host will find it. The project is not written to. */
export async function installProvider(
  run: Run,
  dir: string,
  wanted: { readonly source: string; readonly version: string | undefined },
): Promise<InstalledProvider & { locked: LockedProvider; lockText: string }> {
  // Each CLI has a registry of its own, and the lock file shows which the project came from.
  const hosts = (await readLockFile(dir)).map(({ source }) => source.split("/")[0]);
  const engine = hosts.includes("registry.terraform.io")
    ? "terraform"
    : hosts.includes("registry.opentofu.org")
      ? "tofu"
      : undefined;
  const env = { IAC_INTEROP_ENGINE: engine, ...run.env };
  return withInstalledProvider(wanted, { env, signal: run.signal }, async ({ locked, found, lockText }) => {
    await cacheProvider(locked, found, run.env);
    return { ...(await describeProvider(run, locked, found)), locked, lockText };
  });
}
