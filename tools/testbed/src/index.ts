export {
  corpusDir,
  engineEnv,
  engineFolder,
  olderRandomBinary,
  providerBinary,
  withBridge,
  withNode,
  withRealInstalls,
} from "./engines.ts";
export { startDepot, type Depot } from "./depot.ts";
export { examples } from "./examples.ts";
export { startLanguageHost, type LanguageHost } from "./language-host.ts";
export { bridgePluginVersion, mirror, olderRandomVersion, providerVersions, type ProviderName } from "./layout.js";
export { awsClientConfig, awsEnv, startLocalStack, type LocalStack } from "./localstack.ts";
export { typeErrors } from "./type-errors.ts";
export { isRead, startRecorder, type Recorder } from "./recorder.ts";
export { tempDir } from "./temp.ts";
export { expectedFiles, readFiles } from "./expected.ts";
