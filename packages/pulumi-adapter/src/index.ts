// Resources whose provider is written in TypeScript.
export { dataSourceFunction, ephemeralFunction, providerClass, resourceClass } from "./defined/classes.ts";
export { dynamicResource } from "./defined/dynamic-resource.ts";

// Inputs and Outputs.
export { fromInput, known, resolveInput } from "./program/inputs.ts";
export { toOutput } from "./program/outputs.ts";
export { stackOutput } from "./program/properties.ts";

// What the functions above return.
export type { DynamicResourceClass, TypedResourceClass } from "./defined/dynamic-resource.ts";
export type { ResolvedInput } from "./program/inputs.ts";
export type { ResourceClass } from "./defined/classes.ts";
