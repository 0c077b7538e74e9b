import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { writtenPaths } from "@iac-interop/hcl-to-pulumi/internal";
import type { Run } from "../../model/ports.ts";
import type { ProjectFiles } from "../../model/project.ts";
import { isWithin } from "../../run/files.ts";
import { makeWorkingCopy } from "../../run/working-copy.ts";
import { linkProviders } from "./link-providers.ts";
import { loadProviders } from "./providers.ts";
import { loadModules, moduleVersionsOf, openWith } from "./read.ts";

/**
 * Reads a project's code, with the modules and providers that `init -backend=false` installs in a working copy. It
 * reads no state and no variable file. `lockDir` has the lock file, which `init` may only now have written.
 */
export async function readUndeployed(run: Run, dir: string): Promise<ProjectFiles & { lockDir: string }> {
  const dataDir = join(dir, ".terraform");
  const isLeftOut = (path: string): boolean =>
    /^(\.git|node_modules|terraform\.tfstate.*|environment)$/.test(basename(path)) ||
    path.endsWith(join(".terraform", "providers"));
  const copy = existsSync(dir)
    ? (await makeWorkingCopy(run, [dir], (path) => (isLeftOut(path) ? "skip" : "copy"))).dir
    : dir;
  run.alias(copy, dir);
  await linkProviders(dir, copy);
  const project = await openWith(run, copy, { owned: true, withoutBackend: true, workspace: "default" });
  const providers = await loadProviders(run, project);
  const configuration = await loadModules(project, providers);
  const locate = (path: string): string => resolve(isWithin(resolve(dir, path), dataDir) ? copy : dir, path);
  const reads = writtenPaths(configuration).filter((path) => existsSync(locate(path)));
  return {
    dir,
    lockDir: copy,
    providers,
    configuration,
    locate,
    reads,
    moduleVersions: await moduleVersionsOf(project),
  };
}
