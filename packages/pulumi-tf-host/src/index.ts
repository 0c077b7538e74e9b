/// <reference lib="es2023" preserve="true" />
// For programs.
export { known, stackOutput } from "@iac-interop/pulumi-adapter";
export { attributes } from "@iac-interop/pulumi-adapter/internal/program";
export { mirrorOutputs } from "./mirror/program.ts";
export { Module } from "./program/module.ts";
export { instanceName } from "./state/names.ts";

// For generated packages.
export type { Shape } from "@iac-interop/pulumi-adapter/internal/state";
export type { HostedProviderId } from "./identity.ts";
export { exact } from "./program/official.ts";
export {
  HostedProvider,
  HostedResource,
  read,
  readOutput,
  type Arg,
  type HostedType,
  type Numeric,
  type WithSecrets,
} from "./program/hosted.ts";

// What the functions above return.
export type { Exact } from "./program/official.ts";
