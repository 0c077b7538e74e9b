import type { Code } from "../code/code.ts";
import { asData } from "../expression/conversion.ts";
import { objectCode } from "../expression/literal.ts";
import { narrowed } from "../expression/reference.ts";
import { instanceOf, NEVER } from "../shape/shape.ts";

/** `each`, `count`, or a dynamic block's iterator: an object in the source, and separate names in the program. */
export function pairOf(parts: Readonly<Record<string, Code>>): Code {
  const members = new Map(Object.entries(parts));
  const shape = instanceOf({
    typeName: "never",
    asData: NEVER,
    member: (_, name, scope) => members.get(name) && narrowed(scope, members.get(name)!),
    whole: (_, scope) => objectCode(new Map([...members].map(([name, code]) => [name, asData(scope, code)]))),
  });
  return { text: "", shape, total: true };
}
