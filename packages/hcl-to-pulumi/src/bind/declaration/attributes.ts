import type { Type } from "@iac-interop/core-values";
import { type Block, isCollectionType, memberTypes } from "@iac-interop/core-values/internal";
import type { FieldMapping } from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import * as js from "../../tree/build.ts";
import type { TypeNode } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import { numberCode } from "../constants.ts";
import { lookUp, nativeMember } from "../expression/access.ts";
import { stringCode } from "../expression/conversion.ts";
import { lift } from "../expression/late.ts";
import { objectCode } from "../expression/literal.ts";
import type { Scope } from "../scope.ts";
import {
  ANY,
  arrayOf,
  holdsOutputs,
  type Instance,
  instanceOf,
  objectOf,
  orNull,
  recordOf,
  type Shape,
  timed,
} from "../shape/shape.ts";
import { everywhereLate, shapeOfType } from "../shape/terraform-type.ts";
import { pulumiType } from "../shape/typescript-type.ts";

// Reading the attributes of a resource or a data source. The program has Pulumi's names for them, and a block that
// can appear only once is not in a list. `tf.attributes` gives Terraform's form where a value is passed on whole.

/** An Output's own members, which hide those of its value. */
const OUTPUT_MEMBERS = new Set([
  "apply",
  "get",
  "resources",
  "allResources",
  "isKnown",
  "isSecret",
  "promise",
  "then",
  "toJSON",
  "length",
]);

function plainShape(scope: Scope, field: FieldMapping, block: Block | undefined): Shape {
  const attribute = block?.attributes.get(field.terraform);
  // A provider may leave a computed attribute null too. Terraform would then fail, which only a `try` can observe.
  const surelySet = attribute?.required || field.terraform === "id" || (attribute?.computed && !scope.guard);
  return orNull(shapeOfType(field.type), !surelySet);
}

/** `isResource` tells an object of Outputs from a data source's result, which is plain or is one Output. */
export function attributesOf(type: TypeNode, block: Block, mapping: Mapping, isResource: boolean): Instance {
  const asData = recordOf("object", isResource ? { kind: "any", timing: "output", nullable: true, deep: true } : ANY);
  const whole = (from: Code): Code => ({
    node: js.helper("attributes", from),
    shape: orNull(timed(asData, from.shape.timing), from.shape.nullable),
    total: from.total,
  });

  function read(scope: Scope, from: Code, name: string, shape: Shape): Code {
    if (from.shape.timing === "output" && !OUTPUT_MEMBERS.has(name) && !from.applied)
      return nativeMember(from, name, timed(shape, "output"));
    return lift(scope, [from], (plain) => nativeMember(plain, name, isResource ? timed(shape, "output") : shape));
  }

  return {
    type,
    asData,
    whole,
    takesNull: true,
    isResource,
    member(from, name, scope) {
      const field = mapping.fields.get(name);
      if (!field) return undefined;
      const own = isResource && name === "id" && field.type.kind === "string" ? "id" : field.name;
      const marked = block.attributes.get(name)?.sensitive;
      if (!field.nested) return { ...read(scope, from, own, plainShape(scope, field, block)), marked };
      const list: TypeNode = { kind: "memberType", owner: type, key: own };
      const owner = isResource ? pulumiType("Unwrap", list) : list;
      const rows = rowsOf({ kind: "memberType", owner, key: undefined }, field, isResource);
      if (rows && !isResource) return read(scope, from, own, rows);
      if (rows)
        return lift(scope, [from], (plain) => ({
          node: js.helper("partly", read(scope, plain, own, rows)),
          shape: timed(rows, "output"),
          hint: own,
          total: plain.total && !plain.shape.nullable,
        }));
      const data = lift(scope, [from], (plain) => {
        const source = plain.shape.nullable
          ? { ...plain, node: js.nonNull(plain), shape: { ...plain.shape, nullable: false } }
          : plain;
        const all = { ...whole(source), total: plain.total && !plain.shape.nullable };
        return typedAs(nativeMember(all, name, asData.element), field.type, isResource);
      });
      const typed = read(scope, from, own, recordOf("object", ANY));
      return descending(scope, data, typed, field, innerBlock(block, name));
    },
  };
}

