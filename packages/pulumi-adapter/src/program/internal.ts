// For this project's own packages. Any release may change these names.

// Resources whose provider is written in TypeScript.
export type { Args, DefinedResource } from "../defined/classes.ts";
export type { DynamicOptions } from "../defined/dynamic-resource.ts";

// Inputs and Outputs.

// What the classes and functions of a package are made from.
export { readDataNow, readDataOutput } from "./data-source.ts";
export { officialArguments, officialView } from "./official.ts";
export { makeOutput } from "./outputs.ts";
export { MappedProvider } from "./provider.ts";
export { attributes, MappedResource, type MappedType } from "./resource.ts";

// What Terraform's life cycle needs of a program's helpers.
export { allInstances, currentRun, type Lifecycle, type Run, type Watch } from "./declarations.ts";
export { AFTER_APPLY, derive, holds, UNTOLD } from "./foresight.ts";
