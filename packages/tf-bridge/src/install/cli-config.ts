import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Body } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { blocksOf, parseHcl, stringMapOf, stringOf, stringsOf } from "./literal.ts";
import { readOptional } from "./optional-file.ts";

/** One block of `provider_installation`. */
export type Method =
  { readonly kind: "direct" } | { readonly kind: "filesystem_mirror" | "network_mirror"; readonly location: string };

/** What the configuration files of Terraform and OpenTofu say about one provider. */
export interface CliConfig {
  readonly pluginCaches: readonly string[];
  /** The methods that apply to the provider. Undefined if no file has `provider_installation`. */
  readonly methods: readonly Method[] | undefined;
  /** Files that could not be parsed. The CLI reads them in an older, looser syntax. */
  readonly unread: readonly string[];
  /** Where a `host` block puts one of a host's services, such as `providers.v1`. */
  serviceOf(host: string, service: string): string | undefined;
  tokenOf(host: string): Promise<string | undefined>;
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

function methodOf({ type, body }: Block, source: string): Method[] {
  const named = (patterns: string[]): boolean => patterns.some((pattern) => matches(pattern, source));
  const include = stringsOf(body, "include");
  if ((include.length > 0 && !named(include)) || named(stringsOf(body, "exclude"))) return [];
  if (type === "direct") return [{ kind: type }];
  if (type !== "filesystem_mirror" && type !== "network_mirror") return [];
  const location = stringOf(body, type === "network_mirror" ? "url" : "path");
  return location === undefined ? [] : [{ kind: type, location }];
}

export const homeOf = (env: NodeJS.ProcessEnv): string => env.HOME || homedir();

/** The folders in which the CLIs keep more configuration, and what `login` stores. */
function configFolders(env: NodeJS.ProcessEnv): string[] {
  if (env.APPDATA) return [join(env.APPDATA, "terraform.d")];
  return [join(homeOf(env), ".terraform.d"), join(env.XDG_CONFIG_HOME || join(homeOf(env), ".config"), "opentofu")];
}

/** A file that `TF_CLI_CONFIG_FILE` names replaces all the others. */
async function configFiles(env: NodeJS.ProcessEnv): Promise<string[]> {
  if (env.TF_CLI_CONFIG_FILE) return [env.TF_CLI_CONFIG_FILE];
  const folders = configFolders(env);
  const files = env.APPDATA
    ? [join(env.APPDATA, "tofu.rc"), join(env.APPDATA, "terraform.rc")]
    : [join(homeOf(env), ".tofurc"), join(homeOf(env), ".terraformrc"), join(folders[1]!, "tofurc")];
  for (const folder of folders)
    for (const name of (await readdir(folder).catch(() => [])).sort())
      if (name.endsWith(".tfrc")) files.push(join(folder, name));
  return files;
}

/** It has quoted names, which HCL 2 does not allow. It does not apply to a locked provider, so it is left out. */
const DEV_OVERRIDES = /^\s*dev_overrides\s*\{(?:"[^"]*"|[^"}])*\}/gm;

/** In the name of a `TF_TOKEN_` variable, `_` stands for a dot, and `__` may stand for a hyphen. */
function tokenInEnv(host: string, env: NodeJS.ProcessEnv): string | undefined {
  const hostOf = (name: string): string | undefined =>
    /^TF_TOKEN_(.*)/.exec(name)?.[1]!.replaceAll("__", "-").replaceAll("_", ".").toLowerCase();
  return Object.entries(env).find(([name]) => hostOf(name) === host)?.[1];
}

/** What `login` stored. */
async function tokenOfLogin(host: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  for (const file of configFolders(env).map((folder) => join(folder, "credentials.tfrc.json"))) {
    const text = (await readOptional(file)) ?? "{}";
    try {
      const token = (JSON.parse(text) as { credentials?: Record<string, { token?: string }> }).credentials?.[host]
        ?.token;
      if (token) return token;
    } catch {
      // The parser's own message quotes the file, tokens and all.
      throw new Error(`${file} is not valid JSON. Correct it, or delete it.`);
    }
  }
  return undefined;
}

export async function readCliConfig(source: string, env: NodeJS.ProcessEnv): Promise<CliConfig> {
  const bodies: Body[] = [];
  const unread: string[] = [];
  for (const file of await configFiles(env)) {
    // The CLI expands `$HOME` and `${HOME}` in `plugin_cache_dir`. In HCL 2 the second form would be a template.
    const text = (await readOptional(file))?.replace(DEV_OVERRIDES, "").replaceAll("${", () => "$${");
    try {
      if (text !== undefined) bodies.push(await parseHcl(text, file));
    } catch {
      unread.push(file);
    }
  }
  const blocks = (type: string): Block[] => bodies.flatMap((body) => blocksOf(body, type));
  const about = (type: string, host: string): Body | undefined =>
    blocks(type).find(({ labels }) => labels[0]?.toLowerCase() === host)?.body;
  const installations = blocks("provider_installation");
  const listed = installations.flatMap(({ body }) => body.items).filter((item) => item.kind === "block");
  return {
    pluginCaches: bodies.flatMap(
      (body) =>
        stringOf(body, "plugin_cache_dir")?.replace(/\$\{?(\w+)\}?/g, (_, name: string) => env[name] ?? "") ?? [],
    ),
    methods: installations.length > 0 ? listed.flatMap((block) => methodOf(block, source)) : undefined,
    unread,
    serviceOf(host, service) {
      const body = about("host", host);
      return body && stringMapOf(body, "services").get(service);
    },
    async tokenOf(host) {
      const body = about("credentials", host);
      return tokenInEnv(host, env) ?? (body && stringOf(body, "token")) ?? tokenOfLogin(host, env);
    },
  };
}
