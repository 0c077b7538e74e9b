import type { TypeNode } from "../../tree/nodes.ts";
import { same } from "../../tree/visit.ts";
import type { Code } from "../code.ts";
import type { Scope } from "../scope.ts";

/** Whether a value is plain, may be an Output, or surely is one. It says nothing of the values inside it. */
export type Timing = "now" | "maybe" | "output";

interface Base {
  readonly timing: Timing;
  readonly nullable: boolean;
  /** Its null has no type in Terraform, as that of `try(id, null)` has none. */
  readonly hasUntypedNull?: boolean | undefined;
}

/** No value: the element of `[]`. With `nullable`, the literal null. */
export interface NeverShape extends Base {
  readonly kind: "never";
}

export interface PrimitiveShape extends Base {
  readonly kind: "string" | "number" | "bool";
  /** A small whole number, on which JavaScript's arithmetic is exact. */
  readonly integer?: boolean;
  /** TypeScript may give it a literal type, and then rejects comparing it with another literal. */
  readonly literal?: boolean;
}

export interface AnyShape extends Base {
  readonly kind: "any";
  /** Whether there may be Outputs inside it. */
  readonly deep: boolean;
  /** Nothing that the source declares as `any` went into it. It is TypeScript's `unknown`, and is converted where it is used. */
  readonly opaque?: boolean | undefined;
}

/** The variables can decide the flavor. A `sequence` is a list or a tuple, and what is `mixed` can be a set too. */
export interface ArrayShape extends Base {
  readonly kind: "array";
  readonly flavor: "list" | "set" | "tuple" | "sequence" | "mixed";
  readonly element: Shape;
  /** Each element, where their number is fixed. */
  readonly items?: readonly Shape[] | undefined;
  /** It has one element or none, as the instances of a block whose `count` is 1 or 0 have. */
  readonly atMostOne?: boolean | undefined;
}

export interface RecordShape extends Base {
  readonly kind: "record";
  readonly flavor: "map" | "object" | "mixed";
  readonly element: Shape;
  /** Each member, where the keys are fixed. */
  readonly fields?: ReadonlyMap<string, Shape> | undefined;
  /** It is a `map(any)`, whose element type comes from its elements. An empty one has none. */
  readonly isInferred?: boolean | undefined;
}

/** An object whose members have other names in the program: a resource, a data source's result, a module's outputs. */
export interface Instance {
  /** Its TypeScript type, which also tells two instances' kinds apart. */
  readonly type: TypeNode;
  /** What `whole` gives. */
  readonly asData: Shape;
  /** Undefined if there is no such member. */
  member(receiver: Code, name: string, scope: Scope): Code | undefined;
  /** `whole` gives null for a null. */
  readonly takesNull?: boolean;
  /** It is a resource of a generated class, so `tf.attributesOfEach` takes a collection of them. */
  readonly isResource?: boolean;
  /** It as data, under Terraform's names. */
  whole(receiver: Code, scope: Scope): Code;
}

export interface InstanceShape extends Base {
  readonly kind: "instance";
  readonly instance: Instance;
}

/** What the compiler knows of a value: its Terraform type, and where in it there can be nulls and Outputs. */
export type Shape = NeverShape | PrimitiveShape | AnyShape | ArrayShape | RecordShape | InstanceShape;

const PLAIN = { timing: "now", nullable: false } as const;
export const NEVER: Shape = { ...PLAIN, kind: "never" };
export const NULL: Shape = { ...NEVER, nullable: true };
export const STRING: Shape = { ...PLAIN, kind: "string" };
export const NUMBER: Shape = { ...PLAIN, kind: "number" };
export const INTEGER: Shape = { ...PLAIN, kind: "number", integer: true };
export const BOOL: Shape = { ...PLAIN, kind: "bool" };
export const ANY: Shape = { kind: "any", timing: "now", nullable: true, deep: false };
export const OPAQUE: Shape = { ...ANY, opaque: true };

/** Whether a value of no one type that is made from these is opaque. */
export const makeOpaque = (shapes: readonly Shape[]): boolean =>
  !shapes.some((shape) => someShape(shape, (node) => node.kind === "any" && !node.opaque));

export function arrayOf(flavor: ArrayShape["flavor"], element: Shape): ArrayShape {
  return { ...PLAIN, kind: "array", flavor, element };
}

export function recordOf(flavor: RecordShape["flavor"], element: Shape): RecordShape {
  return { ...PLAIN, kind: "record", flavor, element };
}

export function tupleOf(items: readonly Shape[]): ArrayShape {
  return { ...arrayOf("tuple", joinAll(items)), items };
}

export function objectOf(fields: ReadonlyMap<string, Shape>): RecordShape {
  return { ...recordOf("object", joinAll([...fields.values()])), fields };
}

export function instanceOf(instance: Instance, timing: Timing = "now"): Shape {
  return { kind: "instance", instance, timing, nullable: false };
}

export const isPrimitive = (shape: Shape): shape is PrimitiveShape =>
  shape.kind === "string" || shape.kind === "number" || shape.kind === "bool";
export const isContainer = (shape: Shape): shape is ArrayShape | RecordShape =>
  shape.kind === "array" || shape.kind === "record";
export const isInteger = (shape: Shape): boolean =>
  shape.kind === "number" && shape.integer === true && !shape.nullable;

/** Whether the source declares it as `any`, which makes it TypeScript's `any`. */
export const isDynamic = (shape: Shape): boolean => shape.kind === "any" && !shape.opaque;

