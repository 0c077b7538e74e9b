// Values on Terraform's wire and in its files.
export { decodeJson } from "./codec/json-decode.ts";
export { encodeJson } from "./codec/json-encode.ts";
export { decodeMsgpack } from "./codec/msgpack-decode.ts";
export { encodeMsgpack } from "./codec/msgpack-encode.ts";
export { typeFromJson, typeToJson } from "./codec/type-json.ts";

// State.
export { readState } from "./state/read.ts";
export { writeState } from "./state/write.ts";

// Provider binaries.
export { findProvider } from "./install/find-provider.ts";
export { withLockedRelease } from "./install/download.ts";
export { readLockFile } from "./install/lock-file.ts";
export { launchProvider } from "./plugin/launch.ts";

// Serving a provider.
export { packageProvider } from "./serve/package.ts";
export { serveProvider } from "./serve/serve.ts";

// A project, through its own CLI.
export { readModuleManifest } from "./install/module-manifest.ts";
export { readPlan } from "./cli/plan.ts";
export { openProject } from "./cli/project.ts";

// What the functions above return.
export type { FoundProvider } from "./install/find-provider.ts";
export type { TerraformProject } from "./cli/project.ts";
export type { LockedProvider } from "./install/lock-file.ts";
export type { InstalledModule } from "./install/module-manifest.ts";
export type { Plan } from "./cli/plan.ts";
export type { TypeJson } from "./codec/type-json.ts";
