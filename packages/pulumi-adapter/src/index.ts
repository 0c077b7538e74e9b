// Inputs and Outputs.
export { fromInput, known, resolveInput, type ResolvedInput } from "./program/inputs.ts";
export { toOutput } from "./program/outputs.ts";
export { stackOutput } from "./program/properties.ts";

// What the classes and functions of a package are made from.
export { readDataNow, readDataOutput } from "./program/data-source.ts";
export { attributes, MappedProvider, MappedResource, type MappedType } from "./program/resource.ts";
