import type { Block } from "@iac-interop/core-values/internal";
import type { Module, ProviderConfig, Range, Resource } from "@iac-interop/hcl/internal";
import type { CompileOptions, ProgramProvider } from "../../program.ts";
import { refuse, type Scope } from "../scope.ts";

/** The type of the provider that a module calls `name`. */
export const providerType = (module: Module, name: string): string =>
  module.requiredProviders.get(name)?.source.type ?? name;

/** The schema of a provider's block, a resource or a data source, if an installed provider has one. */
export function schemaOfBlock(
  providers: CompileOptions["providers"],
  module: Module,
  block: ProviderConfig | Resource,
): Block | undefined {
  const { name } = block.kind === "provider" ? block : block.provider;
  const schemas = providers.get(providerType(module, name))?.schemas;
  if (block.kind === "provider") return schemas?.provider.block;
  return schemas?.[block.mode === "managed" ? "resources" : "dataSources"].get(block.type)?.block;
}

/** Whether a resource of the module in scope runs on our host, and not on a plugin of Pulumi's own. */
export const isHosted = ({ unit }: Scope, { provider }: Resource): boolean =>
  !unit.compilation.options.plugins?.has(providerType(unit.module, provider.name));

/** Whether it is the one data source that the program reads without a provider. */
export const isRemoteState = ({ mode, type }: Resource): boolean =>
  mode === "data" && type === "terraform_remote_state";

/** The installed provider of a type. If there is none, this records a refusal. */
export function installedProvider(scope: Scope, type: string, range: Range): ProgramProvider | undefined {
  const provider = scope.unit.compilation.options.providers.get(type);
  if (!provider)
    refuse(
      scope,
      range,
      "provider-not-installed",
      `The provider ${type} is not installed.`,
      "Run init in the source, and try again.",
    );
  return provider;
}
