import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { generateSdk } from "@iac-interop/hcl-to-pulumi";
import { SDK_MANIFEST } from "@iac-interop/hcl-to-pulumi/internal";
import { type LockedProvider, readLockFile } from "@iac-interop/tf-bridge";
import { allowsVersion, LOCK_FILE, relocked } from "@iac-interop/tf-bridge/internal";
import semver from "semver";
import { builtInProvider } from "../engines/terraform/providers.ts";
import { MANIFEST_FILE, REPORT_FILE } from "../model/manifest.ts";
import type { RunOptions } from "../model/options.ts";
import type { Run, Transaction } from "../model/ports.ts";
import { type InstalledProvider, providerType } from "../model/project.ts";
import { withSwitchSections } from "../report/markdown.ts";
import { withRun } from "../run/run.ts";
import { openTransaction } from "../run/transaction.ts";
import { type Edit, editsFor } from "../targets/pulumi/maintain/edits.ts";
import {
  installProvider,
  isOfficial,
  lockedProvider,
  projectAround,
  readSdks,
} from "../targets/pulumi/maintain/project.ts";
import { planVendor } from "../targets/pulumi/maintain/vendor.ts";
import { install } from "../targets/pulumi/write.ts";
import { messageOf, refusal } from "../text/diagnostics.ts";

export interface UpgradeOptions extends RunOptions {
  /** The migrated project, or a folder inside it. */
  readonly dir: string;
  /** Those to move, each as `NAME[@VERSION]`, where the version may be a constraint. The default is all. */
  readonly providers?: readonly string[] | undefined;
}

interface Move {
  readonly from: string;
  readonly to: string;
}

export interface UpgradeResult {
  /** Each provider that was asked for, also one that stays where it is. */
  readonly providers: readonly (Move & { readonly address: string })[];
  /** The release of iac-interop in `vendor/`. Both are empty in a folder that has none. */
  readonly vendor: Move;
  /** The places in the program that must be edited before an update does there what Terraform would. */
  readonly edits: readonly Edit[];
}

/** By provider, the version or constraint that was given for it. */
function requests(
  all: readonly LockedProvider[],
  given: UpgradeOptions["providers"],
): Map<LockedProvider, string | undefined> {
  if (!given) return new Map(all.map((locked) => [locked, undefined]));
  const chosen = new Map<LockedProvider, string | undefined>();
  for (const text of given) {
    const [name, version] = text.split(/@(.*)/s) as [string, string?];
    const locked = all.find(({ source }) => `/${source}`.endsWith(`/${name.toLowerCase()}`));
    if (!locked) {
      const names = all.map(({ source }) => providerType(source)).join(", ") || "none";
      throw refusal(
        "invalid-flag",
        `${LOCK_FILE} has no provider ${JSON.stringify(name)}.`,
        `It has: ${names}. \`iac-interop sdk\` adds one.`,
      );
    }
    if (chosen.has(locked)) throw refusal("invalid-flag", `${locked.source} is named twice.`, "Name it once.");
    // This refuses a constraint that is not one, before anything is downloaded.
    allowsVersion(version, locked.version);
    chosen.set(locked, version);
  }
  return chosen;
}

/** The release to move a provider to, or undefined if there is no newer one. Only a version that is named can be older. */
async function newRelease(
  run: Run,
  dir: string,
  old: LockedProvider,
  named: string | undefined,
): Promise<(InstalledProvider & { locked: LockedProvider }) | undefined> {
  run.progress(`Looking for a release of ${old.source}`);
  const provider = await installProvider(run, dir, { source: old.source, version: named ?? old.constraints });
  const { version, hashes } = provider.locked;
  if (named === undefined && !semver.gt(version, old.version)) return undefined;
  // The same release must be the same bytes, whatever its registry says today.
  if (version === old.version && !hashes.some((hash) => old.hashes.includes(hash)))
    throw refusal(
      "hash-mismatch",
      `${old.source} ${version} now has other hashes than ${LOCK_FILE} has for it.`,
      "Check where it came from.",
    );
  // One version that the old constraint allows is a step within it. Anything else replaces it.
  const isStep = named === undefined || (named === version && allowsVersion(old.constraints, version));
  const all = version === old.version ? [...new Set([...old.hashes, ...hashes])].sort() : hashes;
  return { ...provider, locked: { ...old, version, constraints: isStep ? old.constraints : named, hashes: all } };
}

