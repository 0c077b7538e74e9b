import { capture, renderValue } from "./data.ts";
import type { Context, Library } from "./library.ts";
import { jsonOf } from "./syntax.ts";
import { ExpressionToken } from "./token.ts";

export function literal(library: Library, data: unknown): ExpressionToken {
  const value = capture(library, data);
  const token: ExpressionToken = new ExpressionToken(library, (context) => {
    const node = renderValue(library, value, context);
    if (JSON.stringify(jsonOf(node)).includes("${")) refuseAsDefault(library, token, context);
    return node;
  });
  return token;
}

/** A variable's default is the one place where Terraform reads no templates, so an escape would stay in the value. */
function refuseAsDefault({ TerraformVariable }: Library, token: object, { scope }: Context): void {
  const holds = (data: unknown): boolean =>
    data === token || ((Array.isArray(data) || data?.constructor === Object) && Object.values(data!).some(holds));
  const variable = scope.node.findAll().find((one) => one instanceof TerraformVariable && holds(one.default));
  if (!variable) return;
  throw new Error(
    `The default of ${variable.node.path} cannot hold an expression. Give the plain data to addOverride("default", data)`,
  );
}
