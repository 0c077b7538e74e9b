import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { generateSdk } from "@iac-interop/hcl-to-pulumi";
import { type ModuleRecord, packageOfModule, SDK_MANIFEST } from "@iac-interop/hcl-to-pulumi/internal";
import { type LockedProvider, readLockFile } from "@iac-interop/tf-bridge";
import { allowsVersion, LOCK_FILE, relocked } from "@iac-interop/tf-bridge/internal";
import semver from "semver";
import { isPulumiProject } from "../engines/pulumi/project.ts";
import { builtInProvider } from "../engines/terraform/providers.ts";
import { MANIFEST_FILE, REPORT_FILE } from "../model/manifest.ts";
import type { RunOptions } from "../model/options.ts";
import type { Run, Transaction } from "../model/ports.ts";
import { type InstalledProvider, providerType } from "../model/project.ts";
import { readWorkspaceManifest } from "../record/workspace.ts";
import { withSwitchSections } from "../report/markdown.ts";
import { withRun } from "../run/run.ts";
import { openTransaction } from "../run/transaction.ts";
import { type Edit, editsFor } from "../targets/pulumi/maintain/edits.ts";
import { generateModule, usersOf } from "../targets/pulumi/maintain/modules.ts";
import { installProvider, isOfficial, lockedProvider, projectAround } from "../targets/pulumi/maintain/project.ts";
import { installWithOwn } from "../targets/pulumi/maintain/setup.ts";
import { planVendor } from "../targets/pulumi/maintain/vendor.ts";
import { homeOf, projectsIn, readModulePackages, readSdks, writeSdk } from "../targets/pulumi/sdks.ts";
import { messageOf, refusal } from "../text/diagnostics.ts";

export interface UpgradeOptions extends RunOptions {
  /** The migrated project, or a folder inside it. */
  readonly dir: string;
  /** Those to move, each as `NAME[@VERSION]`, where the version may be a constraint. A name can also be a module's in `sdks/modules/`. The default is all providers. */
  readonly providers?: readonly string[] | undefined;
}

interface Move {
  readonly from: string;
  readonly to: string;
}

