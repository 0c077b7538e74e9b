import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { blocksOf, parseHcl, stringOf, stringsOf } from "./literal.ts";
import { readOptional } from "./optional-file.ts";

/** Where `init` keeps a project's providers, modules, backend settings and selected workspace. */
export function dataDirOf(projectDir: string, env: NodeJS.ProcessEnv): string {
  return resolve(projectDir, env.TF_DATA_DIR || ".terraform");
}

/** `*` stands for one whole part, and a pattern may leave out the host. */
function matches(pattern: string, source: string): boolean {
  const parts = source.split("/").reverse();
  return pattern
    .toLowerCase()
    .split("/")
    .reverse()
    .every((part, index) => part === "*" || part === parts[index]);
}

async function configuredDirs(text: string, file: string, source: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  // The CLI expands `$HOME` and `${HOME}` in `plugin_cache_dir`. In HCL 2 the second form would be a template.
  const body = await parseHcl(
    text.replaceAll("${", () => "$${"),
    file,
  );
  const cache = stringOf(body, "plugin_cache_dir")?.replace(/\$\{?(\w+)\}?/g, (_, name: string) => env[name] ?? "");
  const mirrors = blocksOf(body, "provider_installation")
    .flatMap((block) => blocksOf(block.body, "filesystem_mirror"))
    .filter(({ body }) => {
      const include = stringsOf(body, "include");
      const named = (patterns: string[]): boolean => patterns.some((pattern) => matches(pattern, source));
      return (include.length === 0 || named(include)) && !named(stringsOf(body, "exclude"));
    })
    .map(({ body }) => stringOf(body, "path"));
  return [cache, ...mirrors].filter((dir) => dir !== undefined);
}

export interface SearchPath {
  /** Each is laid out as `host/namespace/name/version/os_arch`. */
  readonly dirs: readonly string[];
  /** Configuration files that could not be parsed. The CLI reads them in an older, looser syntax. */
  readonly unread: readonly string[];
}

/** The plugin cache, the filesystem mirrors of the CLI's configuration, and the mirrors that both CLIs imply. */
export async function searchPath(source: string, env: NodeJS.ProcessEnv): Promise<SearchPath> {
  const home = env.HOME || homedir();
  const appData = env.APPDATA;
  const configFiles = env.TF_CLI_CONFIG_FILE
    ? [env.TF_CLI_CONFIG_FILE]
    : appData
      ? [join(appData, "tofu.rc"), join(appData, "terraform.rc")]
      : [
          join(home, ".tofurc"),
          join(home, ".terraformrc"),
          join(env.XDG_CONFIG_HOME || join(home, ".config"), "opentofu", "tofurc"),
        ];

  const dirs = env.TF_PLUGIN_CACHE_DIR ? [env.TF_PLUGIN_CACHE_DIR] : [];
  const unread: string[] = [];
  for (const file of configFiles) {
    const text = await readOptional(file);
    try {
      if (text !== undefined) dirs.push(...(await configuredDirs(text, file, source, env)));
    } catch {
      unread.push(file);
    }
  }

  const shared = [env.XDG_DATA_HOME || join(home, ".local", "share"), "/usr/local/share", "/usr/share"];
  const implied = appData
    ? [join(appData, "terraform.d"), join(appData, "HashiCorp", "Terraform")]
    : [
        join(home, ".terraform.d"),
        ...(process.platform === "darwin"
          ? [home, "/"].map((root) => join(root, "Library", "Application Support", "io.terraform"))
          : shared.flatMap((root) => [join(root, "terraform"), join(root, "opentofu")])),
      ];
  return { dirs: [...dirs, ...implied.map((dir) => join(dir, "plugins"))], unread };
}
