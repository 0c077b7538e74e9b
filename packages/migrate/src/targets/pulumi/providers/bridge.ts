import { existsSync } from "node:fs";
import { join } from "node:path";
import { BRIDGE_PLUGIN, generatedNames, plannedFromBridged } from "@iac-interop/pulumi-adapter/internal/state";
import { cacheProvider } from "@iac-interop/pulumi-tf-host/internal";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { cachedPlugins, pulumiHome } from "../../../engines/pulumi/plugins.ts";
import type { InstalledProvider } from "../../../model/project.ts";
import { note } from "../../../text/diagnostics.ts";
import { hostedRunner } from "./hosted.ts";
import type { ProviderMode, ProviderRunner } from "./runner.ts";

/** The version that Pulumi is asked to download where none is installed. */
export const BRIDGE_VERSION = "1.1.0";

const PUBLIC = /^registry\.(opentofu\.org|terraform\.io)\//;

/** Pulumi's `terraform-provider` plugin runs the provider's binary, under the same names as our host. */
export function bridgeRunner(provider: InstalledProvider, version: string): ProviderRunner {
  const onHost = hostedRunner(provider);
  const id = { source: provider.address, version: provider.version };
  return {
    ...onHost,
    plugin: { kind: "bridge", version },
    bridgedLayout: (type) => onHost.layout.resources.byType(type),
    hasGeneratedName: (state, config, layout) => generatedNames(state, config, layout, false).length > 0,
    plannedValue: (outputs, { mapping }) => plannedFromBridged(outputs, mapping),
    async keepBinary(env) {
      // The program calls a provider's functions itself, so the host's cache needs the binary too.
      await onHost.keepBinary(env);
      const cache = env.PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR || join(pulumiHome(env), "dynamic_tf_plugins");
      if (!existsSync(join(cache, id.source, id.version, PLATFORM)))
        await cacheProvider(id, provider.found!, env, cache);
    },
  };
}

export const bridge: ProviderMode = {
  async choose(provider, { run, notes }) {
    if (PUBLIC.test(provider.address))
      return bridgeRunner(provider, cachedPlugins(run.env, BRIDGE_PLUGIN)[0]?.version ?? BRIDGE_VERSION);
    const summary = `${provider.address} runs on iac-interop's host. Pulumi's bridge downloads with no credentials and no mirror, so a clone could not install it from there.`;
    notes.push(note("private-provider", summary));
    return hostedRunner(provider);
  },
  restore: async (provider, { version }) => bridgeRunner(provider, version),
};
