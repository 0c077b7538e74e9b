import { objectFromOutputs, packageLayout } from "@iac-interop/pulumi-adapter/internal/state";
import { cacheProvider } from "@iac-interop/pulumi-tf-host/internal";
import { type InstalledProvider, providerType } from "../../../model/project.ts";
import type { ProviderMode, ProviderRunner } from "./runner.ts";

/** Our own plugin runs the provider's binary by Terraform's rules, and stores all that Terraform does. */
export function hostedRunner({ address, version, schemas, found }: InstalledProvider): ProviderRunner {
  return {
    plugin: undefined,
    layout: packageLayout(providerType(address), schemas),
    dependencies: {},
    bridgedLayout: () => undefined,
    hasGeneratedName: () => false,
    plannedValue: (outputs, layout) => objectFromOutputs(outputs, layout).value,
    keepBinary: async (env) => void (found && (await cacheProvider({ source: address, version }, found, env))),
  };
}

export const hosted: ProviderMode = {
  choose: async (provider) => hostedRunner(provider),
  restore: async (provider) => hostedRunner(provider),
};
