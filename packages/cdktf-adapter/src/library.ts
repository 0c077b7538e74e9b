import type * as cdktf from "cdktf";

/** cdktn is a fork of cdktf with the same public API, so one implementation takes either. */
export type Library = typeof cdktf;
export type Context = cdktf.IResolveContext;
export type Element = cdktf.TerraformElement;
export type Stack = cdktf.TerraformStack;
