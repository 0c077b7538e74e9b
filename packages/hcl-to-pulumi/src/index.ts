export { compileProgram } from "./compile.ts";
export { CompileError } from "./program.ts";
export { generateSdk } from "./sdk/index.ts";

// What the functions above return.
export type { Program } from "./program.ts";
