import type { Protocol } from "./handshake.ts";
import { tableCodec } from "./table-codec.ts";

// The fields of the plugin protocol that this package uses, as `name: [number, type]`; `[]` marks a repeated field.
// Both the codec and the TypeScript types come from this table. Enums are read as their numbers.
// A map is a list of `Entry`, whose value stays undecoded until it is needed.
const messages = {
  Empty: {},
  Entry: { key: [1, "string"], value: [2, "bytes"] },
  StringEntry: { key: [1, "string"], value: [2, "string"] },
  DynamicValue: { msgpack: [1, "bytes"], json: [2, "bytes"] },
  Identity: { data: [1, "DynamicValue"] },
  RawState: { json: [1, "bytes"], flatmap: [2, "StringEntry[]"] },
  Step: { attribute: [1, "string"], key: [2, "string"], index: [3, "int64"] },
  Path: { steps: [1, "Step[]"] },
  Diagnostic: { severity: [1, "int32"], summary: [2, "string"], detail: [3, "string"], path: [4, "Path"] },
  ClientCapabilities: { writeOnlyAllowed: [2, "bool"] },
  ServerCapabilities: { planDestroy: [1, "bool"], schemaOptional: [2, "bool"], moves: [3, "bool"] },

  Schema: { version: [1, "int64"], block: [2, "Block"] },
  Block: {
    attributes: [2, "Attribute[]"],
    blocks: [3, "NestedBlock[]"],
    description: [4, "string"],
    deprecated: [6, "bool"],
  },
  Attribute: {
    name: [1, "string"],
    type: [2, "bytes"],
    description: [3, "string"],
    required: [4, "bool"],
    optional: [5, "bool"],
    computed: [6, "bool"],
    sensitive: [7, "bool"],
    deprecated: [9, "bool"],
    nested: [10, "NestedObject"],
    writeOnly: [11, "bool"],
  },
  NestedObject: { attributes: [1, "Attribute[]"], nesting: [3, "int32"] },
  NestedBlock: {
    name: [1, "string"],
    block: [2, "Block"],
    nesting: [3, "int32"],
    minItems: [4, "int64"],
    maxItems: [5, "int64"],
  },
  IdentitySchema: { version: [1, "int64"], attributes: [2, "IdentityAttribute[]"] },
  IdentityAttribute: { name: [1, "string"], type: [2, "bytes"], requiredForImport: [3, "bool"] },
  Function: {
    parameters: [1, "Parameter[]"],
    variadic: [2, "Parameter"],
    returns: [3, "Return"],
    description: [5, "string"],
  },
  Parameter: {
    name: [1, "string"],
    type: [2, "bytes"],
    allowNull: [3, "bool"],
    allowUnknown: [4, "bool"],
    description: [5, "string"],
  },
  Return: { type: [1, "bytes"] },

  SchemaResponse: {
    provider: [1, "Schema"],
    resources: [2, "Entry[]"],
    dataSources: [3, "Entry[]"],
    diagnostics: [4, "Diagnostic[]"],
    meta: [5, "Schema"],
    capabilities: [6, "ServerCapabilities"],
    functions: [7, "Entry[]"],
    ephemerals: [8, "Entry[]"],
  },
  IdentitySchemasResponse: { identities: [1, "Entry[]"], diagnostics: [2, "Diagnostic[]"] },
  FunctionsResponse: { functions: [1, "Entry[]"], diagnostics: [2, "Diagnostic[]"] },
  DiagnosticsResponse: { diagnostics: [1, "Diagnostic[]"] },
  ValidateConfigRequest: { config: [1, "DynamicValue"] },
  ValidateConfigResponse: { diagnostics: [2, "Diagnostic[]"] },
  ConfigureRequest: { version: [1, "string"], config: [2, "DynamicValue"], client: [3, "ClientCapabilities"] },
  ValidateResourceRequest: { type: [1, "string"], config: [2, "DynamicValue"], client: [3, "ClientCapabilities"] },
  DataRequest: { type: [1, "string"], config: [2, "DynamicValue"] },
  ValueResponse: { value: [1, "DynamicValue"], diagnostics: [2, "Diagnostic[]"] },
  UpgradeRequest: { type: [1, "string"], version: [2, "int64"], raw: [3, "RawState"] },
  UpgradeIdentityResponse: { identity: [1, "Identity"], diagnostics: [2, "Diagnostic[]"] },
  ReadRequest: {
    type: [1, "string"],
    state: [2, "DynamicValue"],
    private: [3, "bytes"],
    meta: [4, "DynamicValue"],
    client: [5, "ClientCapabilities"],
    identity: [6, "Identity"],
  },
  ReadResponse: {
    state: [1, "DynamicValue"],
    diagnostics: [2, "Diagnostic[]"],
    private: [3, "bytes"],
    identity: [5, "Identity"],
  },
  PlanRequest: {
    type: [1, "string"],
    prior: [2, "DynamicValue"],
    proposed: [3, "DynamicValue"],
    config: [4, "DynamicValue"],
    private: [5, "bytes"],
    meta: [6, "DynamicValue"],
    client: [7, "ClientCapabilities"],
    identity: [8, "Identity"],
  },
  PlanResponse: {
    planned: [1, "DynamicValue"],
    requiresReplace: [2, "Path[]"],
    private: [3, "bytes"],
    diagnostics: [4, "Diagnostic[]"],
    legacyTypeSystem: [5, "bool"],
    identity: [7, "Identity"],
  },
  ApplyRequest: {
    type: [1, "string"],
    prior: [2, "DynamicValue"],
    planned: [3, "DynamicValue"],
    config: [4, "DynamicValue"],
    private: [5, "bytes"],
    meta: [6, "DynamicValue"],
    identity: [7, "Identity"],
  },
  ApplyResponse: {
    state: [1, "DynamicValue"],
    private: [2, "bytes"],
    diagnostics: [3, "Diagnostic[]"],
    legacyTypeSystem: [4, "bool"],
    identity: [5, "Identity"],
  },
  ImportRequest: {
    type: [1, "string"],
    id: [2, "string"],
    client: [3, "ClientCapabilities"],
    identity: [4, "Identity"],
  },
  Imported: { type: [1, "string"], state: [2, "DynamicValue"], private: [3, "bytes"], identity: [4, "Identity"] },
  ImportResponse: { imported: [1, "Imported[]"], diagnostics: [2, "Diagnostic[]"] },
  MoveRequest: { sourceType: [2, "string"], version: [3, "int64"], raw: [4, "RawState"], type: [5, "string"] },
  MoveResponse: { state: [1, "DynamicValue"], diagnostics: [2, "Diagnostic[]"], identity: [4, "Identity"] },
  Timestamp: { seconds: [1, "int64"], nanos: [2, "int32"] },
  RenewResponse: { diagnostics: [1, "Diagnostic[]"], renewAt: [2, "Timestamp"], private: [3, "bytes"] },
  OpenResponse: {
    diagnostics: [1, "Diagnostic[]"],
    renewAt: [2, "Timestamp"],
    result: [3, "DynamicValue"],
    private: [4, "bytes"],
  },
  CloseRequest: { type: [1, "string"], private: [2, "bytes"] },
  CallRequest: { name: [1, "string"], args: [2, "DynamicValue[]"] },
  CallResponse: { result: [1, "DynamicValue"], error: [2, "CallError"] },
  CallError: { text: [1, "string"] },
  StopResponse: { error: [1, "string"] },
} as const;

