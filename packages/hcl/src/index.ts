export { HclError, HclErrors } from "./syntax/error.ts";
export { parseBody, parseExpression, parseTemplate } from "./syntax/parse.ts";
export { asReference, calls, children, references } from "./syntax/references.ts";
export { limits } from "./limits.ts";
export { nodeFileSystem } from "./file-system.ts";
export { evaluate } from "./eval/evaluate.ts";
export { getAttribute, getIndex, iterate, joinTemplate, splat } from "./eval/access.ts";
export { binaryOperation, conditional, conditionalType, unaryOperation } from "./eval/operators.ts";
export { callFunction } from "./functions/call.ts";
export { functionSignatures } from "./functions/table.ts";
export { loadConfiguration } from "./config/load.ts";
export { resolveVariables } from "./config/variables.ts";
export { evaluateConfiguration } from "./deployed/evaluate-configuration.ts";
export { bodyReferences, dependencyGraph } from "./deployed/graph.ts";
export { parseJsonBody } from "./config/source-files.ts";
export { printBody, printExpression } from "./print/print.ts";
export { rewrite, rewriteBody } from "./syntax/rewrite.ts";

// What the functions above return.
export type { Reference, Call, Expression, TemplatePart, Body } from "./syntax/ast.ts";
export type { ResourceDependencies } from "./deployed/graph.ts";
export type { EvaluatedConfiguration } from "./deployed/model.ts";
export type { Signature } from "./functions/define.ts";
export type { Configuration } from "./config/model.ts";
