import { type Json, parseJson, ValueError } from "@iac-interop/core-values";
import { JsonNumber, numbersEqual, parseNumber, type Path, stringifyJson } from "@iac-interop/core-values/internal";
import {
  isWireObject,
  isWireSecret,
  mapEntries,
  SECRET_SIGNATURE,
  SIGNATURE_KEY,
  type Wire,
  type WireObject,
  wireSecret,
} from "../wire/wire.ts";

/** One entry of a stack's state. Fields that are not named here are kept as they are. */
export interface CheckpointResource {
  readonly urn: string;
  readonly type: string;
  readonly custom?: boolean;
  readonly id?: string;
  readonly parent?: string;
  /** `<provider's URN>::<provider's id>`. */
  readonly provider?: string;
  /** Secrets in clear have the wire's form here. An encrypted one keeps its `ciphertext`. */
  readonly inputs?: WireObject;
  readonly outputs?: WireObject;
  readonly dependencies?: readonly string[];
  readonly propertyDependencies?: Readonly<Record<string, readonly string[] | null>>;
  readonly protect?: boolean;
  readonly ignoreChanges?: readonly string[];
  readonly replacementTrigger?: Wire;
  readonly taint?: boolean;
  /** Replaced, and waiting to be deleted. */
  readonly delete?: boolean;
  readonly initErrors?: readonly string[];
  readonly [field: string]: unknown;
}

/** What `pulumi stack export` prints and `pulumi stack import` reads. */
export interface Checkpoint {
  readonly version: 3 | 4;
  readonly features?: readonly string[];
  readonly deployment: {
    readonly secrets_providers?: unknown;
    readonly resources?: readonly CheckpointResource[];
    readonly pending_operations?: readonly unknown[];
    readonly [field: string]: unknown;
  };
}

/** Every number in Pulumi is a double. One that is not would be rounded on import without a word. */
function fromJson(json: Json, path: Path): Wire {
  if (Array.isArray(json)) return json.map((item, index) => fromJson(item, [...path, index]));
  if (json instanceof Map)
    return Object.fromEntries([...json].map(([key, item]) => [key, fromJson(item, [...path, key])]));
  if (!(json instanceof JsonNumber)) return json;
  const double = Number(json.text);
  const printed = Number.isFinite(double) ? parseNumber(String(double)) : undefined;
  if (printed !== undefined && numbersEqual(printed, parseNumber(json.text)!)) return double;
  throw new ValueError("inexact", "Pulumi would round this number; write it as a string", path);
}

function parsePlaintext(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    // The parser's position would be taken for one in the file.
    throw new ValueError("syntax", 'the "plaintext" of a secret is not JSON text');
  }
}

/** State holds a secret in clear as JSON text. This gives each the form that it has on the wire. */
export function openSecrets(wire: Wire): Wire {
  if (Array.isArray(wire)) return wire.map(openSecrets);
  if (!isWireObject(wire)) return wire;
  const { plaintext } = wire;
  if (wire[SIGNATURE_KEY] !== SECRET_SIGNATURE || typeof plaintext !== "string") return mapEntries(wire, openSecrets);
  return wireSecret(openSecrets(fromJson(parsePlaintext(plaintext), [])));
}

/** Not `JSON.stringify`, which writes -0 as 0 and NaN as null. */
function toJson(wire: Wire): Json {
  if (typeof wire === "number") {
    if (!Number.isFinite(wire)) throw new ValueError("inexact", "a checkpoint cannot hold NaN or infinity as a number");
    return new JsonNumber(Object.is(wire, -0) ? "-0" : String(wire));
  }
  if (Array.isArray(wire)) return wire.map(toJson);
  if (!isWireObject(wire)) return wire;
  if (isWireSecret(wire) && "value" in wire) {
    return toJson({ [SIGNATURE_KEY]: SECRET_SIGNATURE, plaintext: stringifyJson(toJson(wire.value)) });
  }
  return new Map(Object.entries(wire).flatMap(([key, item]) => (item === undefined ? [] : [[key, toJson(item)]])));
}

/** Reads an export, or a file of a self-managed backend. */
export function readCheckpoint(text: string): Checkpoint {
  const file = openSecrets(fromJson(parseJson(text.replace(/^\uFEFF/, "")), []));
  const { checkpoint, ...rest } = isWireObject(file) ? file : ({} as WireObject);
  const deployment = isWireObject(checkpoint) ? (checkpoint.latest ?? {}) : rest.deployment;
  if (!isWireObject(deployment) || typeof rest.version !== "number") {
    throw new Error("This is not a Pulumi checkpoint. `pulumi stack export` prints one.");
  }
  if (rest.version !== 3 && rest.version !== 4) {
    throw new Error(`This Pulumi checkpoint has format version ${rest.version}, and only 3 and 4 can be read.`);
  }
  return { ...rest, version: rest.version, deployment };
}

export function writeCheckpoint(checkpoint: Checkpoint): string {
  return `${stringifyJson(toJson(checkpoint as unknown as Wire), "    ")}\n`;
}
