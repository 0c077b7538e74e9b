import type { Snapshot } from "@iac-interop/core-resources";
import {
  formatAddress,
  markBySchema,
  parseModule,
  parseProviderAddress,
  type Address,
  type Instance,
  type ProviderSchemas,
  type Stored,
} from "@iac-interop/core-resources/internal";
import { type Json, type Type, type Value, ValueError, valueFromJson } from "@iac-interop/core-values";
import {
  impliedType,
  JsonNumber,
  markSecret,
  markSensitive,
  parseJsonInParts,
} from "@iac-interop/core-values/internal";
import { decodeExactly } from "../codec/json-decode.ts";
import { typeFromJson } from "../codec/type-json.ts";
import { MAX_SIZE, SIZE_LIMIT } from "../limits.ts";
import { marksOf, STATE_VERSION, type InstanceNative, type JsonObject, type StateNative } from "./native.ts";
import { markListed } from "./sensitive-paths.ts";

/** Gives a provider's schemas by its source address, such as `registry.terraform.io/hashicorp/aws`. */
export type SchemaLookup = (source: string) => ProviderSchemas | undefined;

export class StateError extends Error {
  override readonly name = "StateError";
}

const RESTORE = "Restore it from a backup, or pull it again.";

export const tooLarge = (): StateError =>
  new StateError(`The state is over ${SIZE_LIMIT}. Split the project into smaller ones first.`);

/** Takes an object's fields out one by one. What is left over is kept as it is. */
function fieldsOf(json: Json | undefined, what: string) {
  if (!(json instanceof Map)) throw new Error(`${what} is not an object`);
  const rest = new Map(json);
  function take<T extends Json>(name: string, fits: (item: Json) => item is T, required = false): T | undefined {
    const item = rest.get(name) ?? null;
    if (item === null ? required : !fits(item))
      throw new Error(`"${name}" of ${what} is missing or has the wrong type`);
    if (item === null) return undefined;
    // An explicit `false`, `""` or `[]` stays too, since the writer leaves those out.
    if (item !== false && item !== "" && !(Array.isArray(item) && item.length === 0)) rest.delete(name);
    return item as T;
  }
  const isCount = (item: Json): item is JsonNumber => item instanceof JsonNumber && /^\d{1,15}$/.test(item.text);
  return {
    rest,
    string: (name: string, required = false) => take(name, (item) => typeof item === "string", required),
    flag: (name: string) => take(name, (item) => typeof item === "boolean") ?? false,
    list: (name: string) => take(name, (item) => Array.isArray(item)),
    object: (name: string) => take(name, (item) => item instanceof Map),
    count: (name: string) => Number(take(name, isCount)?.text ?? 0),
    key(name: string) {
      const key = take(name, (item) => typeof item === "string" || isCount(item));
      return typeof key === "object" ? Number(key.text) : key;
    },
  };
}

/** Typed if the document is exactly what the present schema would write. Anything else is the provider's to upgrade. */
function stored(json: Json, schemaVersion: number, schema: { version: number; type: Type } | undefined): Stored {
  try {
    if (schema?.version === schemaVersion)
      return { value: decodeExactly(json, schema.type), schemaVersion, schemaType: schema.type };
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
  }
  return { value: valueFromJson(json), schemaVersion, raw: "json" };
}

function readInstance(
  json: Json,
  block: Address,
  shared: string | undefined,
  resourceExtra: JsonObject,
  lookup?: SchemaLookup,
): Instance {
  const what = `an instance of ${formatAddress(block)}`;
  const fields = fieldsOf(json, what);
  const key = fields.key("index_key");
  const provider = parseProviderAddress(shared || fields.string("provider", true)!);
  const schemas = lookup?.(provider.source);
  const schema = schemas?.[block.mode === "data" ? "dataSources" : "resources"].get(block.type);

  const schemaVersion = fields.count("schema_version");
  const [attributes, flat] = [fields.object("attributes"), fields.object("attributes_flat")];
  if (!attributes && !flat) throw new Error(`${what} has no attributes`);
  const read: Stored = attributes
    ? stored(attributes, schemaVersion, schema && { version: schema.version, type: impliedType(schema.block) })
    : { value: valueFromJson(flat!), schemaVersion, raw: "flatmap" };
  const listed = fields.list("sensitive_attributes");
  fields.rest.delete("sensitive_attributes");
  let value = markListed(read.value, listed ?? [], read.raw !== undefined);
  if (schema)
    value = block.mode === "data" ? markSensitive(value, schema.block) : markBySchema(schemas!, block.type, value);

  const identity = fields.object("identity");
  const status = fields.string("status") || "ready";
  if (status !== "ready" && status !== "tainted") throw new Error(`${what} has a status that is not known`);
  const bytes = fields.string("private");
  if (bytes && Buffer.from(bytes, "base64").toString("base64") !== bytes)
    throw new Error(`"private" of ${what} is not base64`);
  const deposed = fields.string("deposed");
  const dependencies = fields.list("dependencies") ?? [];
  if (!dependencies.every((each) => typeof each === "string"))
    throw new Error(`"dependencies" of ${what} are not addresses`);
  const native: InstanceNative = {
    resourceExtra,
    extra: fields.rest,
    listed,
    marks: value === read.value ? "" : marksOf(value),
  };
  return {
    ...read,
    value,
    address: key === undefined ? block : { ...block, key },
    provider,
    status,
    dependencies,
    createBeforeDestroy: fields.flag("create_before_destroy"),
    ...(deposed && { deposed }),
    ...(bytes && { private: new Uint8Array(Buffer.from(bytes, "base64")) }),
    ...(identity && {
      identity: stored(identity, fields.count("identity_schema_version"), schemas?.identities.get(block.type)),
    }),
    native: { terraform: native },
  };
}

