export type { Snapshot } from "./snapshot.ts";
export { ProviderError } from "./diagnostics.ts";
export type { Provider } from "./provider.ts";
export { terraformProvider } from "./terraform-data.ts";

// The life cycle of a resource, by Terraform's rules.
export { applyChange, destroyObject } from "./lifecycle/apply.ts";
export { configureProvider, validateProviderConfig, validateResource } from "./lifecycle/configure.ts";
export { confirmChange, planChange } from "./lifecycle/plan.ts";
export { importObject, readData, refreshObject, upgradeObject } from "./lifecycle/read.ts";

// Writing a provider.
export { defineDataSource, defineEphemeral, defineFunction, defineProvider, defineResource } from "./define/define.ts";
export { checks } from "./define/checks.ts";
export { type TimedHandler, timeouts } from "./define/timeouts.ts";
export type { Context, LeaseContext } from "./define/definitions.ts";
export { testProvider } from "./define/harness.ts";

// For adapters that run other programs.
export { guardProcess, makePrivateDir, makeSocketDir } from "./guard.ts";

// What the functions above return.
export type { DefinedProvider } from "./define/define.ts";
export type {
  ResourceDefinition,
  DataSourceDefinition,
  EphemeralDefinition,
  FunctionDefinition,
} from "./define/definitions.ts";
export type { WithEphemerals } from "./define/definitions.ts";
export type { Applied } from "./lifecycle/apply.ts";
export type { Diagnosed } from "./diagnostics.ts";
export type { Change } from "./lifecycle/plan.ts";
export type { Found } from "./lifecycle/read.ts";
export type { PrivateDir } from "./guard.ts";
export type { TestEphemerals, TestProvider } from "./define/harness.ts";