/** Each call's name in protocol 5 and in protocol 6, its request and its response. */
export const rpcs = {
  schema: ["GetSchema", "GetProviderSchema", "Empty", "SchemaResponse"],
  identitySchemas: ["GetResourceIdentitySchemas", "GetResourceIdentitySchemas", "Empty", "IdentitySchemasResponse"],
  validateConfig: [
    "PrepareProviderConfig",
    "ValidateProviderConfig",
    "ValidateConfigRequest",
    "ValidateConfigResponse",
  ],
  configure: ["Configure", "ConfigureProvider", "ConfigureRequest", "DiagnosticsResponse"],
  validateResource: [
    "ValidateResourceTypeConfig",
    "ValidateResourceConfig",
    "ValidateResourceRequest",
    "DiagnosticsResponse",
  ],
  plan: ["PlanResourceChange", "PlanResourceChange", "PlanRequest", "PlanResponse"],
  apply: ["ApplyResourceChange", "ApplyResourceChange", "ApplyRequest", "ApplyResponse"],
  read: ["ReadResource", "ReadResource", "ReadRequest", "ReadResponse"],
  import: ["ImportResourceState", "ImportResourceState", "ImportRequest", "ImportResponse"],
  upgrade: ["UpgradeResourceState", "UpgradeResourceState", "UpgradeRequest", "ValueResponse"],
  upgradeIdentity: ["UpgradeResourceIdentity", "UpgradeResourceIdentity", "UpgradeRequest", "UpgradeIdentityResponse"],
  move: ["MoveResourceState", "MoveResourceState", "MoveRequest", "MoveResponse"],
  validateData: ["ValidateDataSourceConfig", "ValidateDataResourceConfig", "DataRequest", "DiagnosticsResponse"],
  readData: ["ReadDataSource", "ReadDataSource", "DataRequest", "ValueResponse"],
  validateEphemeral: [
    "ValidateEphemeralResourceConfig",
    "ValidateEphemeralResourceConfig",
    "DataRequest",
    "DiagnosticsResponse",
  ],
  openEphemeral: ["OpenEphemeralResource", "OpenEphemeralResource", "DataRequest", "OpenResponse"],
  // Its request has the same fields as that of a close.
  renewEphemeral: ["RenewEphemeralResource", "RenewEphemeralResource", "CloseRequest", "RenewResponse"],
  closeEphemeral: ["CloseEphemeralResource", "CloseEphemeralResource", "CloseRequest", "DiagnosticsResponse"],
  functions: ["GetFunctions", "GetFunctions", "Empty", "FunctionsResponse"],
  callFunction: ["CallFunction", "CallFunction", "CallRequest", "CallResponse"],
  stop: ["Stop", "StopProvider", "Empty", "StopResponse"],
} as const;

