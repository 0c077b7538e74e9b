// For this project's own packages. Any release may change these names.

// Resources whose provider is written in TypeScript.
export type { Args, DefinedResource, ResourceClass } from "../defined/classes.ts";
export type { DynamicOptions, DynamicResourceClass } from "../defined/dynamic-resource.ts";

// Inputs and Outputs.
export type { ResolvedInput } from "./inputs.ts";

// What the classes and functions of a package are made from.
export { readDataNow, readDataOutput } from "./data-source.ts";
export { officialArguments, officialView } from "./official.ts";
export { attributes, MappedProvider, MappedResource, type MappedType } from "./resource.ts";
