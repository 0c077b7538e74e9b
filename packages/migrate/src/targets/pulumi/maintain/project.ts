// What the commands that run in a migrated project share: finding it, and getting its providers.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheProvider, obtainProvider } from "@iac-interop/pulumi-tf-host/internal";
import type { FoundProvider, LockedProvider } from "@iac-interop/tf-bridge";
import { withInstalledProvider } from "@iac-interop/tf-bridge/internal";
import { MANIFEST_FILE, readManifest } from "../../../record/manifest.ts";
import type { Run } from "../../../run/run.ts";
import { withProvider } from "../../../engines/terraform/providers.ts";
import type { InstalledProvider } from "../../../model/project.ts";

export function projectAround(dir: string, start = dir): string {
  if (existsSync(join(dir, MANIFEST_FILE))) return dir;
  if (dirname(dir) === dir)
    throw new Error(
      `${start} is not in a migrated project: there is no ${MANIFEST_FILE}. Run this in the folder that \`migrate\` wrote.`,
    );
  return projectAround(dirname(dir), start);
}

async function described(
  run: Run,
  { source, version }: LockedProvider,
  found: FoundProvider,
): Promise<InstalledProvider> {
  return { address: source, version, schemas: await withProvider(run, found, (provider) => provider.schemas()) };
}

export async function lockedProvider(run: Run, dir: string, locked: LockedProvider): Promise<InstalledProvider> {
  const found = await obtainProvider(locked, dir, { env: run.env, signal: run.signal, onProgress: run.progress });
  return described(run, locked, found);
}

/** The newest release that `version` allows, put where the host finds it. The project is not written to. */
export async function installProvider(
  run: Run,
  dir: string,
  wanted: { readonly source: string; readonly version: string | undefined },
): Promise<InstalledProvider & { locked: LockedProvider; lockText: string }> {
  const env = { IAC_INTEROP_ENGINE: (await readManifest(dir)).source.tool, ...run.env };
  return withInstalledProvider(wanted, { env, signal: run.signal }, async ({ locked, found, lockText }) => {
    await cacheProvider(locked, found, run.env);
    return { ...(await described(run, locked, found)), locked, lockText };
  });
}
