import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import { SDK_MANIFEST } from "@iac-interop/hcl-to-pulumi/internal";
import { cacheProvider } from "@iac-interop/pulumi-tf-host/internal";
import { LOCK_FILE, PLATFORM } from "@iac-interop/tf-bridge/internal";
import { MANIFEST_FILE } from "../../record/manifest.ts";
import { REPORT_FILE } from "../../report/markdown.ts";
import type { Run } from "../../run/run.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { planCopies } from "../../engines/terraform/copies.ts";
import { LOCAL_STATE, type Backend } from "../../engines/pulumi/backend.ts";
import type { StackId } from "./names.ts";
import { npm } from "./npm.ts";
import type { Plugins } from "./providers/choose.ts";
import { scaffoldFiles, stackFile } from "./scaffold.ts";
import { ownPackages, pack } from "./vendor.ts";

export async function writeFiles(dir: string, files: ReadonlyMap<string, string>): Promise<void> {
  for (const [path, text] of files) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), text);
  }
}

/** Step 3 of a migration: the program and all that it needs, but for `node_modules`. It gives its notes. */
export async function writeProject(
  out: string,
  source: EvaluatedProject,
  program: Program,
  stack: StackId,
  backend: Backend,
): Promise<string[]> {
  const fixed = [
    "Pulumi.yaml",
    stackFile(stack),
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    ".gitignore",
    ".npmrc",
    MANIFEST_FILE,
    REPORT_FILE,
  ];
  const taken = new Set([...fixed, ...program.files.keys()].map((path) => path.toLowerCase()));
  const { copies, notes } = planCopies(
    source,
    program.copies,
    (path) => taken.has(path.toLowerCase()) || path.startsWith("node_modules/"),
  );
  const packages = ownPackages();
  const secretFiles = copies.filter(({ holdsSecret }) => holdsSecret).map(({ to }) => to);

  await writeFiles(out, program.files);
  await writeFiles(
    out,
    scaffoldFiles({
      stack,
      backend,
      packages,
      needsHost: stack.plugins.size === 0 || program.files.has(`sdks/terraform/${SDK_MANIFEST}`),
      config: program.config,
      copied: copies.map(({ to }) => to),
      secretFiles,
    }),
  );
  for (const { from, to } of copies) await cp(from, join(out, to), { dereference: true, preserveTimestamps: true });
  if (existsSync(join(source.dir, LOCK_FILE)))
    await cp(join(source.dir, LOCK_FILE), join(out, LOCK_FILE), { dereference: true });
  if (backend.inProject) await mkdir(join(out, backend.shared ? ".." : ".", LOCAL_STATE), { recursive: true });
  await mkdir(join(out, "vendor"), { recursive: true });
  for (const each of packages) pack(each, out);
  return notes;
}

/** Where Pulumi's bridge keeps the providers that it has downloaded. */
const bridgeCache = ({ PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR: own, PULUMI_HOME: home }: NodeJS.ProcessEnv): string =>
  own || join(home || join(homedir(), ".pulumi"), "dynamic_tf_plugins");

/** Puts the source's provider binaries where their plugins find them once the source is gone. */
export async function keepProviders(run: Run, { providers }: EvaluatedProject, plugins: Plugins): Promise<void> {
  for (const [type, { address, version, found }] of providers) {
    if (!found) continue;
    // The program calls a provider's functions itself, whichever plugin has its resources.
    await cacheProvider({ source: address, version }, found, run.env);
    const cache = bridgeCache(run.env);
    if (plugins.get(type)?.kind === "bridge" && !existsSync(join(cache, address, version, PLATFORM)))
      await cacheProvider({ source: address, version }, found, run.env, cache);
  }
}

export async function install(run: Run, out: string): Promise<void> {
  await npm(run, ["install", "--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"], out);
}
