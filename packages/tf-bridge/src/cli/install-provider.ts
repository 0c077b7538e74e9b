import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { withNewestRelease } from "../install/download.ts";
import { findProvider, type FoundProvider } from "../install/find-provider.ts";
import { isFullSource, LOCK_FILE, lockBlock, parseLockFile, type LockedProvider } from "../install/lock-file.ts";
import { engines, findEngine, run, TerraformError, type RunOptions } from "./engine.ts";

export interface InstalledProvider {
  readonly locked: LockedProvider;
  /** Its block for a lock file. */
  readonly lockText: string;
  readonly found: FoundProvider;
}

function fullSource(source: string, env: NodeJS.ProcessEnv): string {
  const { registry } = engines[env.IAC_INTEROP_ENGINE === "terraform" ? "terraform" : "tofu"];
  const full = (source.split("/").length === 2 ? `${registry}/${source}` : source).toLowerCase();
  if (isFullSource(full)) return full;
  throw new TerraformError(`${JSON.stringify(source)} is not a provider's address. Write one such as hashicorp/aws.`);
}

/**
 * Has the CLI install a provider, such as `hashicorp/tls`, from wherever it is set up to, and check its signature.
 * With no CLI, it comes straight from the registry or mirror, which vouches for its hash. The copy lasts until `keep` is done with it.
 */
export async function withInstalledProvider<T>(
  wanted: { readonly source: string; readonly version?: string | undefined },
  { env: given, signal }: Omit<RunOptions, "cwd">,
  keep: (installed: InstalledProvider) => Promise<T>,
): Promise<T> {
  const { path: cwd, remove } = await makePrivateDir("provider");
  try {
    const env = { ...given, TF_DATA_DIR: undefined, TF_WORKSPACE: undefined };
    const engine = await findEngine({ cwd, env, signal }).catch((error: unknown) => {
      if (!(error instanceof TerraformError)) throw error;
    });
    if (!engine) {
      return await withNewestRelease(fullSource(wanted.source, env), wanted.version, { env, signal }, (release) =>
        keep({ ...release, lockText: lockBlock(release.locked) }),
      );
    }
    const { name } = engine;
    await writeFile(join(cwd, "main.tf.json"), JSON.stringify({ terraform: { required_providers: { wanted } } }));
    const { status, stderr } = await run(name, ["init", "-no-color", "-input=false"], { cwd, env, signal });
    if (status !== 0)
      throw new TerraformError(`\`${name} init\` could not install the provider ${wanted.source}:\n${stderr}`);
    const text = await readFile(join(cwd, LOCK_FILE), "utf8");
    const locked = (await parseLockFile(text))[0]!;
    const found = await findProvider(locked, { projectDir: cwd, env });
    return await keep({ locked, found, lockText: text.slice(text.search(/^provider /m)) });
  } finally {
    await remove();
  }
}
