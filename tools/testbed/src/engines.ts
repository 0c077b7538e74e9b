import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  bridgePluginVersion,
  cliConfig,
  mirror,
  olderRandomVersion,
  prefix,
  providerPath,
  quietEnv,
  versions,
  type ProviderName,
} from "./layout.ts";

function installed(path: string): string {
  if (existsSync(path)) return path;
  throw new Error(`${path} is missing. Run \`npm run setup\` to install the engines.`);
}

export function providerBinary(name: ProviderName): string {
  return installed(join(mirror, providerPath("registry.opentofu.org", name)));
}

export function olderRandomBinary(): string {
  const path = providerPath("registry.terraform.io", "random", olderRandomVersion);
  return installed(join(prefix("terraform-provider-random", olderRandomVersion), "plugins", path));
}

let scratch: string | undefined;

/** A new empty folder. It is removed when the process ends, unless KEEP_TEST_DIRS is set. */
export function tempDir(name = "dir"): string {
  if (!scratch) {
    // A test runner's workers are killed, so the runner gives a folder that it removes itself.
    const root = (scratch = mkdtempSync(join(process.env.TESTBED_TMP ?? realpathSync(tmpdir()), "testbed-")));
    if (!process.env.KEEP_TEST_DIRS && !process.env.TESTBED_TMP)
      process.once("exit", () => rmSync(root, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, `${name}-`));
}

/**
 * A whole environment for child processes: `tofu`, `terraform` and `pulumi` on PATH, providers from the local mirror,
 * a private Pulumi home with a passphrase, and none of the developer's own cloud or engine settings.
 */
export function engineEnv(): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && !/^(AWS_|TF_|TOFU_|PULUMI_)/.test(entry[0]),
  );
  const bins = (["opentofu", "terraform"] as const).map((name) => installed(join(prefix(name, versions[name]), "bin")));
  const pulumiHome = tempDir("pulumi-home");
  return {
    ...Object.fromEntries(inherited),
    ...quietEnv,
    PATH: [...bins, join(prefix("pulumi", versions.pulumi), "bin"), process.env.PATH].join(delimiter),
    TF_CLI_CONFIG_FILE: installed(cliConfig),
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
  symlinkSync(installed(join(prefix("bridge", versions.bridge), "bin", binary)), join(folder, binary));
  return { ...env, PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR: mirror };
}

/** The same environment, with this major version of `node` and its `npm` first on PATH. */
export function withNode(env: Record<string, string>, major: 20 | 24): Record<string, string> {
  return { ...env, PATH: [installed(join(prefix("nodejs", String(major)), "bin")), env.PATH].join(delimiter) };
}

const corpus = process.env.CORPUS_DIR ?? fileURLToPath(new URL("../../../../shared/corpus", import.meta.url));

/** Real state and plan files from other projects, which are not ours to commit. Undefined where there are none. */
export const corpusDir: string | undefined = existsSync(corpus) ? corpus : undefined;
