import type { Type, Value } from "@iac-interop/core-values";
import type { IConstruct } from "constructs";
import type { BaseClasses, ConstructClass } from "./construct-types.ts";
import type { Expr, Ref, ShapeOf } from "./types.ts";

/** What both entry points export. Nothing here names cdktf, which a user of cdktn has not installed. */
export interface Api<Classes extends BaseClasses> {
  /** A Terraform expression. The text is HCL, as written; each hole is data or a reference, and never code. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- code has no type that TypeScript can read
  expr<T = any>(this: void, code: TemplateStringsArray, ...holes: unknown[]): Expr<T>;

  /** Starts a path at a construct or a token. `ref<Shape>(x)` gives a shape to one that has no bindings. */
  ref: { <Target extends { readonly node: unknown } | Expr>(target: Target): Ref<ShapeOf<Target>> } & {
    <Shape>(target: unknown): Ref<Shape>;
  };

  /** Data or a Value, exactly. Text is never a template, and the tokens inside keep working. */
  lit<T>(this: void, data: T): Expr<Literal<T>>;

  /** For a property that is typed `string`. */
  asString(this: void, value: Expr<string | null> | string): string;

  /** For a property that is typed `number`. */
  asNumber(this: void, value: Expr<number | bigint | null> | number | bigint): number;

  /** For a property that is typed as an array. */
  asList: {
    (value: Expr<readonly string[] | null> | readonly string[]): string[];
    <T>(value: Expr<readonly T[] | null> | readonly T[]): T[];
  };

  /** The value of `depends_on`, for `addOverride` or a resource's `dependsOn`. */
  dependsOn(this: void, ...targets: (IConstruct | Expr | readonly (IConstruct | Expr)[])[]): string[];

  /** The Value of anything that cdktf accepts. Each token becomes an unknown, which `lit` turns back. */
  fromToken(this: void, data: unknown, type?: Type): Value;

  /** The construct of a resource or data source that `defineProvider` defined, or with no name, of the provider. */
  constructClass: ConstructClass<Classes>;

  /** An aspect that fails the synth where JavaScript has damaged a token. Add it to each stack. */
  TokenCheck: new () => { visit(construct: IConstruct): void };
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a Value's type is known only at run time
type Literal<T> = T extends Value ? any : T extends Expr<infer Inner> ? (unknown extends Inner ? any : Inner) : T;
