import type {
  Catalog,
  Diagnostic,
  FunctionParameter,
  FunctionSignature,
  IdentitySchema,
  ProviderSchemas,
} from "@iac-interop/core-resources/internal";
import type { Type, Value } from "@iac-interop/core-values";
import {
  nestedAttributeType,
  nullValue,
  objectType,
  type Attribute,
  type Block,
  type NestedBlock,
  type Nesting,
  type Path,
  type Schema,
} from "@iac-interop/core-values/internal";
import { decodeJson } from "../codec/json-decode.ts";
import { decodeMsgpack } from "../codec/msgpack-decode.ts";
import { typeFromJson } from "../codec/type-json.ts";
import type { Protocol } from "./handshake.ts";
import { decodeMessage, type Message, type MessageName } from "./messages.ts";

const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const typeOf = (bytes: Uint8Array): Type => typeFromJson(JSON.parse(text(bytes)));

export function valueFromWire(wire: Message<"DynamicValue"> | null | undefined, type: Type): Value {
  if (wire?.msgpack.length) return decodeMsgpack(wire.msgpack, type);
  return wire?.json.length ? decodeJson(text(wire.json), type) : nullValue(type);
}

export function pathFromWire({ steps }: Message<"Path">): Path {
  // Only the field that was sent is the message's own, and the empty key is a real one.
  return steps.map((step) =>
    Object.hasOwn(step, "attribute") ? step.attribute : Object.hasOwn(step, "key") ? { key: step.key } : step.index,
  );
}

export const WARNING = 2;

export function diagnosticsFromWire(diagnostics: readonly Message<"Diagnostic">[]): Diagnostic[] {
  return diagnostics.map(({ severity, summary, detail, path }) => ({
    severity: severity === WARNING ? "warning" : "error",
    summary,
    ...(detail && { detail }),
    ...(path?.steps.length && { path: pathFromWire(path) }),
  }));
}

export const NESTINGS: readonly Nesting[] = ["single", "list", "set", "map", "group"];

function nestingOf(code: number): Nesting {
  const nesting = NESTINGS[code - 1];
  if (!nesting) throw new Error(`The provider's schema has the nesting mode ${code}, which this release does not know`);
  return nesting;
}

function attributesOf(attributes: readonly Message<"Attribute">[]): Map<string, Attribute> {
  return new Map(
    attributes.map((wire) => {
      const { name, required, optional, computed, sensitive, writeOnly, description, deprecated } = wire;
      const nested: NestedBlock | null = wire.nested && {
        nesting: nestingOf(wire.nested.nesting),
        block: { attributes: attributesOf(wire.nested.attributes), blocks: new Map() },
      };
      const shape = nested ? { type: nestedAttributeType(nested), nested } : { type: typeOf(wire.type) };
      return [
        name,
        {
          ...shape,
          required,
          optional,
          computed,
          sensitive,
          writeOnly,
          deprecated,
          ...(description && { description }),
        },
      ];
    }),
  );
}

function blockOf(wire: Message<"Block"> | null | undefined): Block {
  const blocks = (wire?.blocks ?? []).map(({ name, block, nesting, minItems, maxItems }): [string, NestedBlock] => [
    name,
    { nesting: nestingOf(nesting), block: blockOf(block), minItems, maxItems },
  ]);
  return {
    attributes: attributesOf(wire?.attributes ?? []),
    blocks: new Map(blocks),
    deprecated: wire?.deprecated ?? false,
    ...(wire?.description && { description: wire.description }),
  };
}

const schemaOf = (wire: Message<"Schema"> | null): Schema => ({
  version: wire?.version ?? 0,
  block: blockOf(wire?.block),
});

function identityOf({ version, attributes }: Message<"IdentitySchema">): IdentitySchema {
  return { version, type: objectType(attributes.map(({ name, type }) => [name, typeOf(type)])) };
}

function parameterOf({ name, type, allowNull, allowUnknown, description }: Message<"Parameter">): FunctionParameter {
  return { name, type: typeOf(type), allowNull, allowUnknown, description };
}

function signatureOf({ parameters, variadic, returns, description }: Message<"Function">): FunctionSignature {
  return {
    parameters: parameters.map(parameterOf),
    ...(variadic && { variadic: parameterOf(variadic) }),
    returns: typeOf(returns!.type),
    description,
  };
}

/** Each entry is decoded when it is first asked for. All of the aws provider's would take 300 ms and 60 MB. */
export function schemasFromWire(
  protocol: Protocol,
  wire: Message<"SchemaResponse">,
  identities: Message<"IdentitySchemasResponse">,
): ProviderSchemas {
  function catalog<N extends MessageName, T>(
    entries: readonly Message<"Entry">[],
    message: N,
    convert: (wire: Message<N>) => T,
  ): Catalog<T> {
    const undecoded = new Map(entries.map(({ key, value }) => [key, value]));
    const decoded = new Map<string, T>();
    return {
      has: (name) => undecoded.has(name),
      keys: () => [...undecoded.keys()].sort(),
      get(name) {
        const bytes = undecoded.get(name);
        if (bytes && !decoded.has(name))
          decoded.set(name, convert(decodeMessage(protocol, message, Buffer.from(bytes))));
        return decoded.get(name);
      },
    };
  }
  return {
    provider: schemaOf(wire.provider),
    resources: catalog(wire.resources, "Schema", schemaOf),
    dataSources: catalog(wire.dataSources, "Schema", schemaOf),
    ephemerals: catalog(wire.ephemerals, "Schema", schemaOf),
    meta: wire.meta ? schemaOf(wire.meta) : undefined,
    identities: catalog(identities.identities, "IdentitySchema", identityOf),
    functions: catalog(wire.functions, "Function", signatureOf),
  };
}
