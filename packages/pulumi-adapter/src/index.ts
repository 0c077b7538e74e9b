// Resources whose provider is written in TypeScript.
export { dataSourceFunction, providerClass, resourceClass } from "./defined/classes.ts";
export type { Args, DefinedResource, ResourceClass } from "./defined/classes.ts";
export { dynamicResource, type DynamicOptions, type DynamicResourceClass } from "./defined/dynamic-resource.ts";

// Inputs and Outputs.
export { fromInput, known, resolveInput, type ResolvedInput } from "./program/inputs.ts";
export { toOutput } from "./program/outputs.ts";
export { stackOutput } from "./program/properties.ts";

// What the classes and functions of a package are made from.
export { readDataNow, readDataOutput } from "./program/data-source.ts";
export { officialArguments, officialView } from "./program/official.ts";
export { attributes, MappedProvider, MappedResource, type MappedType } from "./program/resource.ts";
