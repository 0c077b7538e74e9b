export type * from "./syntax/ast.ts";
export type * from "./config/model.ts";
export { HclError, HclErrors } from "./syntax/error.ts";
