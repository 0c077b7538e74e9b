import type { Library } from "./api.ts";

/** The parts of cdktf or cdktn that `createApi` needs. `expr` is the adapter's. */
export function libraryOf(cdktf: typeof import("cdktf"), expr: (code: TemplateStringsArray) => object): Library {
  const { Token, Tokenization, TerraformStack, DefaultTokenResolver, StringConcat } = cdktf;
  return {
    isStack: (construct) => TerraformStack.isStack(construct),
    token: (code) => expr(Object.assign([code], { raw: [code] })),
    asString: (token) => Token.asString(token),
    asNumber: (token) => Token.asNumber(token),
    asList: (token) => Token.asList(token),
    resolve: (stack, value) =>
      Tokenization.resolve(value, {
        scope: stack as never,
        resolver: new DefaultTokenResolver(new StringConcat()),
      }) as unknown,
  };
}
