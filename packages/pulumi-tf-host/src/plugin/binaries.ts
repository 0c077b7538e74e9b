import { randomUUID } from "node:crypto";
import { copyFile, link, mkdir, readdir, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Provider, terraformProvider } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE, withEphemerals } from "@iac-interop/core-resources/internal";
import {
  findProvider,
  type FoundProvider,
  launchProvider,
  type LockedProvider,
  readLockFile,
  withLockedRelease,
} from "@iac-interop/tf-bridge";
import {
  cacheDir,
  type DownloadOptions,
  LOCK_FILE,
  packageHash,
  PLATFORM,
  ProviderNotFoundError,
} from "@iac-interop/tf-bridge/internal";
import type { HostedProviderId } from "../identity.ts";

/** The host's own folder of providers, laid out like a mirror. */
export const providerCache = (env?: NodeJS.ProcessEnv): string => join(cacheDir(env), "providers");

/** A copy of a provider that the lock file vouches for. If the machine has none, one is downloaded into the cache. */
export async function obtainProvider(
  locked: LockedProvider,
  projectDir: string,
  options: DownloadOptions = {},
): Promise<FoundProvider> {
  const { env } = options;
  const find = (): Promise<FoundProvider> =>
    findProvider(locked, { projectDir, searchDirs: [providerCache(env)], env });
  try {
    return await find();
  } catch (error) {
    if (!(error instanceof ProviderNotFoundError)) throw error;
  }
  await withLockedRelease(locked, options, (found) => cacheProvider(locked, found, env)).catch((cause: unknown) => {
    if (!(cause instanceof ProviderNotFoundError)) throw cause;
    const place = join(providerCache(env), locked.source, locked.version, PLATFORM);
    const advice = `This machine has no copy that matches ${LOCK_FILE}. You can also unpack the release into ${place}.`;
    throw new ProviderNotFoundError(`${cause.message}\n${advice}`, { cause });
  });
  return find();
}

/** The lock file alone decides the version, as in Terraform: a newer provider must be able to take over old state. */
export async function openProvider(source: string, projectDir: string): Promise<Provider> {
  if (source === TERRAFORM_PROVIDER_SOURCE) return terraformProvider;
  const locked = (await readLockFile(projectDir)).find((each) => each.source === source);
  if (!locked) {
    throw new Error(
      `${join(projectDir, LOCK_FILE)} does not list the provider ${source}. Restore the file from version control.`,
    );
  }
  const { binary, hash } = await obtainProvider(locked, projectDir);
  return withEphemerals(await launchProvider(binary, { cwd: projectDir, hash, log: true }));
}

/**
 * Keeps a provider in the host's cache, so that a project runs after its source's `.terraform` is gone. Files are
 * hard-linked where they can be, and copied otherwise. It gives the folder.
 */
export async function cacheProvider(
  { source, version }: HostedProviderId,
  found: FoundProvider,
  env?: NodeJS.ProcessEnv,
  cache: string = providerCache(env),
): Promise<string> {
  const target = join(cache, source, version, PLATFORM);
  const isThere = async (): Promise<boolean> => (await packageHash(target, env).catch(() => undefined)) === found.hash;
  if (await isThere()) return target;

  const draft = `${target}.${randomUUID()}`;
  try {
    for (const entry of await readdir(found.dir, { recursive: true })) {
      const [from, to] = [await realpath(join(found.dir, entry)), join(draft, entry)];
      if (!(await stat(from)).isFile()) continue;
      await mkdir(dirname(to), { recursive: true });
      await link(from, to).catch(() => copyFile(from, to));
    }
    // Another migration may be adding the same provider.
    if (!(await isThere())) await rm(target, { recursive: true, force: true });
    await rename(draft, target).catch(async (error: unknown) => {
      if (!(await isThere())) throw error;
    });
    return target;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