type Table = typeof messages;
export type MessageName = keyof Table;
export type Rpc = keyof typeof rpcs;

interface Scalars {
  string: string;
  bytes: Uint8Array;
  bool: boolean;
  int32: number;
  int64: number;
}

type Field<T> = T extends `${infer Item extends MessageName}[]`
  ? Message<Item>[]
  : T extends keyof Scalars
    ? Scalars[T]
    : T extends MessageName
      ? Message<T> | null
      : never;

/** A decoded message: a field that was not sent has its zero value. */
export type Message<N extends MessageName> = {
  [F in keyof Table[N]]: Table[N][F] extends readonly [number, infer T] ? Field<T> : never;
};

type Sparse<T> = T extends Uint8Array | string | number | boolean | null
  ? T
  : T extends (infer Item)[]
    ? Sparse<Item>[]
    : { [F in keyof T]?: Sparse<T[F]> | undefined };

/** A message to send. */
export type Outgoing<N extends MessageName> = Sparse<Message<N>>;

// The only difference: protocol 5 has no nested attributes, and uses their number for `writeOnly`.
const codecs = {
  5: tableCodec({
    ...messages,
    Attribute: { ...messages.Attribute, nested: [1000, "NestedObject"], writeOnly: [10, "bool"] },
  }),
  6: tableCodec(messages),
};

export function encodeMessage<N extends MessageName>(protocol: Protocol, name: N, message: Outgoing<N>): Buffer {
  return codecs[protocol].encode(name, message as object);
}

export function decodeMessage<N extends MessageName>(protocol: Protocol, name: N, bytes: Uint8Array): Message<N> {
  return codecs[protocol].decode(name, bytes) as Message<N>;
}
