// What the commands that run in a migrated project share. They read the project itself, and not the manifest.
import { existsSync, readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { MAPPING_FILE } from "@iac-interop/hcl-to-pulumi/internal";
import { cacheProvider, obtainProvider } from "@iac-interop/pulumi-tf-host/internal";
import { type LockedProvider, readLockFile } from "@iac-interop/tf-bridge";
import { withInstalledProvider } from "@iac-interop/tf-bridge/internal";
import { isPulumiProject } from "../../../engines/pulumi/project.ts";
import { describeProvider } from "../../../engines/terraform/providers.ts";
import type { Run } from "../../../model/ports.ts";
import type { InstalledProvider } from "../../../model/project.ts";
import { refusal } from "../../../text/diagnostics.ts";
import { BRIDGE_VERSION } from "../providers/bridge.ts";
import { homeOf, readSdks } from "../sdks.ts";
import { HOST_PACKAGE } from "../vendor.ts";

/** The nearest folder at or above `dir` that is a Pulumi project with our packages. */
export function projectAround(dir: string, start = dir): string {
  const manifest = join(homeOf(dir), "package.json");
  if (isPulumiProject(dir) && existsSync(manifest) && readFileSync(manifest, "utf8").includes(HOST_PACKAGE)) return dir;
  if (dirname(dir) !== dir) return projectAround(dirname(dir), start);
  const advice = "Run this in a Pulumi project that `migrate` wrote, or start with `iac-interop add`.";
  throw refusal("no-project", `${start} is not in a migrated project.`, advice);
}

/** Whether Pulumi's official package runs a provider. Its folder in `sdks/` then has that package's mapping. */
export const isOfficial = (dir: string, type: string): boolean => existsSync(join(dir, "sdks", type, MAPPING_FILE));

/** The version of the bridge for a provider that is new to a project. It is undefined if the project uses only our host. */
export async function bridgeVersionOf(dir: string): Promise<string | undefined> {
  const inUse = [...readSdks(dir).values()].find(({ bridge }) => bridge)?.bridge;
  const types = await readdir(join(dir, "sdks")).catch(() => []);
  return inUse ?? (types.some((type) => isOfficial(dir, type)) ? BRIDGE_VERSION : undefined);
}

export async function lockedProvider(run: Run, dir: string, locked: LockedProvider): Promise<InstalledProvider> {
  const found = await obtainProvider(locked, dir, { env: run.env, signal: run.signal, onProgress: run.progress });
  return describeProvider(run, locked, found);
}

/** Each CLI has a registry of its own, and the lock file shows which the project came from. */
export async function engineOfLock(dir: string): Promise<string | undefined> {
  const hosts = (await readLockFile(dir)).map(({ source }) => source.split("/")[0]);
  return hosts.includes("registry.terraform.io")
    ? "terraform"
    : hosts.includes("registry.opentofu.org")
      ? "tofu"
      : undefined;
}

/** Installs the newest release that `version` allows where the host will find it. The project is not written to. */
export async function installProvider(
  run: Run,
  dir: string,
  wanted: { readonly source: string; readonly version: string | undefined },
): Promise<InstalledProvider & { locked: LockedProvider; lockText: string }> {
  const env = { IAC_INTEROP_ENGINE: await engineOfLock(dir), ...run.env };
  return withInstalledProvider(wanted, { env, signal: run.signal }, async ({ locked, found, lockText }) => {
    await cacheProvider(locked, found, run.env);
    return { ...(await describeProvider(run, locked, found)), locked, lockText };
  });
}
