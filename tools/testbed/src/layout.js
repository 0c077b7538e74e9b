// Plain JavaScript, like `catalog.js`, which imports it.
import { homedir } from "node:os";
import { join } from "node:path";

export const versions = {
  opentofu: "1.11.5",
  terraform: "1.15.5",
  terragrunt: "1.0.6",
  pulumi: "3.280.0",
  /** The library from which Pulumi's `terraform-provider` plugin is built. */
  bridge: "3.133.0",
  localstack: "4.14.0",
  mypy: "2.5.0",
  /** The SDK that mypy checks a generated Python package against. */
  pulumiPython: "3.272.0",
};

/** All are in the `hashicorp` namespace, which is where conda-forge puts them. restapi speaks protocol 6. */
export const providerVersions = {
  aws: "6.46.0",
  random: "3.9.0",
  tls: "4.3.0",
  time: "0.14.0",
  local: "2.9.0",
  null: "3.3.0",
  archive: "2.8.0",
  restapi: "3.0.0",
};
/** @typedef {keyof typeof providerVersions} ProviderName */

/** A release of the random provider whose `random_password` has an older schema version. No mirror has it. */
export const olderRandomVersion = "3.1.0";

/** Outside the checkout, so that a second clone and CI find the engines installed. */
export const home = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "iac-interop-testbed");

/** What the built `terraform-provider` plugin calls itself. */
export const bridgePluginVersion = "1.1.0";

export const mirror = join(home, "mirror");
export const registryHosts = ["registry.opentofu.org", "registry.terraform.io"];

export const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;

/**
 * Where a provider's binary is, below a mirror's root.
 * @type {(host: string, name: ProviderName, version?: string) => string}
 */
export function providerPath(host, name, version = providerVersions[name]) {
  return join(host, "hashicorp", name, version, platform, `terraform-provider-${name}_v${version}`);
}

/** Nothing that the tests start may phone home or look for cloud credentials. */
export const quietEnv = {
  CHECKPOINT_DISABLE: "1",
  AWS_EC2_METADATA_DISABLED: "true",
  PULUMI_SKIP_UPDATE_CHECK: "true",
  PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
  PULUMI_DISABLE_REGISTRY_RESOLVE: "true",
  NX_NO_CLOUD: "true",
  npm_config_update_notifier: "false",
};
