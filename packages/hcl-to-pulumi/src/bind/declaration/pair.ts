import * as js from "../../tree/build.ts";
import type { TypeNode } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import { asData } from "../expression/conversion.ts";
import { objectCode } from "../expression/literal.ts";
import { instanceOf, NEVER } from "../shape/shape.ts";

/** An object that has no type in the program, because only its members are ever read. */
export const NO_TYPE: TypeNode = js.namedType("never");

/** `each`, `count`, or a dynamic block's iterator: an object in the source, and separate names in the program. */
export function pairOf(parts: Readonly<Record<string, Code>>): Code {
  const members = new Map(Object.entries(parts));
  const shape = instanceOf({
    type: NO_TYPE,
    asData: NEVER,
    member: (_, name) => members.get(name),
    whole: (_, scope) => objectCode(new Map([...members].map(([name, code]) => [name, asData(scope, code)]))),
  });
  return { node: js.literal(undefined), shape, total: true };
}
