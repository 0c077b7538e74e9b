// For a tool that lifts these functions over values of its own that arrive later, such as Pulumi's Outputs.
export { isFailure, type Arm } from "../attempt.ts";
export type { ElementOf } from "../collections.ts";
export * as functions from "../functions.ts";
export * as operators from "../operators.ts";
export { callOnValues, toPlain, toValue } from "../plain.ts";
