import { existsSync, lstatSync, readFileSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import semver from "semver";
import { z } from "zod";
import type { Transaction } from "../../../model/ports.ts";
import { refusal } from "../../../text/diagnostics.ts";
import {
  CDKTF_PACKAGE,
  isOwn,
  launchers,
  type OwnPackage,
  ownPackages,
  pack,
  requiredPeers,
  tarballOf,
  vendoredEntries,
} from "../vendor.ts";

const OLD_PLUGIN_PATH = new RegExp(`(name: *"?${PLUGIN_NAME}"?\\s+path: *"?)\\./node_modules/\\.bin`);

const table = z.record(z.string(), z.unknown()).optional();
const npmFile = z.looseObject({ dependencies: table, devDependencies: table, overrides: table, packages: table });
type NpmFile = z.infer<typeof npmFile>;
type Table = Record<string, unknown>;

/** It is the user's file, so it keeps its indentation and the order of its keys. */
export async function openJson(file: string): Promise<{ json: NpmFile; save(): Promise<void> }> {
  try {
    const text = new TextDecoder().decode(await readFile(file));
    const json = JSON.parse(text) as NpmFile;
    npmFile.parse(json);
    const print = (): string => `${JSON.stringify(json, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
    return { json, save: () => writeFile(file, print().replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n")) };
  } catch {
    throw refusal("damaged-file", `${file} is missing or damaged.`, "Restore it from version control.");
  }
}

const without = (entries: Table | undefined, test: (key: string) => boolean): Table =>
  Object.fromEntries(Object.entries(entries ?? {}).filter(([key]) => !test(key)));

/** Reads which release a project carries, and gives the step that puts this one in its place. */
export async function planVendor(
  dir: string,
  /** Our package that the program is to import. With this, the project need not have any of ours yet. */
  runtime?: string,
): Promise<{ from: string; to: string; isNeeded: boolean; write(tx: Transaction): Promise<void> }> {
  const manifest = await openJson(join(dir, "package.json"));
  const lock = existsSync(join(dir, "package-lock.json")) ? await openJson(join(dir, "package-lock.json")) : undefined;
  const packages = ownPackages(manifest.json.dependencies?.[CDKTF_PACKAGE] ? CDKTF_PACKAGE : runtime);
  const [{ name: host, version: to }] = packages as [(typeof packages)[number]];
  const { dependencies = {}, devDependencies, overrides } = manifest.json;
  const all = { ...devDependencies, ...dependencies };
  const vendored = (spec: unknown) => /^file:(vendor\/[a-z-]+-(\d+\.\d+\.\d+[\w.+-]*)\.tgz)$/.exec(String(spec));
  const from = vendored(dependencies[host])?.[2] ?? (runtime && !all[host] ? to : undefined);
  if (!from)
    throw refusal(
      "damaged-file",
      `package.json does not take ${host} from vendor/.`,
      "Restore that line from version control.",
    );
  if (semver.gt(from, to))
    throw refusal(
      "newer-format",
      `The project has iac-interop ${from}, and this is ${to}.`,
      `Run the command of ${from} or later.`,
    );

  const isReplaced = (name: string): boolean => isOwn(name) && vendored(all[name]) !== null;
  async function write(tx: Transaction): Promise<void> {
    const old = Object.keys(all).flatMap((name) => (isReplaced(name) ? vendored(all[name])![1]! : []));
    const changed = [...old, ...packages.map(({ file }) => file), "package.json", "package-lock.json"];
    await tx.claim(...changed.map((path) => join(dir, path)));
    for (const path of old) await rm(join(dir, path), { force: true });
    await tx.write(dir, launchers, 0o755);
    for (const each of packages) pack(each, dir);
    // Release 0.1.0 named a folder that a fresh clone lacks, and Pulumi looks for it before it installs anything.
    const project = await readFile(join(dir, "Pulumi.yaml"), "utf8").catch(() => "");
    if (OLD_PLUGIN_PATH.test(project))
      await tx.write(dir, [["Pulumi.yaml", project.replace(OLD_PLUGIN_PATH, "$1./vendor")]]);

    // A range of the user's own stays, as long as this release can work with something in it.
    const needed = Object.entries(requiredPeers(packages)).filter(([name, range]) => {
      const own = semver.validRange(String(dependencies[name]));
      return dependencies[name] === undefined || (own !== null && !semver.intersects(own, range));
    });
    const isOurs = (name: string): boolean => isReplaced(name) || packages.some((each) => each.name === name);
    manifest.json.dependencies = {
      ...without(dependencies, (name) => isOurs(name) && !(name in vendoredEntries(packages, true))),
      ...vendoredEntries(packages, true),
      ...Object.fromEntries(needed),
    };
    manifest.json.devDependencies = {
      ...without(devDependencies, (name) => isOurs(name) && !(name in vendoredEntries(packages, false))),
      ...vendoredEntries(packages, false),
    };
    manifest.json.overrides = {
      ...without(overrides, isReplaced),
      ...Object.fromEntries(packages.map(({ name }) => [name, `$${name}`]).sort()),
    };
    await manifest.save();

    // npm trusts its lock file and `node_modules` over a tarball that has changed under the same name.
    const installed = packages.map(({ name }) => `node_modules/${name}`);
    if (lock) lock.json.packages = without(lock.json.packages, (path) => installed.includes(path));
    await lock?.save();
    // A `node_modules` that is a link belongs to another project, and npm replaces the link with a folder.
    if (lstatSync(join(dir, "node_modules"), { throwIfNoEntry: false })?.isDirectory())
      for (const path of installed) await rm(join(dir, path), { recursive: true, force: true });
  }
  // A project that has these already gets this release too, since the code that is generated for it may need that.
  const isCurrent = (each: OwnPackage): boolean =>
    existsSync(join(dir, each.file)) && readFileSync(join(dir, each.file)).equals(tarballOf(each));
  const isNeeded = !(runtime && runtime in dependencies && packages.every(isCurrent));
  return { from, to, isNeeded, write };
}
