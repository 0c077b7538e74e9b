// For this project's own packages. Any release may change these names.

export { isCredential } from "./credentials.ts";
export { formatRemark } from "./program.ts";
export type { CompiledPackage, CompileOptions, ProgramProvider, Remark } from "./program.ts";
export { readSdkManifest, SDK_MANIFEST, type SdkContents } from "./sdk/index.ts";
export { MAPPING_FILE } from "./sdk/in-use.ts";
export { LEFT_BEHIND_FILE, writtenPaths } from "./bind/paths.ts";
export { compilePackage, wantedModules } from "./compile.ts";
export { EMPTY_LIBRARY, MODULE_MANIFEST, MODULE_PACKAGES, packageOfModule } from "./library.ts";
export type { ModuleFacts, ModuleLibrary, ModuleRecord } from "./library.ts";
export { moduleFileStem, moduleWords } from "./bind/module/identity.ts";
export { needsSettings } from "./sdk/files.ts";
export { firmEdges } from "./bind/edges.ts";
