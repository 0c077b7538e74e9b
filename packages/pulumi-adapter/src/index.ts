export { fromInput, known, resolveInput, type ResolvedInput } from "./inputs.ts";
export { toOutput } from "./outputs.ts";
