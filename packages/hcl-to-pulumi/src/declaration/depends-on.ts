import type { Declaration } from "@iac-interop/hcl/internal";
import { operand, type Code } from "../code/code.ts";
import type { Scope } from "../scope.ts";
import { addressOfDeclaration } from "./references.ts";

/** An array of all the instances of these resources and module calls, and of these conditions, or undefined if there are none. */
export function dependencyList(
  { unit }: Scope,
  declarations: readonly Declaration[],
  guards: readonly string[] = [],
): string | undefined {
  const items = [...new Set(declarations)].flatMap((declaration) => {
    const code = unit.symbols.get(addressOfDeclaration(declaration));
    const component =
      declaration.kind === "call" ? unit.compilation.interfaces.get(declaration.module)!.component : undefined;
    return code ? [instances(code, component)] : [];
  });
  items.push(...guards);
  if (items.length === 1 && items[0]!.startsWith("...")) return items[0]!.slice(3);
  return items.length > 0 ? `[${items.join(", ")}]` : undefined;
}

function instances(code: Code, member: string | undefined): string {
  const { shape, text } = code;
  if (shape.kind === "instance" && !shape.nullable) return member ? `${text}.${member}` : text;
  const list =
    shape.kind === "array"
      ? text
      : shape.kind === "record"
        ? `Object.values(${text})`
        : `(${operand(code)} ? [${text}] : [])`;
  return member ? `...${list}.map(({ ${member} }) => ${member})` : `...${list}`;
}