/** Every package in `sdks/`, as this release generates it from these providers. */
async function regenerate(
  dir: string,
  providerOf: (source: string) => Promise<InstalledProvider>,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const [name, contents] of await readSdks(dir)) {
    const { version, schemas } = await providerOf(contents.source);
    try {
      for (const [path, text] of generateSdk({ ...contents, version }, schemas)) files.set(path, text);
    } catch (cause) {
      const advice = `Choose another version, or stop using the type and take it out of sdks/${name}/${SDK_MANIFEST}.`;
      throw refusal("type-removed", `${messageOf(cause)}.`, advice);
    }
  }
  return files;
}

/** The folders at or just above a project that have a migration's record. The projects of an app share the one above them. */
const recordFolders = (dir: string): string[] =>
  [dir, dirname(dir)].filter((each) => [REPORT_FILE, MANIFEST_FILE].every((name) => existsSync(join(each, name))));

async function renewGuides(tx: Transaction, dir: string): Promise<void> {
  for (const folder of recordFolders(dir))
    await tx.write(folder, [[REPORT_FILE, withSwitchSections(await readFile(join(folder, REPORT_FILE), "utf8"))]]);
}

/**
 * Moves a migrated project to newer providers and to this release: the lock file, `sdks/` and `vendor/`, all or none.
 * No stack is touched. Each provider upgrades its resources' state in the next update.
 */
export function upgrade(options: UpgradeOptions): Promise<UpgradeResult> {
  return withRun(options, async (run) => {
    const start = resolve(options.dir);
    // A project that moved to Terraform, and the folder above an app's projects, have only `MIGRATION.md` to renew.
    if (!options.providers?.length && !existsSync(join(start, "Pulumi.yaml")) && recordFolders(start)[0] === start) {
      await renewGuides(openTransaction(run), start);
      return { providers: [], vendor: { from: "", to: "" }, edits: [] };
    }
    const dir = projectAround(start);
    const vendor = await planVendor(dir);
    const all = await readLockFile(dir);
    const wanted = requests(all, options.providers);
    for (const locked of wanted.keys()) {
      if (!isOfficial(dir, providerType(locked.source))) continue;
      if (options.providers)
        throw refusal(
          "official-package",
          `${locked.source} is inside Pulumi's own package here.`,
          "Upgrade that with `npm install`.",
        );
      wanted.delete(locked);
    }

    const fresh = new Map<string, InstalledProvider & { locked: LockedProvider }>();
    for (const [old, named] of wanted) {
      const provider = await newRelease(run, dir, old, named);
      if (provider) fresh.set(old.source, provider);
    }
    const files = await regenerate(dir, async (source) => {
      if (providerType(source) === "terraform") return builtInProvider();
      const locked = all.find((each) => each.source === source);
      if (!locked)
        throw refusal(
          "damaged-file",
          `${LOCK_FILE} does not list the provider ${source}.`,
          "Restore the file from version control.",
        );
      return fresh.get(source) ?? lockedProvider(run, dir, locked);
    });
    if (fresh.size > 0)
      files.set(
        LOCK_FILE,
        await relocked(
          dir,
          Array.from(fresh.values(), ({ locked }) => locked),
        ),
      );

    run.progress("Writing sdks/ and vendor/, and installing the project's dependencies");
    const tx = openTransaction(run);
    await tx.write(dir, files);
    await vendor.write(tx);
    await renewGuides(tx, dir);
    await install(run, dir).catch((cause: unknown) => {
      throw new Error(`${messageOf(cause)}\nThe project's files are as they were. Run \`npm ci\` before you use it.`, {
        cause,
      });
    });
    return {
      providers: Array.from(wanted.keys(), ({ source, version }) => ({
        address: source,
        from: version,
        to: fresh.get(source)?.version ?? version,
      })),
      vendor: { from: vendor.from, to: vendor.to },
      edits: editsFor(dir),
    };
  });
}
