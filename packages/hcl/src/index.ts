export type * from "./syntax/ast.ts";
export type * from "./config/model.ts";
export { HclError, HclErrors } from "./syntax/error.ts";
export { parseBody, parseExpression, parseTemplate } from "./syntax/parse.ts";
export { asReference, calls, children, references } from "./syntax/references.ts";
export { limits } from "./limits.ts";
