import { markBySchema, type ProviderSchemas, type ResourceObject } from "@iac-interop/core-resources/internal";
import { fromJs, type Type, type Value, ValueError } from "@iac-interop/core-values";
import {
  absentBlocks,
  asEntries,
  atStep,
  type Block,
  child,
  impliedType,
  isCollectionType,
  mapChildren,
  markSecret,
  nullValue,
  objectValue,
  type Schema,
  stringValue,
} from "@iac-interop/core-values/internal";
import { isDynamicBlocks } from "../wire/conform.ts";
import { isWireObject, unwrapSecret, type Wire, type WireObject, withoutSecrets } from "../wire/wire.ts";
import {
  type AssetText,
  elements,
  fromDocument,
  literal,
  members,
  opened,
  statedAssetText,
  storedAsset,
} from "./bridged-document.ts";
import type { CheckpointResource } from "./checkpoint.ts";
import { BRIDGE_KEYS, recoverByDelta } from "./delta.ts";
import type { TypeLayout } from "./layout.ts";
import { blockMapping, type FieldMapping, type Mapping, mappingOf, objectMapping } from "./mapping.ts";
import type { MappedFields, PluginMapping } from "./plugin-mapping.ts";
import { shapeOfType } from "./shape.ts";

/** A resource type of a bridged plugin. Those of `packageLayout` serve for the dynamic bridge. */
export interface BridgedLayout extends TypeLayout {
  /** The names under which the plugin stores it. They differ from `mapping` where the plugin has an older provider. */
  readonly stored?: Mapping;
  /** The plugin runs it on Terraform's old SDK, whose private bytes are `__meta` itself. */
  readonly legacy?: boolean;
}

/** The names that a plugin stores a block under: those that it knew, and then the schema's others. */
export function storedMapping(block: Block, { overrides, type }: MappedFields): Mapping {
  const present = blockMapping(block, overrides);
  if (!type) return present;
  const known = objectMapping(type, overrides);
  const others = [...present.fields.values()].filter(
    ({ terraform, name }) => !known.fields.has(terraform) && !known.names.has(name),
  );
  return mappingOf([...known.fields.values(), ...others]);
}

/** A resource type of a statically bridged plugin. Undefined if the mapping or the provider lacks it. */
export function mappedLayout(
  plugin: PluginMapping,
  schemas: ProviderSchemas,
  listed: string,
): BridgedLayout | undefined {
  // A plugin that has moved a type to a new token lists the old one under a suffix, as pulumi-aws does `BucketV2`.
  const type = schemas.resources.has(listed) ? listed : listed.replace(/_(legacy|v2_compat)$/, "");
  const [mapped, schema] = [plugin.resource(listed), schemas.resources.get(type)];
  if (!mapped || !schema) return undefined;
  const { block } = schema;
  // That SDK adds an `id` that can be set to each resource, and the plugin's schema is from before it does.
  const legacy = block.attributes.get("id")?.optional === true && mapped.type?.attributes.has("id") === false;
  const mapping = blockMapping(block, mapped.overrides);
  return { type, token: mapped.token, schema, schemas, mapping, stored: storedMapping(block, mapped), legacy };
}

function withoutDefaults(wire: WireObject): WireObject {
  return Object.fromEntries(Object.entries(wire).filter(([key, item]) => key !== "__defaults" || !Array.isArray(item)));
}

function deepWithoutDefaults(wire: Wire): Wire {
  if (Array.isArray(wire)) return wire.map(deepWithoutDefaults);
  if (!isWireObject(wire)) return wire;
  return Object.fromEntries(
    Object.entries(withoutDefaults(wire)).map(([key, item]) => [key, deepWithoutDefaults(item)]),
  );
}

const withType = (value: Value): Value =>
  objectValue([
    ["type", fromJs(shapeOfType(value.type))],
    ["value", value],
  ]);

function invertValue(given: Wire, type: Type, field: FieldMapping, assetText: AssetText): Value {
  return opened(given, (wire) => {
    const asset = storedAsset(wire);
    if (asset) {
      if (!field.asset) throw new ValueError("type", "the mapping does not say what this asset stands for");
      return stringValue(assetText(asset, field.asset));
    }
    if (wire === null) return nullValue();
    if (type.kind === "dynamic") return withType(literal(wire));
    if (type.kind === "tuple" && isWireObject(wire))
      return elements(
        type.elements.map((_, index) => wire[`t${index}`] ?? null),
        literal,
      );
    if (type.kind === "object" && field.nested && isWireObject(wire))
      return invertObject(wire, field.nested, assetText);
    if (!isCollectionType(type)) return literal(wire);
    const inner = (item: Wire): Value => invertValue(item, type.element, field, assetText);
    return Array.isArray(wire) ? elements(wire, inner) : isWireObject(wire) ? members(wire, inner) : literal(wire);
  });
}

