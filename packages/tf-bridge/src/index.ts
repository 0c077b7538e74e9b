// Values on Terraform's wire and in its files.
export { decodeJson } from "./codec/json-decode.ts";
export { encodeJson } from "./codec/json-encode.ts";
export { decodeMsgpack } from "./codec/msgpack-decode.ts";
export { encodeMsgpack } from "./codec/msgpack-encode.ts";
export { typeFromJson, typeToJson, type TypeJson } from "./codec/type-json.ts";

// State.
export { readState, StateError, type SchemaLookup } from "./state/read.ts";
export { writeState } from "./state/write.ts";

// Provider binaries.
export { cacheDir } from "./install/cache.ts";
export {
  findProvider,
  PLATFORM,
  ProviderNotFoundError,
  type FindOptions,
  type FoundProvider,
} from "./install/find-provider.ts";
export { allowsVersion } from "./install/constraints.ts";
export { withLockedRelease, type DownloadOptions } from "./install/download.ts";
export { LOCK_FILE, parseLockFile, readLockFile, relocked, type LockedProvider } from "./install/lock-file.ts";
export { packageHash } from "./install/package-hash.ts";
export { launchProvider, type LaunchOptions } from "./plugin/launch.ts";

// Serving a provider.
export { packageProvider, type PackageOptions } from "./serve/package.ts";
export { serveProvider } from "./serve/serve.ts";

// A project, through its own CLI.
export { readModuleManifest, type InstalledModule } from "./install/module-manifest.ts";
export { TerraformError, type Engine, type EngineName } from "./cli/engine.ts";
export { readPlan, type Plan, type PlannedAction, type PlannedChange } from "./cli/plan.ts";
export { openProject, type PlanOptions, type ProjectOptions, type TerraformProject } from "./cli/project.ts";
export { readRemoteOutputs } from "./cli/remote-state.ts";
export { withInstalledProvider, type InstalledProvider } from "./cli/install-provider.ts";
export { readStateFile } from "./state/file.ts";
