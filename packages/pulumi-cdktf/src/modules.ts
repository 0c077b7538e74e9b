// A stack's registry and git modules are kept in the project, where `init` would put them, and are committed with it.
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import type { Json } from "@iac-interop/core-values";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { type InstalledModule, openProject, readModuleManifest } from "@iac-interop/tf-bridge";
import { entriesAt, textAt } from "./json.ts";

export const INSTALLED_MODULES = ".terraform/modules";

/** What the modules were installed for. A local module's source has a hash of its files, so that covers its own calls. */
const CALLS_FILE = "calls.json";

const callsOf = (json: Json): [string, string, string][] =>
  entriesAt(json, "module").map(([key, call]) => [key, textAt(call, "source") ?? "", textAt(call, "version") ?? ""]);

async function recordedCalls(folder: string): Promise<string[][]> {
  return existsSync(join(folder, CALLS_FILE))
    ? (JSON.parse(await readFile(join(folder, CALLS_FILE), "utf8")) as string[][])
    : [];
}

/** Adds the modules that `init` has put in `dataDir` for a stack to those that a project keeps. */
export async function keepModules(dataDir: string, json: Json, project: string): Promise<void> {
  const folder = join(project, INSTALLED_MODULES);
  const fresh = (await readModuleManifest(dataDir)).filter(({ dir }) => dir.startsWith(`${INSTALLED_MODULES}/`));
  if (fresh.length === 0) return;
  await mkdir(folder, { recursive: true });
  for (const name of new Set(fresh.map(({ dir }) => dir.split("/")[2]!))) {
    await rm(join(folder, name), { recursive: true, force: true });
    await cp(join(dataDir, "modules", name), join(folder, name), {
      recursive: true,
      dereference: true,
      filter: (path) => basename(path) !== ".git",
    });
  }
  // A source address can hold a token, and the loader needs only the folder.
  const all = new Map(
    [...(await readModuleManifest(join(project, ".terraform"))), ...fresh].map(({ key, dir }) => [
      key,
      { Key: key, Source: "", Dir: dir },
    ]),
  );
  await writeFile(join(folder, "modules.json"), JSON.stringify({ Modules: [...all.values()] }, null, 2));
  const calls = new Map(
    [...(await recordedCalls(folder)), ...callsOf(json).map(fingerprint)].map((call) => [call[0], call]),
  );
  await writeFile(join(folder, CALLS_FILE), JSON.stringify([...calls.values()], null, 2));
}

const fingerprint = ([key, source, version]: readonly string[]): string[] => [
  key!,
  source!.replace(/(?<=:\/\/)[^/@]*@|&?sshkey=[^&]*/g, ""),
  version!,
];

/** Has `tofu` or `terraform` download a stack's modules. */
export async function installModules(json: Json, project: string): Promise<void> {
  const { path: dir, remove } = await makePrivateDir("modules");
  try {
    const calls = callsOf(json).map(([key, source, version]): [string, Json] => [
      key,
      new Map([["source", source], ...(version ? [["version", version] as const] : [])]),
    ]);
    await writeFile(join(dir, "main.tf.json"), stringifyJson(new Map([["module", new Map(calls)]])), { mode: 0o600 });
    if (existsSync(join(project, "assets")))
      await cp(join(project, "assets"), join(dir, "assets"), { recursive: true });
    const opened = await openProject(dir, { owned: true, withoutBackend: true, workspace: "default" });
    await keepModules(opened.dataDir, json, project).finally(() => opened.close());
  } catch (cause) {
    throw new Error(`A module is new or has changed, and could not be downloaded: ${(cause as Error).message}`, {
      cause,
    });
  } finally {
    await remove();
  }
}

/** The modules that a project keeps, without those of a call whose source or version has changed since. */
export async function keptModules(json: Json, project: string): Promise<InstalledModule[]> {
  const recorded = new Set((await recordedCalls(join(project, INSTALLED_MODULES))).map((call) => JSON.stringify(call)));
  const current = callsOf(json).flatMap((call) => (recorded.has(JSON.stringify(fingerprint(call))) ? call[0] : []));
  return (await readModuleManifest(join(project, ".terraform"))).filter(({ key }) =>
    current.includes(key.split(".")[0]!),
  );
}
