export { configAddress, formatAddress, formatKey, formatModule, formatProviderAddress } from "./address.ts";
export { parseAddress, parseModule, parseProviderAddress } from "./address.ts";
export type { Address, InstanceKey, ModuleStep, ProviderAddress } from "./address.ts";
export type { Instance, Native, ResourceObject, Snapshot } from "./snapshot.ts";

export { formatDiagnostic, hasErrors, ProviderError, type Diagnosed, type Diagnostic } from "./diagnostics.ts";
export type * from "./provider.ts";
export { TERRAFORM_PROVIDER_SOURCE, terraformProvider } from "./terraform-data.ts";

// The life cycle of a resource, by Terraform's rules.
export { applyChange, destroyObject, type Applied, type ObjectRequest } from "./lifecycle/apply.ts";
export { configureProvider, validateProviderConfig, validateResource } from "./lifecycle/configure.ts";
export { confirmChange, planChange, type Change, type ChangeRequest } from "./lifecycle/plan.ts";
export { importObject, readData, refreshObject, upgradeObject, type Found } from "./lifecycle/read.ts";
export { conformConfig } from "./rules/config.ts";
export type { IgnoreChanges } from "./rules/ignore-changes.ts";
export { isMoreSecret, markBySchema, redactText, secretTexts } from "./rules/secrecy.ts";

// Writing a provider.
export {
  defineDataSource,
  defineFunction,
  defineProvider,
  defineResource,
  type DefinedProvider,
} from "./define/define.ts";
export type {
  Context,
  DataSourceDefinition,
  FunctionDefinition,
  InputsOf,
  OutputsOf,
  Planned,
  Report,
  ResourceDefinition,
  State,
  WriteContext,
} from "./define/definitions.ts";
export { testProvider, type TestProvider, type TestResource } from "./define/harness.ts";

// For adapters that make typed classes from a definition.
export { definitionNamed, type Lowered } from "./define/lower.ts";
export type { Field, Shape } from "./define/shape.ts";

// For adapters that make a provider into a plugin.
export { bundleProvider } from "./bundle.ts";
export { claimStdout, holdStdout } from "./handshake-output.ts";
export { ephemeralDataSource, schemasWithEphemerals, withEphemerals } from "./ephemeral.ts";

// For adapters that run other programs.
export { guardProcess, makePrivateDir, makeSocketDir, type PrivateDir } from "./guard.ts";
export { patienceOf, unlessStalled, type Patience, type StallOptions } from "./patience.ts";
