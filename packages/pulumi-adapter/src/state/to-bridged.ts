// A Terraform object as an entry of a stack on Pulumi's own providers: the inverse of `objectFromBridged`.
import { createHash } from "node:crypto";
import { markBySchema, type ResourceObject } from "@iac-interop/core-resources/internal";
import { hasSecret, reveal, type Type, type Value, ValueError } from "@iac-interop/core-values";
import {
  asElements,
  asEntries,
  atStep,
  type Block,
  child,
  children,
  hasDynamicType,
  isPrimitiveType,
  stepKey,
  typeEquals,
} from "@iac-interop/core-values/internal";
import { argumentToBridge, fieldToBridge, fromBridge, toBridge, toBridgeProperties } from "../wire/bridged.ts";
import { toTerraformForm } from "../wire/conform.ts";
import { fromProperties } from "../wire/decode.ts";
import { memberType } from "../wire/encode.ts";
import {
  isWireObject,
  mapEntries,
  UNKNOWN,
  type Wire,
  type WireObject,
  wireSecret,
  withoutSecrets,
} from "../wire/wire.ts";
import { storedAsset } from "./bridged-document.ts";
import type { BridgedLayout } from "./bridged.ts";
import { DELTA, snakeCase } from "./delta.ts";
import { withSchemaSecrets } from "./inputs.ts";
import type { FieldMapping, Mapping } from "./mapping.ts";
import { toDocument } from "./object.ts";

/** Gives the SHA-256 of a file, in hex. */
export type FileHash = (path: string) => string;

function replacement(value: Value, type: Type, mapping?: Mapping): WireObject {
  const delta = { replace: { raw: toBridge(reveal(toDocument(value, type, mapping))) } };
  return hasSecret(value) ? wireSecret(delta) : delta;
}

const isEmpty = (delta: WireObject): boolean => Object.keys(delta).length === 0;

function deltaOf(value: Value, type: Type, mapping: Mapping | undefined): WireObject {
  if (type.kind === "dynamic" || type.kind === "tuple") return replacement(value, type);
  if (value.isNull || isPrimitiveType(type)) return {};
  if (type.kind === "object") return mapping ? objectDelta(value, mapping) : replacement(value, type);
  const inner = children(value)
    .map(([step, item]) => [stepKey(step), deltaOf(item, memberType(type, 0), mapping)] as const)
    .filter(([, delta]) => !isEmpty(delta));
  const delta = { [type.kind === "map" ? "map" : "arr"]: { el: Object.fromEntries(inner) } };
  // A map's delta names its keys.
  return value.secret && inner.length > 0 ? wireSecret(delta) : delta;
}

function fieldDelta(value: Value, field: FieldMapping): WireObject {
  const { type, nested, asset } = field;
  if (field.absent || hasDynamicType(type) || (asset && !value.data)) return replacement(value, type, nested);
  if (value.isNull) return {};
  if (asset) return { asset: { kind: asset.kind, archiveFormat: asset.format } };
  if (field.text) return { num: {} };
  if (!field.flattened) return deltaOf(value, type, nested);
  const [first] = asElements(value);
  if (first?.isNull) return replacement(value, type, nested);
  return { plu: first ? { i: deltaOf(first, memberType(type, 0), nested) } : {} };
}

/** It lists every field that is null, since the outputs leave those out. */
function objectDelta(value: Value, mapping: Mapping): WireObject {
  const [ps, renamed]: [WireObject, WireObject] = [{}, {}];
  for (const field of mapping.fields.values()) {
    const item = child(value, field.terraform)!;
    const delta = atStep(field.terraform, () => fieldDelta(item, field));
    if (item.isNull || !isEmpty(delta)) ps[field.name] = delta;
    if (snakeCase(field.name) !== field.terraform) renamed[field.name] = field.terraform;
  }
  return { obj: { ps, renamed } };
}

/** The old SDK's plugins read the private JSON itself, and the others its base64. Each ignores the other's keys. */
function metaOf({ schemaVersion, private: bytes }: ResourceObject, legacy: boolean | undefined): string {
  const text = Buffer.from(bytes ?? []);
  const own = legacy && text.length > 0 ? (JSON.parse(text.toString()) as WireObject | null) : undefined;
  if (own && Number(own.schema_version ?? 0) === schemaVersion) return text.toString();
  const exact = (legacy || text.length > 0) && { private_state: text.toString("base64") };
  return JSON.stringify({ ...own, schema_version: String(schemaVersion), ...exact });
}

