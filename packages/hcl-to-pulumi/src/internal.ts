// For this project's own packages. Any release may change these names.

export { isCredential } from "./credentials.ts";
export { formatRemark } from "./program.ts";
export type { CompileOptions, ProgramProvider, Remark } from "./program.ts";
export { readSdkManifest, SDK_MANIFEST, type SdkContents } from "./sdk/index.ts";
export { MAPPING_FILE } from "./project/sdks.ts";
export { LEFT_BEHIND_FILE } from "./project/paths.ts";
export { firmEdges } from "./project/edges.ts";
