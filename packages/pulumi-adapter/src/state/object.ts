import type { ResourceObject } from "@iac-interop/core-resources/internal";
import { fromJs, type Type, type Value, ValueError } from "@iac-interop/core-values";
import {
  child,
  children,
  dynamicType,
  impliedType,
  isPrimitiveType,
  nullValue,
  type ObjectType,
  objectValue,
  stepKey,
  tupleValue,
} from "@iac-interop/core-values/internal";
import { isDynamicBlocks, keepingMark } from "../wire/conform.ts";
import { fromProperties, fromWire } from "../wire/decode.ts";
import { memberType, toProperties, toWire } from "../wire/encode.ts";
import { restoreTypes } from "../wire/lifted-types.ts";
import { unwrapSecret, type WireObject } from "../wire/wire.ts";
import type { TypeLayout } from "./layout.ts";
import { type Mapping, objectMapping } from "./mapping.ts";
import { readReserved, RESERVED, type Reserved, withReserved } from "./reserved.ts";
import { markCopies, markOutputs } from "./secrets.ts";
import { mappingOfShape, type Shape, shapeOf, shapeOfType } from "./shape.ts";

/** The bridge's output for the schema version and the private bytes. */
const META = "__meta";

export interface StoredObject {
  readonly id: string;
  readonly outputs: WireObject;
}

/** Pulumi's ID must not be empty, and is never encrypted. */
function idFor(id: Value | undefined): string {
  if (typeof id?.data !== "string" || id.data === "") return "missing ID";
  return id.secret ? "secret ID" : id.data;
}

/**
 * An object as a Pulumi resource's ID and outputs. Whatever holds a secret of `inputs` is made secret.
 * `id` is the ID that Pulumi already has and will keep.
 */
export function objectToOutputs(
  object: ResourceObject,
  layout: TypeLayout,
  inputs: WireObject,
  options: { id?: string | undefined } & Pick<Reserved, "planned" | "changed" | "onDestroy"> = {},
): StoredObject {
  const { raw, identity, schemaVersion, status } = object;
  const mapping = raw ? objectMapping(object.value.type as ObjectType) : layout.mapping;
  const value = raw ? markCopies(object.value, inputs) : markOutputs(object.value, layout, inputs);
  const own = child(value, "id");
  const id = options.id ?? idFor(own);
  const meta = {
    schema_version: String(schemaVersion),
    ...(object.private && { private_state: Buffer.from(object.private).toString("base64") }),
  };
  // In a preview the SDK takes an output that is absent for one that is unknown, so top-level nulls are written.
  const properties = { ...toProperties(value, mapping, "keep"), [META]: JSON.stringify(meta) };
  const outputs = withReserved(properties, {
    shape: JSON.stringify(shapeOf(mapping, [value])),
    ...(identity && {
      identity: {
        schemaVersion: identity.schemaVersion,
        ...(identity.raw && { raw: identity.raw }),
        value: toWire(markCopies(identity.value, inputs)),
      },
    }),
    ...(raw && { raw }),
    ...(status === "tainted" && { tainted: true }),
    ...(own?.type.kind === "string" && (own.data !== id || own.secret) && { id: toWire(own, own.type) }),
    ...(options.changed && { changed: options.changed }),
    ...(options.onDestroy && { onDestroy: options.onDestroy }),
    ...(options.planned && { planned: options.planned }),
  });
  return { id, outputs };
}

/** A value as Terraform's state file holds it, which is what a provider upgrades. */
export function toDocument(value: Value, type: Type, mapping?: Mapping): Value {
  return keepingMark(value, (plain) => {
    if (type.kind === "dynamic" && plain.type.kind !== "dynamic") {
      return objectValue([
        ["type", fromJs(shapeOfType(plain.type))],
        ["value", toDocument(plain, plain.type)],
      ]);
    }
    if (plain.isNull) return nullValue();
    if (isPrimitiveType(plain.type)) return plain;
    const members = children(plain).map(([step, item]): [string, Value] => {
      const key = stepKey(step);
      const field = type.kind === "object" ? mapping?.fields.get(key as string) : undefined;
      const declared = field && isDynamicBlocks(field) ? dynamicType : memberType(type, key);
      return [key as string, toDocument(item, declared, field ? field.nested : mapping)];
    });
    return Array.isArray(plain.data) ? tupleValue(members.map(([, item]) => item)) : objectValue(members);
  });
}

/** The value under the present schema, if that is the one that it was written with. */
function unchanged(properties: WireObject, mapping: Mapping, shape: string): Value | undefined {
  try {
    const value = fromProperties(properties, mapping);
    return JSON.stringify(shapeOf(mapping, [value])) === shape ? value : undefined;
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

function storedValue(
  outputs: WireObject,
  { mapping, schema }: TypeLayout,
  { shape, raw, types = [] }: Reserved,
  version: number,
): Pick<ResourceObject, "value" | "raw"> {
  if (shape === undefined) return { value: fromProperties(outputs, mapping, "drop") };
  const properties = restoreTypes(outputs, types) as WireObject;
  const current = !raw && version === schema.version && unchanged(properties, mapping, shape);
  if (current) return { value: current };
  const former = mappingOfShape(JSON.parse(shape) as Shape);
  const value = fromProperties(properties, former, "drop");
  return raw ? { value, raw } : { value: toDocument(value, former.type, former), raw: "json" };
}

/** The inverse of `objectToOutputs`. Outputs of another schema give a `raw` object, for the provider to upgrade. */
export function objectFromOutputs(outputs: WireObject, layout: TypeLayout): ResourceObject {
  const reserved = readReserved(outputs[RESERVED]) ?? {};
  const meta = JSON.parse((unwrapSecret(outputs[META]) as string | null) ?? "{}") as Record<string, string | undefined>;
  const schemaVersion = Number(meta.schema_version ?? 0);
  const { identity, tainted } = reserved;
  const stored = storedValue(outputs, layout, reserved, schemaVersion);
  const identityType = identity?.raw ? undefined : layout.schemas.identities.get(layout.type)?.type;
  return {
    ...stored,
    ...(!stored.raw && { schemaType: impliedType(layout.schema.block) }),
    schemaVersion,
    status: tainted ? "tainted" : "ready",
    ...(meta.private_state !== undefined && { private: new Uint8Array(Buffer.from(meta.private_state, "base64")) }),
    ...(identity && { identity: { ...identity, value: fromWire(identity.value), schemaType: identityType } }),
  };
}