function withHashes(wire: Wire, hashOf: FileHash): Wire {
  if (Array.isArray(wire)) return wire.map((item) => withHashes(item, hashOf));
  if (!isWireObject(wire)) return wire;
  const asset = storedAsset(wire);
  if (!asset) return mapEntries(wire, (item) => withHashes(item, hashOf));
  return { ...wire, hash: asset.path ? hashOf(asset.path) : createHash("sha256").update(asset.text!).digest("hex") };
}

/** The bridge types a dynamic value by its JSON: an object, and a list wherever the elements are of one type. */
function keepsType(value: Value): boolean {
  const { kind } = value.type;
  if (value.isNull) return kind === "dynamic";
  const items = children(value).map(([, item]) => item);
  const alike = items.every((item) => typeEquals(item.type, items[0]!.type));
  const isImplied = kind === "list" ? items.length > 0 : kind === "tuple" ? !alike : kind !== "map" && kind !== "set";
  return isImplied && items.every(keepsType);
}

function checkDynamicTypes(value: Value, type: Type): void {
  if (value.isNull || !hasDynamicType(type)) return;
  if (type.kind === "dynamic" && !keepsType(value))
    throw new ValueError("inexact", "Pulumi's providers would give this dynamic value another type");
  if (type.kind === "dynamic") return;
  for (const [step, item] of children(value))
    atStep(step, () => checkDynamicTypes(item, memberType(type, stepKey(step))));
}

/** A known configuration as the inputs of a bridged resource or provider. */
export function bridgedInputs(config: Value, block: Block, mapping: Mapping): WireObject {
  const whole = toTerraformForm(config, mapping);
  checkDynamicTypes(whole, mapping.type);
  return toBridgeProperties(withSchemaSecrets(whole, block), mapping, argumentToBridge);
}

/** The fields that a plugin names by itself, for which the source let the provider choose. */
export function generatedNames(
  value: Value,
  config: Value,
  { mapping, schema }: BridgedLayout,
  isStatic: boolean,
): FieldMapping[] {
  return [...mapping.fields.values()].filter(
    ({ terraform, autoNamed }) =>
      (isStatic ? autoNamed : terraform === "name" && schema.block.attributes.get(terraform)?.optional) &&
      (child(config, terraform)?.isNull ?? true) &&
      typeof child(value, terraform)?.data === "string",
  );
}

/** The outputs of a preview's resource, in which some may be unknown. So is whatever the plugin does not tell. */
export function plannedFromBridged(outputs: WireObject, mapping: Mapping): Value {
  const untold = [...mapping.fields.values()].flatMap(({ name, absent, asset }) =>
    absent || asset || ((name === "id" || name === "timeouts") && !outputs[name]) ? [[name, UNKNOWN]] : [],
  );
  const all = { ...(withoutSecrets(outputs) as WireObject), ...(Object.fromEntries(untold) as WireObject) };
  return fromProperties(fromBridge(all, mapping.type, mapping) as WireObject, mapping, "drop");
}

export interface BridgedEntry {
  readonly id: string;
  readonly inputs: WireObject;
  readonly outputs: WireObject;
}

/**
 * The outputs come with a raw state delta, so the provider gets back exactly the attributes that it last gave.
 * `kept` are fields that the program leaves to the plugin, which reuses what it finds in the old inputs.
 */
export function objectToBridged(
  object: ResourceObject,
  config: Value,
  { schema, schemas, type, mapping, legacy }: BridgedLayout,
  { kept, hashOf }: { kept: readonly FieldMapping[]; hashOf: FileHash },
): BridgedEntry {
  const value = markBySchema(schemas, type, object.value);
  const inputs = bridgedInputs(config, schema.block, mapping);
  for (const field of kept) inputs[field.name] = fieldToBridge(child(value, field.terraform)!, field);
  if (legacy) inputs.__defaults = kept.map(({ name }) => name);
  const nulls = legacy
    ? [...mapping.fields.values()].flatMap(({ name, absent }) => (absent ? [] : [[name, null]]))
    : [];
  const outputs = { ...(Object.fromEntries(nulls) as WireObject), ...toBridgeProperties(value, mapping) };
  const id = asEntries(reveal(value)).get("id")?.data;
  return {
    id: typeof id === "string" && id !== "" ? id : "missing ID",
    inputs: withHashes(inputs, hashOf) as WireObject,
    outputs: {
      ...(withHashes(outputs, hashOf) as WireObject),
      __meta: metaOf(object, legacy),
      [DELTA]: objectDelta(value, mapping),
    },
  };
}