function invertField(given: Wire, field: FieldMapping, assetText: AssetText): Value {
  if (isDynamicBlocks(field) && unwrapSecret(given) !== null)
    throw new ValueError(
      "inexact",
      "without a raw state delta, the types in this block are lost; run `pulumi refresh`",
    );
  return opened(given, (wire) => {
    const lifted = field.flattened && !Array.isArray(wire) ? (wire === null ? [] : [wire]) : wire;
    return invertValue(lifted, field.type, field, assetText);
  });
}

function invertObject(wire: WireObject, mapping: Mapping, assetText: AssetText): Value {
  return objectValue(
    Object.entries(wire).flatMap(([key, item]): [string, Value][] => {
      const field = mapping.names.get(key);
      if (field) return [[field.terraform, atStep(field.terraform, () => invertField(item, field, assetText))]];
      if (BRIDGE_KEYS.has(key) || withoutSecrets(item) === null) return [];
      throw new ValueError("type", "neither the mapping nor the provider has a field of this name", [key]);
    }),
  );
}

/** A list of blocks is never null, though Pulumi leaves an empty one out. */
function withBlocks(value: Value, block: Block): Value {
  return mapChildren(value, (item, name) => {
    const nested = block.blocks.get(name as string);
    if (!nested) return item;
    if (item.isNull) return markSecret(absentBlocks(nested), item.secret);
    const inside = (member: Value): Value => withBlocks(member, nested.block);
    return nested.nesting === "single" || nested.nesting === "group" ? inside(item) : mapChildren(item, inside);
  });
}

const typed = (document: Value, { block }: Pick<Schema, "block">): Value =>
  withBlocks(fromDocument(document, impliedType(block)), block);

/** The inputs of a bridged resource or provider, under Terraform's names and types. What is not set is null. */
export function argumentsFromBridged(
  inputs: WireObject,
  { schema, mapping, stored = mapping }: Pick<BridgedLayout, "schema" | "mapping" | "stored">,
  assetText: AssetText = statedAssetText,
): Value {
  const own = Object.entries(inputs).filter(([key]) => stored.names.has(key) || !key.startsWith("__"));
  return typed(invertObject(deepWithoutDefaults(Object.fromEntries(own)) as WireObject, stored, assetText), schema);
}

function readMeta(wire: Wire | undefined, legacy: boolean): Pick<ResourceObject, "schemaVersion" | "private"> {
  const text = opened(wire ?? null, literal).data ?? "{}";
  let meta: Record<string, unknown> | undefined;
  try {
    meta = JSON.parse(text as string) as typeof meta;
  } catch {
    // Reported below, without the text.
  }
  const { private_state: bytes, ...rest } = meta ?? {};
  const version = String(rest.schema_version ?? "0");
  if (typeof meta !== "object" || !/^\d{1,9}$/.test(version))
    throw new ValueError("syntax", "this is not the JSON that the bridge writes", ["__meta"]);
  const schemaVersion = Number(version);
  if (typeof bytes === "string") return { schemaVersion, private: new Uint8Array(Buffer.from(bytes, "base64")) };
  // A version alone is what both forms write, and the framework would fail on it as private bytes.
  const isPrivate = Object.keys(rest).some((key) => legacy || key !== "schema_version");
  return { schemaVersion, ...(isPrivate && { private: new TextEncoder().encode(text as string) }) };
}

/** The old SDK's plugins keep Terraform's `id` as Pulumi's, and do not always repeat it in the outputs. */
function withId(document: Value, id: string | undefined, { mapping }: BridgedLayout): Value {
  const field = mapping.fields.get("id");
  const isMissing = field?.name === "id" && field.type.kind === "string" && (child(document, "id")?.isNull ?? true);
  if (!isMissing || !id || id === "missing ID") return document;
  return objectValue(new Map(asEntries(document)).set("id", stringValue(id)));
}

/**
 * What the Terraform provider behind a bridged resource last returned: by the raw state delta, and without one, by
 * the mapping. An object that does not fit the present schema is `raw`, for the provider to upgrade. The bridge
 * stores no identity. It throws a `ValueError` where a value cannot be recovered exactly.
 */
export function objectFromBridged(
  { id, outputs = {}, taint }: Pick<CheckpointResource, "id" | "outputs" | "taint">,
  layout: BridgedLayout,
  assetText: AssetText = statedAssetText,
): ResourceObject {
  const { schema, schemas, type, mapping, stored = mapping, legacy = false } = layout;
  // Pulumi's own ID is among the outputs where Terraform has none, or has it under another name.
  const own = Object.entries(outputs).filter(([key]) => stored.names.has(key) || !/^(id$|__)/.test(key));
  const recovered = recoverByDelta(outputs, assetText) ?? invertObject(Object.fromEntries(own), stored, assetText);
  const document = withId(recovered, id, layout);
  const rest = { ...readMeta(outputs.__meta, legacy), status: taint ? "tainted" : "ready" } as const;
  try {
    if (rest.schemaVersion === schema.version) {
      const value = markBySchema(schemas, type, typed(document, schema));
      return { ...rest, value, schemaType: impliedType(schema.block) };
    }
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
  }
  return { ...rest, value: document, raw: "json" };
}
