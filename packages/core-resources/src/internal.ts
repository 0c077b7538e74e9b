// For this project's own packages. Any release may change these names.

export { configAddress, formatAddress, formatKey, formatModule, formatProviderAddress } from "./address.ts";
export { parseAddress, parseModule, parseProviderAddress } from "./address.ts";
export type { Address, InstanceKey, ModuleStep, ProviderAddress } from "./address.ts";
export type { Instance, Native, ResourceObject } from "./snapshot.ts";
export { formatDiagnostic, hasErrors, type Diagnostic } from "./diagnostics.ts";
export type {
  Catalog,
  IdentitySchema,
  FunctionParameter,
  FunctionSignature,
  ProviderSchemas,
  Attachments,
  ConfigRequest,
  PlanRequest,
  PlanResponse,
  ApplyRequest,
  StateResponse,
  ApplyResponse,
  ReadRequest,
  ImportRequest,
  ImportResponse,
  Stored,
  UpgradeRequest,
  ValueResponse,
  LeaseResponse,
  EphemeralCalls,
} from "./provider.ts";
export { TERRAFORM_PROVIDER_SOURCE } from "./terraform-data.ts";

// The life cycle of a resource, by Terraform's rules.
export type { ObjectRequest } from "./lifecycle/apply.ts";
export type { ChangeRequest } from "./lifecycle/plan.ts";
export type { IgnoreChanges } from "./rules/ignore-changes.ts";
export { markBySchema, redactText, secretTexts } from "./rules/secrecy.ts";

// Writing a provider.
export type { InputsOf, OutputsOf, Planned, Report, State, WriteContext } from "./define/definitions.ts";
export type { TestResource } from "./define/harness.ts";

// For adapters that make typed classes from a definition.
export { definitionNamed, type Lowered, type LoweredFunction } from "./define/lower.ts";
export type { Field, Shape } from "./define/shape.ts";
export { holdsSecret } from "./define/schema.ts";
export { fieldNotes } from "./define/notes.ts";
export { logToStderr } from "./define/session.ts";

// For adapters that make a provider into a plugin.
export { bundleProvider } from "./bundle.ts";
export { claimStdout, holdStdout } from "./handshake-output.ts";
export { leasesOn } from "./leases.ts";
export { ephemeralDataSource, schemasWithEphemerals, withEphemerals } from "./ephemeral.ts";

// For adapters that run other programs.
export { providerTimeout, unlessStalled, type ProviderTimeout, type StallOptions } from "./timeout.ts";
