import { readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import type { LockedProvider } from "./lock-file.ts";
import { isLocked, packageHash } from "./package-hash.ts";
import { dataDirOf, searchPath } from "./search-path.ts";

export interface FindOptions {
  /** A Terraform project, whose own installed providers come first. */
  readonly projectDir?: string | undefined;
  /** Its data directory, if not the usual one. */
  readonly dataDir?: string | undefined;
  /** More folders laid out as `host/namespace/name/version/os_arch`. */
  readonly searchDirs?: readonly string[] | undefined;
  /** Such as `darwin_amd64`. The default is this process's. */
  readonly platform?: string | undefined;
  readonly env?: NodeJS.ProcessEnv | undefined;
}

export interface FoundProvider {
  readonly binary: string;
  /** The unpacked package that holds it. */
  readonly dir: string;
  /** The package's `h1:` hash, which the lock file vouches for. */
  readonly hash: string;
}

export class ProviderNotFoundError extends Error {
  override readonly name = "ProviderNotFoundError";
}

const goNames: Record<string, string> = { win32: "windows", sunos: "solaris", x64: "amd64", ia32: "386" };

/** Such as `linux_amd64`. */
export const PLATFORM: string = [process.platform, process.arch].map((name) => goNames[name] ?? name).join("_");

export async function binaryIn(dir: string, source: string): Promise<string | undefined> {
  const prefix = `terraform-provider-${source.split("/").at(-1)}`;
  const isBinary = (file: string): boolean => file.startsWith(prefix) && /^($|[_.])/.test(file.slice(prefix.length));
  const name = (await readdir(dir)).sort().find(isBinary);
  return name && join(dir, name);
}

/** Finds an unpacked copy of a provider whose hash is in the lock file. It downloads nothing. */
export async function findProvider(locked: LockedProvider, options: FindOptions = {}): Promise<FoundProvider> {
  const { source, version, hashes } = locked;
  const { projectDir, platform = PLATFORM, env = process.env } = options;
  const dataDir = options.dataDir ?? (projectDir && dataDirOf(projectDir, env));
  const configured = await searchPath(source, env);
  const roots = [
    ...(dataDir ? [join(dataDir, "providers")] : []),
    ...(options.searchDirs ?? []),
    ...(projectDir ? [join(projectDir, "terraform.d", "plugins")] : []),
    ...configured.dirs,
  ];

  const altered: string[] = [];
  for (const root of roots) {
    const dir = await realpath(join(root, source, version, platform)).catch(() => undefined);
    if (dir === undefined) continue;
    const binary = await binaryIn(dir, source);
    if (binary === undefined) continue;
    const hash = await packageHash(dir, env);
    if (await isLocked(hash, hashes, env)) return { binary, dir, hash };
    altered.push(`${dir} (${hash})`);
  }

  const list = (lines: readonly string[]): string => lines.map((line) => `\n  ${line}`).join("");
  if (altered.length > 0) {
    throw new ProviderNotFoundError(
      `No copy of the provider ${source} ${version} has a hash that is in the lock file:${list(altered)}\n` +
        `If the lock file was made on another system, run \`providers lock -platform=${platform}\` with Terraform or OpenTofu. ` +
        "Otherwise delete the copy and install it again.",
    );
  }
  const unread = configured.unread.map((file) => `(not the mirrors in ${file}, which could not be parsed)`);
  throw new ProviderNotFoundError(
    `The provider ${source} ${version} for ${platform} is not installed. Looked in:${list([...roots, ...unread])}\n` +
      "Run `terraform init` or `tofu init` in the project, or set TF_PLUGIN_CACHE_DIR to a folder that has it.",
  );
}
