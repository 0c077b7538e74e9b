// This loads the SDK's protobuf messages, and not the SDK.
export { servePulumi } from "./serve.ts";
export { packagePlugin } from "./bundle.ts";