export interface UpgradeResult {
  /** Each provider that was asked for, also one that stays where it is. */
  readonly providers: readonly (Move & { readonly address: string })[];
  readonly modules: readonly (Move & { readonly name: string })[];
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

/** Writes every package that a project uses again, as this release generates it from these providers. */
async function regenerate(
  tx: Transaction,
  dir: string,
  providerOf: (source: string) => Promise<InstalledProvider>,
): Promise<void> {
  for (const [name, contents] of readSdks(dir)) {
    const { version, schemas } = await providerOf(contents.source);
    try {
      generateSdk({ ...contents, version }, schemas);
    } catch (cause) {
      const advice = `Choose another version, or stop using the type and take it out of sdks/${name}/${SDK_MANIFEST}.`;
      throw refusal("type-removed", `${messageOf(cause)}.`, advice);
    }
    await writeSdk(tx, dir, { ...contents, version }, schemas);
  }
}

/** Moves one project's providers forward, and writes their packages again. */
async function moveProviders(
  run: Run,
  tx: Transaction,
  dir: string,
  named: UpgradeOptions["providers"],
): Promise<UpgradeResult["providers"]> {
  const all = await readLockFile(dir);
  const wanted = requests(all, named);
  for (const locked of wanted.keys()) {
    if (!isOfficial(dir, providerType(locked.source))) continue;
    if (named)
      throw refusal(
        "official-package",
        `${locked.source} is inside Pulumi's own package here.`,
        "Upgrade that with `npm install`.",
      );
    wanted.delete(locked);
  }
  const fresh = new Map<string, InstalledProvider & { locked: LockedProvider }>();
  for (const [old, version] of wanted) {
    const provider = await newRelease(run, dir, old, version);
    if (provider) fresh.set(old.source, provider);
  }
  await regenerate(tx, dir, async (source) => {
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
    await tx.write(dir, [
      [
        LOCK_FILE,
        await relocked(
          dir,
          Array.from(fresh.values(), ({ locked }) => locked),
        ),
      ],
    ]);
  return Array.from(wanted.keys(), ({ source, version }) => ({
    address: source,
    from: version,
    to: fresh.get(source)?.version ?? version,
  }));
}

const refOf = ({ source, version }: NonNullable<ModuleRecord["origin"]>): string =>
  version ?? /[?&]ref=([^&]*)/.exec(source)?.[1] ?? "its source";

/** Generates a module in `sdks/modules/` again. `given` is `NAME[@VERSION]`, where the version of a git module is a ref. */
async function renewModule(
  run: Run,
  tx: Transaction,
  home: string,
  records: readonly ModuleRecord[],
  given: string | undefined,
): Promise<UpgradeResult["modules"][number]> {
  const [old] = records as [ModuleRecord];
  const { source, version } = old.origin!;
  const isRegistry = version !== undefined;
  if (given && source.startsWith("."))
    throw refusal(
      "invalid-flag",
      `The module ${old.name} comes from a folder, which has no versions.`,
      "Name it alone.",
    );
  const atRef =
    given && !isRegistry
      ? source
          .replace(/(?<=[?&])ref=[^&]*&?/, "")
          .replace(/[?&]?$/, "")
          .replace(/$/, (_, __, all: string) => `${all.includes("?") ? "&" : "?"}ref=${given}`)
      : source;
  const called = [...readModulePackages(home).values()].filter(([first]) =>
    records.some(({ calls }) => calls.includes(first!.path)),
  );
  const wanted = {
    name: old.name,
    source: atRef,
    version: isRegistry ? given : undefined,
    renewed: [...records, ...called.flat()],
  };
  run.progress(`Downloading and compiling the module ${old.name}`);
  let record = old;
  for (const [i, project] of (await usersOf(home, packageOfModule(old)!)).entries())
    ({ record } = await generateModule(run, tx, project, wanted, i > 0));
  return { name: basename(packageOfModule(old)!), from: refOf(old.origin!), to: refOf(record.origin!) };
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
    const isWorkspace = (await readWorkspaceManifest(start)) !== undefined;
    // A project that moved to Terraform, and the folder above an app's projects, have only `MIGRATION.md` to renew.
    if (!isWorkspace && !options.providers?.length && !isPulumiProject(start) && recordFolders(start)[0] === start) {
      await renewGuides(openTransaction(run), start);
      return { providers: [], modules: [], vendor: { from: "", to: "" }, edits: [] };
    }
    const projects = isWorkspace ? projectsIn(start) : [projectAround(start)];
    const home = homeOf(projects[0]!);
    const vendor = await planVendor(home);
    const packages = [...readModulePackages(home)];
    const given = options.providers?.map((text) => {
      const [name, version] = text.split(/@(?=[^@/:]*$)/) as [string, string?];
      return {
        text,
        version,
        records: packages.find(([folder, [first]]) => [folder, first!.name, first!.origin!.source].includes(name))?.[1],
      };
    });

    const tx = openTransaction(run);
    const providers = [];
    const locks = await Promise.all(projects.map((dir) => readLockFile(dir)));
    const isIn = (text: string, lock: readonly LockedProvider[]): boolean =>
      lock.some(({ source }) => `/${source}`.endsWith(`/${text.split("@")[0]!.toLowerCase()}`));
    for (const [i, dir] of projects.entries()) {
      // In a workspace, a provider that is named moves in each project that has it.
      const own = given?.flatMap(({ text, records }) =>
        !records && (isIn(text, locks[i]!) || !isIn(text, locks.flat())) ? text : [],
      );
      providers.push(...(await moveProviders(run, tx, dir, own)));
    }
    const modules = [];
    for (const { records, version } of given ?? [])
      if (records) modules.push(await renewModule(run, tx, home, records, version));

    run.progress("Writing vendor/, and installing the project's dependencies");
    await vendor.write(tx);
    if (home === projects[0]) await renewGuides(tx, home);
    await installWithOwn(run, tx, projects[0]!);
    return {
      providers: [...new Map(providers.map((each) => [JSON.stringify(each), each])).values()],
      modules,
      vendor: { from: vendor.from, to: vendor.to },
      // Only a program that the first release wrote can need an edit.
      edits: home === projects[0] && recordFolders(home).length > 0 ? editsFor(home) : [],
    };
  });
}
