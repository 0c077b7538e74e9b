import type { Type } from "@iac-interop/core-values";
import { type Attribute, type Block, isCollectionType, type NestedBlock } from "@iac-interop/core-values/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import type { FieldMapping } from "@iac-interop/pulumi-adapter/internal/state";
import { upperFirst } from "../tree/names.ts";
import { identifier } from "./names.ts";
import { docComment, propertyKey } from "./text.ts";

/** What a program gives, or what it gets. */
export type Side = "args" | "result";

/** The nested interfaces of one file. Blocks of the same form share one, or a recursive schema would make thousands. */
export interface Interfaces {
  readonly prefix: string;
  readonly taken: Set<string>;
  /** Each name, by its body. */
  readonly declared: Map<string, string>;
}

export interface Member {
  readonly name: string;
  readonly type: string;
  readonly required: boolean;
  readonly doc: string;
}

const PRIMITIVES = {
  args: { string: "string", number: "host.Numeric", bool: "boolean", dynamic: "unknown" },
  result: { string: "string", number: "number", bool: "boolean", dynamic: "any" },
};

function declare(interfaces: Interfaces, field: FieldMapping, side: Side, body: string): string {
  let name = interfaces.declared.get(body);
  if (!name) {
    const [base, suffix] = [interfaces.prefix + identifier(upperFirst(field.name)), side === "args" ? "Args" : ""];
    name = base + suffix;
    for (let n = 2; interfaces.taken.has(name); n++) name = `${base}${n}${suffix}`;
    interfaces.taken.add(name);
    interfaces.declared.set(body, name);
  }
  return name;
}

function typeText(type: Type, side: Side, object: (() => string) | undefined): string {
  const inner = (member: Type): string => typeText(member, side, type.kind === "tuple" ? undefined : object);
  const readonly = side === "args" ? "readonly " : "";
  let text: string;
  if (type.kind === "map") text = `{ ${readonly}[key: string]: ${inner(type.element)} }`;
  else if (isCollectionType(type)) text = `${readonly}${inner(type.element)}[]`;
  else if (type.kind === "tuple") text = `${readonly}[${type.elements.map(inner).join(", ")}]`;
  else if (type.kind !== "object") text = PRIMITIVES[side][type.kind];
  else
    text =
      object?.() ??
      `{ ${[...type.attributes].map(([name, each]) => `${propertyKey(name)}: ${inner(each)}`).join("; ")} }`;
  return side === "args" && type.kind !== "dynamic" ? `host.Arg<${text}>` : text;
}

function describe(attribute: Attribute | undefined, nested: NestedBlock | undefined): string {
  const { description, deprecated } = attribute ?? nested?.block ?? {};
  const secret = (attribute?.sensitive || attribute?.writeOnly) && "Stored as a secret.";
  return docComment([description, secret, deprecated && "@deprecated"], "  ");
}

/** The properties of a block, or of an object type if there is no `block`. */
export function members(mapping: Mapping, block: Block | undefined, side: Side, interfaces: Interfaces): Member[] {
  return [...mapping.fields.values()].flatMap((field) => {
    const attribute = block?.attributes.get(field.terraform);
    const nested = attribute?.nested ?? block?.blocks.get(field.terraform);
    if (side === "args" && attribute && !attribute.required && !attribute.optional) return [];
    const inside = field.nested;
    const object =
      inside && (() => declare(interfaces, field, side, body(members(inside, nested?.block, side, interfaces))));
    const type = typeText(
      field.flattened && isCollectionType(field.type) ? field.type.element : field.type,
      side,
      object,
    );
    const required = side === "result" || Boolean(attribute ? attribute.required : nested?.minItems);
    return [{ name: field.name, type, required, doc: describe(attribute, nested) }];
  });
}

export function body(list: readonly Member[]): string {
  const lines = list.map(
    ({ name, type, required, doc }) => `${doc}  readonly ${propertyKey(name)}${required ? "" : "?"}: ${type};\n`,
  );
  return lines.length > 0 ? `{\n${lines.join("")}}` : "{}";
}

export function declarations({ declared }: Interfaces): string[] {
  // Outer ones first.
  return [...declared].reverse().map(([text, name]) => `export interface ${name} ${text}`);
}
