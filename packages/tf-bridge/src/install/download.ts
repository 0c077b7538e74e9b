import { mkdir, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import { saveArchive, unpack } from "./archive.ts";
import { cacheDir } from "./cache.ts";
import { readCliConfig } from "./cli-config.ts";
import { allowsVersion } from "./constraints.ts";
import { binaryIn, PLATFORM, ProviderNotFoundError, type FoundProvider } from "./find-provider.ts";
import type { LockedProvider } from "./lock-file.ts";
import type { Offer, Origin } from "./origins.ts";
import { archiveReceipt, packageHash } from "./package-hash.ts";

export interface DownloadOptions {
  readonly env?: NodeJS.ProcessEnv | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((message: string) => void) | undefined;
}

interface Download extends DownloadOptions {
  readonly source: string;
  readonly origins: readonly Origin[];
  /** An empty folder on the cache's own disk. */
  readonly scratch: string;
}

interface Fetched {
  readonly found: FoundProvider;
  /** Its `h1:` hash, and its `zh:` hash if it came as an archive. */
  readonly hashes: readonly string[];
  readonly offer: Offer;
}

const DAY = 24 * 60 * 60 * 1000;

/** A process that is killed leaves its folder, so each download clears away the old ones. */
async function newScratch(env: NodeJS.ProcessEnv): Promise<string> {
  const root = join(cacheDir(env), "downloads");
  await mkdir(root, { recursive: true });
  for (const name of await readdir(root)) {
    const info = await stat(join(root, name)).catch(() => undefined);
    if (info && Date.now() - info.mtimeMs > DAY) await rm(join(root, name), { recursive: true, force: true });
  }
  return mkdtemp(join(root, "provider-"));
}

async function downloading<F, T>(
  source: string,
  options: DownloadOptions,
  fetch: (download: Download) => Promise<F>,
  keep: (fetched: F) => Promise<T>,
): Promise<T> {
  const { env = process.env, signal } = options;
  // Loaded here, so that a host whose provider is installed starts faster.
  const [{ openHttp }, { originsOf }] = await Promise.all([import("./http.ts"), import("./origins.ts")]);
  const config = await readCliConfig(source, env);
  const scratch = await newScratch(env);
  const http = openHttp(config, env, signal);
  try {
    let fetched: F;
    try {
      fetched = await fetch({ ...options, source, scratch, origins: originsOf(source, config, http, env) });
    } catch (cause) {
      signal?.throwIfAborted();
      const reason = (cause as Error).message.replace(/\.$/, "");
      throw new ProviderNotFoundError(`The provider ${source} could not be downloaded: ${reason}.`, { cause });
    }
    return await keep(fetched);
  } finally {
    await http.close();
    await rm(scratch, { recursive: true, force: true });
  }
}

function nowhere({ origins }: Download, wanted: string): Error {
  if (origins.length === 0) return new Error("no provider_installation method of the CLI's configuration includes it");
  return new Error(`there is no ${wanted} for ${PLATFORM} in ${origins.map(({ name }) => name).join(", ")}`);
}

/** Takes a release from the first origin that has it. With `locked`, one of those hashes has to be its own. */
async function fetchRelease(download: Download, version: string, locked?: readonly string[]): Promise<Fetched> {
  const { source, scratch, env, signal } = download;
  for (const origin of download.origins) {
    const offer = await origin.offer(version);
    if (!offer) continue;
    const { contents } = offer;
    const dir = typeof contents === "string" ? contents : join(scratch, "package");
    let zh: string | undefined;
    if (typeof contents !== "string") {
      download.onProgress?.(`Downloading ${source} ${version} from ${origin.name}`);
      zh = await saveArchive(await contents(), join(scratch, "package.zip"));
      await unpack(join(scratch, "package.zip"), dir, signal).catch((cause: Error) => {
        throw new Error(`the archive from ${origin.name} cannot be unpacked: ${cause.message}`, { cause });
      });
    }
    const hash = await packageHash(dir, env);
    const hashes = zh ? [hash, zh] : [hash];
    const isAmong = (list: readonly string[]): boolean => hashes.some((own) => list.includes(own));
    if (locked && !isAmong(locked)) {
      throw new Error(
        `${origin.name} gave a copy of ${version} whose hashes (${hashes.join(", ")}) are not in the lock file, so it was not run. ` +
          `If the lock file has none for ${PLATFORM} and you trust that source, add these to it`,
      );
    }
    if (offer.hashes.length > 0 && !isAmong(offer.hashes))
      throw new Error(`the copy of ${version} does not have the hash that ${origin.name} states for it. Try again`);
    const binary = await binaryIn(dir, source);
    if (!binary) throw new Error(`the copy of ${version} from ${origin.name} holds no provider`);
    if (zh) await archiveReceipt(zh, env).write(Buffer.from(hash));
    return { found: { binary, dir, hash }, hashes, offer };
  }
  throw nowhere(download, `release ${version}`);
}

/** Fetches a locked provider from its registry or a mirror, and checks its hash. The copy lasts until `keep` is done. */
export function withLockedRelease<T>(
  { source, version, hashes }: LockedProvider,
  options: DownloadOptions,
  keep: (found: FoundProvider) => Promise<T>,
): Promise<T> {
  return downloading(source, options, async (download) => (await fetchRelease(download, version, hashes)).found, keep);
}

/** The same for the newest release that the constraints allow, with the hashes to lock for every platform. */
export function withNewestRelease<T>(
  source: string,
  constraints: string | undefined,
  options: DownloadOptions,
  keep: (release: { locked: LockedProvider; found: FoundProvider }) => Promise<T>,
): Promise<T> {
  async function newest(download: Download): Promise<Parameters<typeof keep>[0]> {
    const versions = (await Promise.all(download.origins.map((origin) => origin.versions()))).flat();
    const [version] = semver.rsort(versions.filter((each) => allowsVersion(constraints, each)));
    if (!version) throw nowhere(download, constraints ? `release "${constraints}"` : "release");
    const { found, hashes, offer } = await fetchRelease(download, version);
    const all = [...new Set([...hashes, ...(await offer.otherHashes())])].sort();
    return { locked: { source, version, constraints, hashes: all }, found };
  }
  return downloading(source, options, newest, keep);
}
