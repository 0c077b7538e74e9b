// For migrations. Nothing here loads Pulumi's SDK.
export { decodeParameter, packageName, PLUGIN_NAME, type HostedProviderId } from "../identity.ts";
export { cacheProvider, obtainProvider, providerCache } from "../plugin/binaries.ts";
export { fromCheckpointResources, type HostedStack } from "./from-checkpoint.ts";
export { MODULE_TYPE, moduleUrn, parseUrn, pathName, providerUrn, resourceUrn } from "./names.ts";
export type { ParsedUrn, ProviderName, StackName } from "./names.ts";
export { toCheckpointResources, type ProviderEntry, type ResourceEntry, type StackContents } from "./to-checkpoint.ts";
export { LINKS_KEY, MIRROR_KEY } from "./config-keys.ts";
export type { MirrorTarget } from "../mirror/provider.ts";
export { projectDir } from "../project-dir.ts";
export { callProviderFunction } from "../functions/call.ts";
export type { Exact } from "../program/official.ts";
