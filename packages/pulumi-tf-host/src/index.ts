// For programs.
export { attributes, known, stackOutput } from "@iac-interop/pulumi-adapter";
export { Module } from "./program/module.ts";
export { instanceName } from "./state/names.ts";

// For generated packages.
export type { Shape } from "@iac-interop/pulumi-adapter/state";
export type { HostedProviderId } from "./identity.ts";
export { exact, type Exact } from "./program/official.ts";
export {
  HostedProvider,
  HostedResource,
  read,
  readOutput,
  type Arg,
  type HostedType,
  type Numeric,
} from "./program/hosted.ts";