function readResource(json: Json, lookup: SchemaLookup | undefined): Instance[] {
  const fields = fieldsOf(json, "a resource");
  const mode = fields.string("mode", true);
  if (mode !== "managed" && mode !== "data") throw new Error("a resource has a mode that is not known");
  const module = parseModule(fields.string("module") ?? "");
  const block: Address = { module, mode, type: fields.string("type", true)!, name: fields.string("name", true)! };
  const provider = fields.string("provider");
  return (fields.list("instances") ?? []).map((each) => readInstance(each, block, provider, fields.rest, lookup));
}

/** By what stands for each resource in the parsed state: its instances, or why it cannot be read. */
type Digests = ReadonlyMap<Json, Instance[] | Error>;

function readSnapshot(json: Json, digests: Digests): Snapshot {
  const fields = fieldsOf(json, "the state");
  fields.count("version");
  const outputs = new Map<string, Value>();
  const outputExtra = new Map<string, JsonObject>();
  for (const [name, output] of fields.object("outputs") ?? []) {
    const own = fieldsOf(output, `the output ${name}`);
    outputs.set(
      name,
      markSecret(
        decodeExactly(own.rest.get("value") ?? null, typeFromJson(own.rest.get("type"))),
        own.flag("sensitive"),
      ),
    );
    own.rest.delete("value");
    own.rest.delete("type");
    outputExtra.set(name, own.rest);
  }
  const emptyResources: [number, JsonObject][] = [];
  const instances = (fields.list("resources") ?? []).flatMap((resource, index) => {
    const found = digests.get(resource)!;
    if (found instanceof Error) throw found;
    if (found.length === 0) emptyResources.push([index, resource as JsonObject]);
    return found;
  });
  const native: StateNative = { extra: fields.rest, outputExtra, emptyResources };
  return {
    lineage: fields.string("lineage") ?? "",
    serial: fields.count("serial"),
    instances,
    outputs,
    native: { terraform: native },
  };
}

/** Why a JSON document is not a state that can be read, if it is not. */
function refusal(json: Json): string | undefined {
  const has = (name: string): boolean => json instanceof Map && json.has(name);
  if (has("encrypted_data")) {
    return "The state is encrypted. Name its project instead, with the key set as OpenTofu needs it, or decrypt it with `tofu state pull`.";
  }
  if (has("format_version"))
    return "This is the output of `show -json`, which leaves out part of the state. Use `state pull` instead.";
  if (has("deployment") || has("checkpoint")) return "This is a Pulumi checkpoint, not a Terraform state.";
  const version = json instanceof Map ? json.get("version") : undefined;
  if (!(version instanceof JsonNumber)) return "This is not a Terraform state: it has no format version.";
  if (Number(version.text) > STATE_VERSION) {
    return `The state has format version ${version.text}, and this release reads version ${STATE_VERSION}. Use a newer release of iac-interop.`;
  }
  if (Number(version.text) < STATE_VERSION) {
    return `The state has format version ${version.text}, from Terraform 0.11 or earlier. Apply the project with a later version first.`;
  }
  return undefined;
}

/**
 * Reads a Terraform or OpenTofu state without loss. An instance that fits its schema gets the schema's types and
 * secrets; any other keeps its document, and is flagged as `raw`.
 */
export function readState(text: string, schemas?: SchemaLookup): Snapshot {
  if (text.length > MAX_SIZE) throw tooLarge();
  if (!/\S/.test(text)) throw new StateError(`The state is empty. ${RESTORE}`);
  const digests = new Map<Json, Instance[] | Error>();
  let damage: Error | undefined;
  // Damage is told last, since a state of another version may only look damaged.
  function digest(resource: Json): Json {
    let found: Instance[] | Error;
    try {
      found = damage ?? readResource(resource, schemas);
    } catch (error) {
      found = damage = error as Error;
    }
    const kept = found instanceof Error ? null : found.length === 0 ? resource : [];
    digests.set(kept, found);
    return kept;
  }
  let json: Json;
  try {
    json = parseJsonInParts(text.replace(/^\uFEFF/, ""), "resources", digest);
  } catch (cause) {
    if (cause instanceof ValueError && cause.code === "limit")
      throw new StateError(`The state is past a limit: ${cause.message}. Check that it is a state file.`, { cause });
    const problem = text.includes("\0")
      ? "is not UTF-8 text, as when PowerShell's `>` wrote it"
      : "is truncated or damaged";
    throw new StateError(`The state ${problem} (${(cause as Error).message}). ${RESTORE}`, { cause });
  }
  const refused = refusal(json);
  if (refused) throw new StateError(refused);
  try {
    return readSnapshot(json, digests);
  } catch (cause) {
    throw new StateError(`The state is damaged: ${(cause as Error).message}. ${RESTORE}`, { cause });
  }
}
