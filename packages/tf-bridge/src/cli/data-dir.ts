// A private stand-in for a project's `.terraform`, so that reading the project writes nothing to it.
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, rename, rm, symlink, writeFile } from "node:fs/promises";
import { join, sep } from "node:path";
import { readOptional } from "../install/optional-file.ts";

/** A backend as `init` recorded it. Its settings can hold credentials. */
export interface Backend {
  readonly type: string;
  readonly config: Readonly<Record<string, unknown>>;
}

const BACKEND_FILE = "terraform.tfstate";
const MODULES_FILE = join("modules", "modules.json");

/** Fills a new data directory. An empty one would forget the backend's settings, and so read another environment's state. */
export async function seedDataDir(source: string, copy: string): Promise<void> {
  await mkdir(copy);
  for (const name of [BACKEND_FILE, MODULES_FILE]) {
    if (existsSync(join(source, name))) await cp(join(source, name), join(copy, name), { dereference: true });
  }
  if (existsSync(join(source, "providers")))
    await symlink(join(source, "providers"), join(copy, "providers"), "junction");
}

/** Runs `init` in a seeded data directory for another backend. The link to the source's providers is away meanwhile, so nothing writes through it. */
export async function withoutBackend(dataDir: string, init: () => Promise<void>): Promise<void> {
  const [providers, aside] = [join(dataDir, "providers"), `${dataDir}-providers`];
  await rm(join(dataDir, BACKEND_FILE), { force: true });
  if (existsSync(providers)) await rename(providers, aside);
  await init();
  await rm(providers, { recursive: true, force: true });
  if (existsSync(aside)) await rename(aside, providers);
}

/** The file for one `-backend-config`. A `KEY=VALUE` is written to `spare`, because it may be a credential. */
export async function backendFile(setting: string, spare: string): Promise<string> {
  const [, key, value] = /^(\w+)=(.*)$/s.exec(setting) ?? [];
  if (key === undefined) return setting;
  await writeFile(spare, `${key} = ${JSON.stringify(value).replace(/([$%])\{/g, "$1$1{")}\n`, { mode: 0o600 });
  return spare;
}

/** The backend of a data directory, after the settings of `wanted` have replaced those of its last `init`. */
export async function settleBackend(dataDir: string, wanted: Backend | undefined): Promise<Backend | undefined> {
  const file = join(dataDir, BACKEND_FILE);
  const stored = JSON.parse((await readOptional(file)) || "{}") as { backend?: Backend };
  if (!wanted || stored.backend?.type !== wanted.type) return stored.backend;
  const backend = { ...stored.backend, config: { ...stored.backend.config, ...wanted.config } };
  await writeFile(file, JSON.stringify({ ...stored, backend }));
  return backend;
}

/**
 * Makes a twin of a data directory, in which the modules that `init` downloaded have the paths that they would have under
 * `usualDir`, since `path.module` can be in state. It gives false, and makes nothing, if no module was downloaded.
 */
export async function twinDataDir(dataDir: string, twin: string, usualDir: string): Promise<boolean> {
  const manifest = JSON.parse((await readOptional(join(dataDir, MODULES_FILE))) || '{"Modules":[]}') as {
    Modules: { Dir: string }[];
  };
  const inside = `/${dataDir.split(sep).slice(-2).join("/")}/`;
  const downloaded = manifest.Modules.filter(({ Dir }) => Dir.replaceAll(sep, "/").includes(inside));
  if (downloaded.length === 0) return false;
  for (const module of downloaded) module.Dir = `${usualDir}/${module.Dir.replaceAll(sep, "/").split(inside)[1]}`;
  await seedDataDir(dataDir, twin);
  await writeFile(join(twin, MODULES_FILE), JSON.stringify(manifest));
  for (const name of await readdir(join(dataDir, "modules")))
    if (name !== "modules.json") await symlink(join(dataDir, "modules", name), join(twin, "modules", name), "junction");
  return true;
}
