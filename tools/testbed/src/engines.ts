import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { folderOf, isInstalled, type EngineName } from "./catalog.js";
import {
  bridgePluginVersion,
  mirror,
  olderRandomVersion,
  providerPath,
  providerVersions,
  quietEnv,
  registryHosts,
  type ProviderName,
} from "./layout.js";
import { tempDir } from "./temp.ts";

/** A test or a command gets only the engines that it named. So what passes here passes where only those are installed. */
const isNamed = (name: string): boolean => process.env.TESTBED_ENGINES?.split(",").includes(name) ?? false;

export function engineFolder(name: EngineName): string {
  if (!isNamed(name))
    throw new Error(`This needs the engine "${name}", which it does not name. See docs/contributing.md#add-a-test.`);
  if (!isInstalled(name)) throw new Error(`The engine "${name}" is missing. Run \`npm run setup -- ${name}\`.`);
  return folderOf(name);
}

export function providerBinary(name: ProviderName): string {
  engineFolder(name);
  return join(mirror, providerPath("registry.opentofu.org", name));
}

export function olderRandomBinary(): string {
  const path = providerPath("registry.terraform.io", "random", olderRandomVersion);
  return join(engineFolder("older-random"), "plugins", path);
}

function cliConfig(dir: string): string {
  const hidden = Object.keys(providerVersions).filter((name) => !isNamed(name));
  const exclude = registryHosts.flatMap((host) => hidden.map((name) => `${host}/hashicorp/${name}`));
  const settings = `path = ${JSON.stringify(mirror)}\n    exclude = ${JSON.stringify(exclude)}`;
  const file = join(dir, "mirror.tfrc");
  writeFileSync(file, `provider_installation {\n  filesystem_mirror {\n    ${settings}\n  }\n}\n`);
  return file;
}

const SHARED_NPM = fileURLToPath(new URL("../shared-npm", import.meta.url));

/**
 * A whole environment for child processes: `tofu`, `terraform` and `pulumi` on PATH, providers from the local mirror,
 * a private Pulumi home with a passphrase, and none of the developer's own cloud or engine settings.
 */
export function engineEnv(): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined && !/^(AWS_|TF_|TG_|TERRAGRUNT_|TOFU_|PULUMI_)/.test(entry[0]),
  );
  const folders = [
    engineFolder("opentofu"),
    ...(isNamed("terraform") ? [engineFolder("terraform")] : []),
    ...(isNamed("terragrunt") ? [engineFolder("terragrunt")] : []),
    // Where this was not built, a recent one is on PATH.
    ...(isNamed("pulumi") ? [folderOf("pulumi")] : []),
  ];
  const bins = folders.map((folder) => join(folder, "bin"));
  const pulumiHome = tempDir("pulumi-home");
  const run = process.env.TESTBED_RUN;
  return {
    ...Object.fromEntries(inherited),
    ...quietEnv,
    PATH: [...bins, ...(run ? [SHARED_NPM] : []), process.env.PATH].join(delimiter),
    // The files of a test run share one cache of schemas and hashes. Its Go programs are brief, and need not save memory.
    ...(run && { IAC_INTEROP_CACHE_DIR: join(run, "cache"), GOGC: "400" }),
    TF_CLI_CONFIG_FILE: cliConfig(pulumiHome),
    TF_IN_AUTOMATION: "1",
    PULUMI_HOME: pulumiHome,
    PULUMI_CONFIG_PASSPHRASE: "a passphrase for tests",
    AWS_CONFIG_FILE: join(pulumiHome, "no-aws-config"),
    AWS_SHARED_CREDENTIALS_FILE: join(pulumiHome, "no-aws-credentials"),
  };
}

/** The same environment, with Pulumi's own `terraform-provider` plugin installed and taking providers from the mirror. */
export function withBridge(env: Record<string, string>): Record<string, string> {
  const binary = "pulumi-resource-terraform-provider";
  const folder = join(env.PULUMI_HOME!, "plugins", `resource-terraform-provider-v${bridgePluginVersion}`);
  mkdirSync(folder, { recursive: true });
  symlinkSync(join(engineFolder("bridge"), "bin", binary), join(folder, binary));
  return { ...env, PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR: mirror };
}

/** The same environment, in which every migration runs an `npm install` of its own. */
export function withRealInstalls(env: Record<string, string>): Record<string, string> {
  return { ...env, PATH: env.PATH!.replace(SHARED_NPM + delimiter, "") };
}

/** The same environment, with this major version of `node` and its `npm` first on PATH. */
export function withNode(env: Record<string, string>, major: 20 | 24): Record<string, string> {
  return { ...env, PATH: [join(engineFolder(`node${major}`), "bin"), env.PATH].join(delimiter) };
}

const corpus = process.env.CORPUS_DIR ?? fileURLToPath(new URL("../../../../shared/corpus", import.meta.url));

/** Real state and plan files from other projects, which are not ours to commit. Undefined where there are none. */
export const corpusDir: string | undefined = existsSync(corpus) ? corpus : undefined;
