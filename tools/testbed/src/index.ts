export { corpusDir, engineEnv, providerBinary, tempDir } from "./engines.ts";
export { startLanguageHost, type LanguageHost } from "./language-host.ts";
export { mirror, providerVersions, type ProviderName } from "./layout.ts";
export { awsEnv, startLocalStack, type LocalStack } from "./localstack.ts";
