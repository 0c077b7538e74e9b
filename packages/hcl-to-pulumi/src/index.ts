export { compileProgram } from "./compile.ts";
export { CompileError } from "./program.ts";
export { generateSdk } from "./sdk/index.ts";
