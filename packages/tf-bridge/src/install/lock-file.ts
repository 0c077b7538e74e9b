import { join } from "node:path";
import { quoteHcl } from "@iac-interop/core-values/internal";
import { blocksOf, parseHcl, stringOf, stringsOf } from "./literal.ts";
import { readOptional } from "./optional-file.ts";

export const LOCK_FILE = ".terraform.lock.hcl";

export interface LockedProvider {
  /** `host/namespace/name`. */
  readonly source: string;
  readonly version: string;
  /** What the configuration allowed, such as `~> 6.0`. */
  readonly constraints?: string | undefined;
  /** `h1:` hashes of unpacked packages and `zh:` hashes of archives, for any number of platforms. */
  readonly hashes: readonly string[];
}

export const isFullSource = (source: string): boolean => /^\w[\w.:-]*\/[\w-]+\/[\w-]+$/.test(source);

export async function parseLockFile(text: string, file: string = LOCK_FILE): Promise<LockedProvider[]> {
  return blocksOf(await parseHcl(text, file), "provider").map(({ labels: [source = ""], body, range }) => {
    const version = stringOf(body, "version") ?? "";
    // Both become part of a path.
    if (!isFullSource(source) || !/^\d[\w.+-]*$/.test(version)) {
      throw new Error(
        `${file}:${range.line}: a provider needs a full address and a version. Run \`init\` to repair the file.`,
      );
    }
    return { source, version, constraints: stringOf(body, "constraints"), hashes: stringsOf(body, "hashes") };
  });
}

/** A project that uses no provider binary has no lock file, which gives an empty list. */
export async function readLockFile(dir: string): Promise<LockedProvider[]> {
  const file = join(dir, LOCK_FILE);
  return parseLockFile((await readOptional(file)) ?? "", file);
}

/** A provider's block, as `init` lays it out. */
export function lockBlock({ source, version, constraints, hashes }: LockedProvider): string {
  const lines = [
    ...(constraints
      ? [`version     = ${quoteHcl(version)}`, `constraints = ${quoteHcl(constraints)}`]
      : [`version = ${quoteHcl(version)}`]),
    "hashes = [",
    ...hashes.map((hash) => `  ${quoteHcl(hash)},`),
    "]",
  ];
  return `provider ${quoteHcl(source)} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}

/** The text of a folder's lock file with these providers in place of its own of the same address. */
export async function relocked(dir: string, providers: readonly LockedProvider[]): Promise<string> {
  const text = ((await readOptional(join(dir, LOCK_FILE))) ?? "").replaceAll("\r\n", "\n");
  const [header] = /^(?:#.*\n|\n)*/.exec(text)!;
  const all = new Map([...(await readLockFile(dir)), ...providers].map((locked) => [locked.source, locked]));
  return (
    header +
    [...all.keys()]
      .sort()
      .map((source) => lockBlock(all.get(source)!))
      .join("\n")
  );
}
