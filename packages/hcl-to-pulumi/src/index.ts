export { compileProgram } from "./compile.ts";
export { isCredential } from "./credentials.ts";
export { CompileError, formatRemark } from "./program.ts";
export type { CompileOptions, Program, ProgramProvider, Remark } from "./program.ts";
export { generateSdk, readSdkManifest, SDK_MANIFEST, sdkPackage, type SdkContents } from "./sdk/index.ts";
export { MAPPING_FILE } from "./project/sdks.ts";
export { firmEdges } from "./project/edges.ts";
