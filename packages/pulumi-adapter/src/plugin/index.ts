// This loads the SDK's protobuf messages, and not the SDK.
export { servePulumi, type Parameterize, type PulumiPackage } from "./serve.ts";
export { packagePlugin, type PluginOptions } from "./bundle.ts";
