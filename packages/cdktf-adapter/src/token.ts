import type { Expression } from "@iac-interop/hcl";
import type { Context, Library } from "./library.ts";
import { codeOf, jsonOf } from "./syntax.ts";
import type { Expr } from "./types.ts";

/** Gives an expression as the stack that is being resolved must write it. It runs late, and more than once. */
export type Render = (context: Context) => Expression;

const renders = new WeakMap<object, Render>();

/** How to render a token of ours. Undefined for any other object. */
export const renderOf = (token: object): Render | undefined => renders.get(token);

export function register<T extends object>(token: T, render: Render): T {
  renders.set(token, render);
  return token;
}

/** A class, because cdktf copies plain objects member by member. */
export class ExpressionToken implements Expr {
  readonly creationStack: string[] = [];
  readonly #library: Library;
  readonly #render: Render;
  #encoded: string | undefined;

  constructor(library: Library, render: Render) {
    this.#library = library;
    this.#render = render;
    register(this, render);
  }

  resolve(context: Context): unknown {
    const node = this.#render(context);
    // Inside another expression, cdktf pastes this text in as it is.
    return context.suppressBraces ? `(${codeOf(node)})` : jsonOf(node);
  }

  toString(): string {
    return (this.#encoded ??= this.#library.Token.asString(this));
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint !== "number") return this.toString();
    throw new TypeError("JavaScript cannot calculate with a value that Terraform works out. Write expr`${x} * 2`.");
  }

  toJSON(): never {
    throw new TypeError("JSON.stringify cannot write a value that Terraform works out. Write expr`jsonencode(${x})`.");
  }
}
