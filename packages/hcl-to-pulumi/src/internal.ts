// For this project's own packages. Any release may change these names.

export { isCredential } from "./credentials.ts";
export { formatRemark } from "./program.ts";
export type { CompileOptions, ProgramProvider, Remark } from "./program.ts";
export { readSdkManifest, SDK_MANIFEST, type SdkContents } from "./sdk/index.ts";
export { MAPPING_FILE } from "./sdk/in-use.ts";
export { LEFT_BEHIND_FILE, writtenPaths } from "./bind/paths.ts";
export { firmEdges } from "./bind/edges.ts";
