// For this project's own packages. Any release may change these names.

// Values on Terraform's wire and in its files.

// State.
export { StateError, type SchemaLookup } from "./state/read.ts";

// Provider binaries.
export { cacheDir } from "./install/cache.ts";
export { PLATFORM, ProviderNotFoundError, type FindOptions } from "./install/find-provider.ts";
export { allowsVersion } from "./install/constraints.ts";
export type { DownloadOptions } from "./install/download.ts";
export { LOCK_FILE, parseLockFile, relocked } from "./install/lock-file.ts";
export { packageHash } from "./install/package-hash.ts";
export type { LaunchOptions } from "./plugin/launch.ts";

// Serving a provider.
export type { PackageOptions } from "./serve/package.ts";

// A project, through its own CLI.
export { type Engine, type EngineName, getModules } from "./cli/engine.ts";
export type { PlannedAction, PlannedChange } from "./cli/plan.ts";
export type { PlanOptions, ProjectOptions } from "./cli/project.ts";
export { readRemoteOutputs, withBackend } from "./cli/remote-state.ts";
export { withInstalledProvider, type InstalledProvider } from "./cli/install-provider.ts";
export { readStateFile } from "./state/file.ts";

export type { Backend } from "./cli/data-dir.ts";
export { readWorkspaceVariables, type WorkspaceVariable } from "./cli/workspace-variables.ts";
export { makeCredentials } from "./plugin/certificate.ts";