/** Whether it is an array whose keys are its positions. */
export const isSequence = (shape: Shape): boolean =>
  shape.kind === "array" && shape.flavor !== "set" && shape.flavor !== "mixed";

/** Whether it is a map that has a primitive element type even when it is empty. */
export const isMapOfPrimitives = (shape: Shape): boolean =>
  shape.kind === "record" && shape.flavor === "map" && !shape.isInferred && isPrimitive(shape.element);

export const hasAtMostOne = (shape: Shape): boolean =>
  shape.kind === "array" && (shape.atMostOne === true || (shape.items !== undefined && shape.items.length <= 1));

/** Plain, and surely not null. */
export const isSolid = (shape: Shape): boolean => shape.timing === "now" && !shape.nullable;

export const timed = (shape: Shape, timing: Timing): Shape => ({ ...shape, timing });
export const orNull = (shape: Shape, nullable = true): Shape => (nullable ? { ...shape, nullable } : shape);
export const notNull = (shape: Shape): Shape => (shape.kind === "any" ? shape : { ...shape, nullable: false });

/** The result of a runtime helper, which is an Output only if it had to wait for one. */
export function lateIf(shape: Shape, late: boolean): Shape {
  return late && shape.timing === "now" ? timed(shape, "maybe") : shape;
}

/** The members one by one where they are fixed, and else the one shape that they share. */
export function members(shape: Shape): readonly Shape[] {
  if (shape.kind === "array") return shape.items ?? [shape.element];
  return shape.kind === "record" ? [...(shape.fields?.values() ?? [shape.element])] : [];
}

export function someShape(shape: Shape, test: (node: Shape) => boolean): boolean {
  return test(shape) || members(shape).some((member) => someShape(member, test));
}

export function mapMembers(shape: Shape, change: (member: Shape) => Shape): Shape {
  const { timing, nullable } = shape;
  if (shape.kind === "array" && shape.items)
    return { ...tupleOf(shape.items.map(change)), flavor: shape.flavor, timing, nullable };
  if (shape.kind === "record" && shape.fields) {
    return {
      ...objectOf(new Map([...shape.fields].map(([key, field]) => [key, change(field)]))),
      flavor: shape.flavor,
      timing,
      nullable,
    };
  }
  return isContainer(shape) ? { ...shape, element: change(shape.element) } : shape;
}

export function holdsOutputs(shape: Shape): boolean {
  return someShape(
    shape,
    (node) =>
      node.timing !== "now" ||
      (node.kind === "any" && node.deep) ||
      (node.kind === "instance" && holdsOutputs(node.instance.asData)),
  );
}

export const holdsInstances = (shape: Shape): boolean => someShape(shape, (node) => node.kind === "instance");

/** The shape once every Output in it has been waited for. */
export function resolved(shape: Shape): Shape {
  return shape.kind === "any" ? { ...shape, timing: "now", deep: false } : timed(mapMembers(shape, resolved), "now");
}

/** What one member of the value is, whichever it is. */
export function elementOf(shape: Shape): Shape {
  if (isContainer(shape)) return shape.element;
  if (shape.kind !== "any") return ANY;
  return shape.deep ? { ...shape, timing: "maybe" } : resolved(shape);
}

/** A shape that covers the values of both, with nothing converted. */
export function join(a: Shape, b: Shape): Shape {
  if (a === b || (b.kind === "never" && isSolid(b))) return a;
  if (a.kind === "never" && isSolid(a)) return b;
  const base = { timing: a.timing === b.timing ? a.timing : "maybe", nullable: a.nullable || b.nullable } as const;
  if (a.kind === "never") return { ...b, ...base };
  if (b.kind === "never") return { ...a, ...base };
  if (isPrimitive(a) && a.kind === b.kind) {
    return { ...base, kind: a.kind, integer: a.integer && b.integer, literal: a.literal && b.literal };
  }
  if (a.kind === "instance" && b.kind === "instance" && same(a.instance.type, b.instance.type))
    return { ...a, ...base };
  if (a.kind === "array" && b.kind === "array") {
    const flavor = a.flavor === b.flavor ? a.flavor : isSequence(a) && isSequence(b) ? "sequence" : "mixed";
    const paired = a.items && a.items.length === b.items?.length && a.items.map((item, i) => join(item, b.items![i]!));
    if (paired) return { ...tupleOf(paired), flavor, ...base };
    return { ...arrayOf(flavor, join(a.element, b.element)), atMostOne: hasAtMostOne(a) && hasAtMostOne(b), ...base };
  }
  if (a.kind === "record" && b.kind === "record") {
    const flavor = a.flavor === b.flavor ? a.flavor : "mixed";
    const paired =
      sameKeys(a, b) && new Map([...a.fields!].map(([key, field]) => [key, join(field, b.fields!.get(key)!)]));
    if (paired) return { ...objectOf(paired), flavor, ...base };
    return { ...recordOf(flavor, join(a.element, b.element)), isInferred: a.isInferred || b.isInferred, ...base };
  }
  return {
    kind: "any",
    timing: base.timing,
    nullable: true,
    deep: [a, b].some((shape) => holdsOutputs(timed(shape, "now"))),
    opaque: makeOpaque([a, b]),
  };
}

export function joinAll(shapes: readonly Shape[]): Shape {
  return shapes.reduce(join, NEVER);
}

export function sameKeys({ fields: a }: RecordShape, { fields: b }: RecordShape): boolean {
  return a !== undefined && a.size === b?.size && [...a.keys()].every((key) => b.has(key));
}
