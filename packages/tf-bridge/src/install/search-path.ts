import { join, resolve } from "node:path";
import { homeOf, readCliConfig } from "./cli-config.ts";

/** Where `init` keeps a project's providers, modules, backend settings and selected workspace. */
export function dataDirOf(projectDir: string, env: NodeJS.ProcessEnv): string {
  return resolve(projectDir, env.TF_DATA_DIR || ".terraform");
}

export interface SearchPath {
  /** Each is laid out as `host/namespace/name/version/os_arch`. */
  readonly dirs: readonly string[];
  /** Configuration files that could not be parsed. The CLI reads them in an older, looser syntax. */
  readonly unread: readonly string[];
}

/** The plugin cache, the filesystem mirrors of the CLI's configuration, and the mirrors that both CLIs imply. */
export async function searchPath(source: string, env: NodeJS.ProcessEnv): Promise<SearchPath> {
  const { pluginCaches, methods = [], unread } = await readCliConfig(source, env);
  const mirrors = methods.flatMap((method) => (method.kind === "filesystem_mirror" ? [method.location] : []));
  const caches = [...(env.TF_PLUGIN_CACHE_DIR ? [env.TF_PLUGIN_CACHE_DIR] : []), ...pluginCaches];
  return { dirs: [...caches, ...mirrors, ...impliedMirrors(env)], unread };
}

export function impliedMirrors(env: NodeJS.ProcessEnv): string[] {
  const [home, appData] = [homeOf(env), env.APPDATA];
  const shared = [env.XDG_DATA_HOME || join(home, ".local", "share"), "/usr/local/share", "/usr/share"];
  const implied = appData
    ? [join(appData, "terraform.d"), join(appData, "HashiCorp", "Terraform")]
    : [
        join(home, ".terraform.d"),
        ...(process.platform === "darwin"
          ? [home, "/"].map((root) => join(root, "Library", "Application Support", "io.terraform"))
          : shared.flatMap((root) => [join(root, "terraform"), join(root, "opentofu")])),
      ];
  return implied.map((dir) => join(dir, "plugins"));
}
