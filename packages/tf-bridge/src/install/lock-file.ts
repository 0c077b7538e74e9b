import { join } from "node:path";
import { blocksOf, parseHcl, stringOf, stringsOf } from "./literal.ts";
import { readOptional } from "./optional-file.ts";

export const LOCK_FILE = ".terraform.lock.hcl";

export interface LockedProvider {
  /** `host/namespace/name`. */
  readonly source: string;
  readonly version: string;
  /** `h1:` hashes of unpacked packages and `zh:` hashes of archives, for any number of platforms. */
  readonly hashes: readonly string[];
}

export async function parseLockFile(text: string, file: string = LOCK_FILE): Promise<LockedProvider[]> {
  return blocksOf(await parseHcl(text, file), "provider").map(({ labels: [source = ""], body, range }) => {
    const version = stringOf(body, "version") ?? "";
    // Both become part of a path.
    if (!/^\w[\w.:-]*\/[\w-]+\/[\w-]+$/.test(source) || !/^\d[\w.+-]*$/.test(version)) {
      throw new Error(
        `${file}:${range.line}: a provider needs a full address and a version. Run \`init\` to repair the file.`,
      );
    }
    return { source, version, hashes: stringsOf(body, "hashes") };
  });
}

/** A project that uses no provider binary has no lock file, which gives an empty list. */
export async function readLockFile(dir: string): Promise<LockedProvider[]> {
  const file = join(dir, LOCK_FILE);
  return parseLockFile((await readOptional(file)) ?? "", file);
}
