import type { Declaration } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Expr, Sym } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import type { Scope } from "../scope.ts";
import { addressOfDeclaration } from "./references.ts";

/** An array of all the instances of these resources and module calls, and of these conditions, or undefined if there are none. */
export function dependencyList(
  { unit }: Scope,
  declarations: readonly Declaration[],
  guards: readonly Sym[] = [],
): Expr | undefined {
  const items = [...new Set(declarations)].flatMap((declaration) => {
    const code = unit.symbols.get(addressOfDeclaration(declaration));
    const component =
      declaration.kind === "call" ? unit.compilation.interfaces.get(declaration.module)!.component : undefined;
    return code ? [instances(code, component)] : [];
  });
  items.push(...guards.map(js.ref));
  const [first] = items;
  if (items.length === 1 && first!.kind === "unary") return first!.operand;
  return first && js.array(...items);
}

function instances({ shape, node }: Code, member: string | undefined): Expr {
  if (shape.kind === "instance" && !shape.nullable) return member ? js.member(node, member) : node;
  const list =
    shape.kind === "array"
      ? node
      : shape.kind === "record"
        ? js.method(js.builtIn("Object"), "values", node)
        : js.conditional(node, js.array(node), js.array());
  const each = js.ref({ name: "each", candidates: ["each", "instance"] });
  return js.spread(member ? js.method(list, "map", js.arrow([each], js.member(each, member))) : list);
}