/** Past this many members, a type that is written out would bury the code around it. */
const MOST_MEMBERS = 100;

const membersIn = (type: Type): number => memberTypes(type).reduce((sum, inner) => sum + membersIn(inner), 1);

/** Nested blocks in Terraform's form, with the schema's type. In a resource's, any part may be an Output. */
function typedAs(data: Code, type: Type, late: boolean): Code {
  if (membersIn(type) > MOST_MEMBERS) return data;
  const shape = orNull(shapeOfType(type, true));
  return {
    ...data,
    shape: timed(late ? everywhereLate(shape) : shape, data.shape.timing),
    vague: true,
    unchecked: undefined,
  };
}

const innerBlock = (block: Block | undefined, name: string): Block | undefined =>
  (block?.blocks.get(name) ?? block?.attributes.get(name)?.nested)?.block;

/** Nested blocks as data, with a typed way down for a path that ends at a plain attribute. */
function descending(
  scope: Scope,
  data: Code,
  typed: Code,
  field: FieldMapping,
  block: Block | undefined,
  inList = isCollectionType(field.type),
): Code {
  const step = (key: string | number, shape: Shape): Code =>
    lift(scope, [typed], (plain) => nativeMember({ ...plain, total: false, optional: undefined }, key, shape));
  const descend = (key: string | number): Code | undefined => {
    const late = holdsOutputs(timed(data.shape, "now"));
    const open: Shape = { kind: "any", timing: data.shape.timing, nullable: true, deep: late };
    const found = lookUp({ ...data, shape: open }, typeof key === "number" ? numberCode(key) : stringCode(key));
    const next = (type: Type): Code => typedAs(found, type, late);
    if (inList) {
      if (field.type.kind !== "list" || typeof key !== "number" || (field.flattened && key !== 0)) return undefined;
      return descending(
        scope,
        next(field.type.element),
        field.flattened ? typed : step(key, timed(typed.shape, "now")),
        field,
        block,
        false,
      );
    }
    const inner = field.nested?.fields.get(key as string);
    if (!inner) return undefined;
    if (!inner.nested) return step(inner.name, plainShape(scope, inner, block));
    return descending(
      scope,
      next(inner.type),
      step(inner.name, recordOf("object", ANY)),
      inner,
      innerBlock(block, inner.terraform),
    );
  };
  return { ...data, descend };
}

/** A list or set of small flat objects, such as a certificate's validation records, which loops read by name. */
function rowsOf(rowType: TypeNode, { type, nested, flattened }: FieldMapping, late: boolean): Shape | undefined {
  const fields = [...nested!.fields.values()];
  if (flattened || (type.kind !== "list" && type.kind !== "set") || type.element.kind !== "object") return undefined;
  if (fields.length > 8 || fields.some((field) => field.nested)) return undefined;
  const shapeOf = (field: FieldMapping): Shape =>
    (late ? everywhereLate : (shape: Shape) => shape)(orNull(shapeOfType(field.type)));
  const member = (from: Code, field: FieldMapping, scope: Scope): Code =>
    lift(scope, [from], (plain) => nativeMember(plain, field.name, shapeOf(field)));
  const row: Instance = {
    type: rowType,
    asData: objectOf(new Map(fields.map((field) => [field.terraform, shapeOf(field)]))),
    member: (from, name, scope) => nested!.fields.get(name) && member(from, nested!.fields.get(name)!, scope),
    whole: (from, scope) => objectCode(new Map(fields.map((field) => [field.terraform, member(from, field, scope)]))),
  };
  return arrayOf(type.kind, instanceOf(row));
}
