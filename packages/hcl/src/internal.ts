// For this project's own packages. Any release may change these names.

export type * from "./syntax/ast.ts";
export type * from "./config/model.ts";
export type { FileSystem } from "./file-system.ts";
export type { Scope } from "./eval/evaluate.ts";
export type { FunctionContext, Parameter } from "./functions/define.ts";
export type { LoadOptions } from "./config/load.ts";
export type { VariableSources } from "./config/variables.ts";
export type * from "./deployed/model.ts";
export type { Schemas } from "./config/source-files.ts";
export type { Rewriter } from "./syntax/rewrite.ts";
export { isIdentifier, noComments } from "./syntax/scanner.ts";
export { inConditions, referencesIn } from "./deployed/graph.ts";
export { configFileNames, readFolder } from "./config/source-files.ts";
export { Problems } from "./syntax/error.ts";
export { variableType } from "./config/type-constraint.ts";
export { withoutEphemerals } from "./deployed/ephemerals.ts";
