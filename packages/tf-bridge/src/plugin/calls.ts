import type { Diagnosed, Provider } from "@iac-interop/core-resources";
import type {
  Attachments,
  Catalog,
  EphemeralCalls,
  LeaseResponse,
  ProviderSchemas,
  Stored,
} from "@iac-interop/core-resources/internal";
import type { Type, Value } from "@iac-interop/core-values";
import {
  asEntries,
  asString,
  impliedType,
  mapChildren,
  nullValue,
  objectValue,
} from "@iac-interop/core-values/internal";
import { encodeJson } from "../codec/json-encode.ts";
import { dynamicValue } from "../codec/msgpack-encode.ts";
import type { Connection } from "./connection.ts";
import type { Description } from "./description.ts";
import { diagnosticsFromWire, pathFromWire, valueFromWire } from "./from-wire.ts";
import type { Message, Outgoing } from "./messages.ts";

/** Providers ask only to learn which features the host has. Write-only attributes came with this version. */
const TERRAFORM_VERSION = "1.11.0";
const client = { writeOnlyAllowed: true };

const diagnosed = (answer: { diagnostics: Message<"Diagnostic">[] }): Diagnosed => ({
  diagnostics: diagnosticsFromWire(answer.diagnostics),
});

function leased(answer: Message<"RenewResponse">): LeaseResponse {
  const { renewAt } = answer;
  const time = renewAt ? renewAt.seconds * 1000 + renewAt.nanos / 1e6 : undefined;
  return { ...diagnosed(answer), private: answer.private, renewAt: time };
}

export function lookup<T>(catalog: Catalog<T>, name: string, what: string): T {
  const found = catalog.get(name);
  if (!found) throw new Error(`The provider has no ${what} ${name}`);
  return found;
}

/** Drops what a provider has removed from its schema without a new version, as it would refuse to read that. */
function withoutRemoved(document: Value, type: Type): Value {
  if (type.kind === "object" && document.data instanceof Map) {
    const kept = [...asEntries(document)].filter(([name]) => type.attributes.has(name));
    return objectValue(kept.map(([name, item]) => [name, withoutRemoved(item, type.attributes.get(name)!)]));
  }
  return "element" in type ? mapChildren(document, (item) => withoutRemoved(item, type.element)) : document;
}

function rawState({ value, raw, schemaVersion }: Stored, type: Type, presentVersion: number): Outgoing<"RawState"> {
  if (raw === "flatmap")
    return { flatmap: [...asEntries(value)].map(([key, item]) => ({ key, value: asString(item) })) };
  const document = raw && schemaVersion === presentVersion ? withoutRemoved(value, type) : value;
  return { json: Buffer.from(encodeJson(document, raw ? document.type : type)) };
}

/** The steps of an ephemeral resource. `schemas` is asked only once one is taken. */
export function ephemeralCalls(schemas: () => ProviderSchemas, call: Connection["call"]): EphemeralCalls {
  const ephemeral = (type: string): Type =>
    impliedType(lookup(schemas().ephemerals!, type, "ephemeral resource").block);
  return {
    validate: async ({ type, config }) =>
      diagnosed(await call("validateEphemeral", { type, config: dynamicValue(config, ephemeral(type)) })),
    async open({ type, config }) {
      const answer = await call("openEphemeral", { type, config: dynamicValue(config, ephemeral(type)) });
      return { ...leased(answer), value: valueFromWire(answer.result, ephemeral(type)) };
    },
    renew: async (lease) => leased(await call("renewEphemeral", lease)),
    close: async (lease) => diagnosed(await call("closeEphemeral", lease)),
  };
}

/** A provider's calls as messages of the plugin protocol. */
export function providerCalls(
  { schemas, plansDestroy }: Description,
  call: Connection["call"],
  meta?: Outgoing<"DynamicValue">,
): Omit<Provider, "stop" | "close"> {
  const configType = impliedType(schemas.provider.block);
  const resource = (type: string): Type => impliedType(lookup(schemas.resources, type, "resource type").block);
  const dataSource = (type: string): Type => impliedType(lookup(schemas.dataSources, type, "data source").block);

  function attach(
    type: string,
    { private: bytes, identity }: Attachments,
  ): { private?: Uint8Array; identity?: Outgoing<"Identity"> } {
    const schema = schemas.identities.get(type);
    return {
      private: bytes,
      identity: schema && identity && !identity.isNull ? { data: dynamicValue(identity, schema.type) } : undefined,
    };
  }
  function attached(type: string, answer: { private: Uint8Array; identity: Message<"Identity"> | null }): Attachments {
    const schema = schemas.identities.get(type);
    return {
      private: answer.private.length > 0 ? new Uint8Array(answer.private) : undefined,
      identity: schema && answer.identity?.data ? valueFromWire(answer.identity.data, schema.type) : undefined,
    };
  }

  return {
    schemas: async () => schemas,
    validateConfig: async (config) =>
      diagnosed(await call("validateConfig", { config: dynamicValue(config, configType) })),
    configure: async (config) =>
      diagnosed(
        await call("configure", { version: TERRAFORM_VERSION, config: dynamicValue(config, configType), client }),
      ),
    validateResource: async ({ type, config }) =>
      diagnosed(await call("validateResource", { type, config: dynamicValue(config, resource(type)), client })),

    async plan(request) {
      const { type } = request;
      const shape = resource(type);
      if (request.proposed.isNull && !plansDestroy) {
        return {
          planned: nullValue(shape),
          private: request.private,
          identity: request.identity,
          requiresReplace: [],
          diagnostics: [],
        };
      }
      const [prior, proposed, config] = [request.prior, request.proposed, request.config].map((value) =>
        dynamicValue(value, shape),
      );
      const answer = await call("plan", { type, prior, proposed, config, meta, client, ...attach(type, request) });
      return {
        ...diagnosed(answer),
        ...attached(type, answer),
        planned: valueFromWire(answer.planned, shape),
        requiresReplace: answer.requiresReplace.map(pathFromWire),
        legacyTypeSystem: answer.legacyTypeSystem,
      };
    },

    async apply(request) {
      const { type } = request;
      const shape = resource(type);
      const [prior, planned, config] = [request.prior, request.planned, request.config].map((value) =>
        dynamicValue(value, shape),
      );
      const answer = await call("apply", { type, prior, planned, config, meta, ...attach(type, request) });
      const state = valueFromWire(answer.state, shape);
      return { ...diagnosed(answer), ...attached(type, answer), state, legacyTypeSystem: answer.legacyTypeSystem };
    },

    async read(request) {
      const { type } = request;
      const answer = await call("read", {
        type,
        state: dynamicValue(request.state, resource(type)),
        meta,
        client,
        ...attach(type, request),
      });
      return { ...diagnosed(answer), ...attached(type, answer), state: valueFromWire(answer.state, resource(type)) };
    },

    async import({ type, id, identity }) {
      const answer = await call("import", { type, id, client, identity: attach(type, { identity }).identity });
      const imported = answer.imported.map((each) => ({
        type: each.type,
        state: valueFromWire(each.state, resource(each.type)),
        ...attached(each.type, each),
      }));
      return { ...diagnosed(answer), imported };
    },

    async upgrade(request) {
      const { type, schemaVersion: version } = request;
      const raw = rawState(request, resource(type), schemas.resources.get(type)!.version);
      const answer = await call("upgrade", { type, version, raw });
      return { ...diagnosed(answer), value: valueFromWire(answer.value, resource(type)) };
    },

    async upgradeIdentity(request) {
      const { type, schemaVersion: version } = request;
      const schema = lookup(schemas.identities, type, "identity for");
      const answer = await call("upgradeIdentity", {
        type,
        version,
        raw: rawState(request, schema.type, schema.version),
      });
      return { ...diagnosed(answer), value: valueFromWire(answer.identity?.data, schema.type) };
    },

    validateDataSource: async ({ type, config }) =>
      diagnosed(await call("validateData", { type, config: dynamicValue(config, dataSource(type)) })),

    async readDataSource({ type, config }) {
      const answer = await call("readData", { type, config: dynamicValue(config, dataSource(type)) });
      return { ...diagnosed(answer), value: valueFromWire(answer.value, dataSource(type)) };
    },

    async callFunction(name, values) {
      const { parameters, variadic, returns } = lookup(schemas.functions, name, "function");
      const failed = (summary: string) => ({
        value: nullValue(returns),
        diagnostics: [{ severity: "error" as const, summary }],
      });
      if (values.length < parameters.length || (!variadic && values.length > parameters.length)) {
        return failed(
          `${name} takes ${variadic ? "at least " : ""}${parameters.length} arguments, not ${values.length}`,
        );
      }
      const args = values.map((value, i) => dynamicValue(value, (parameters[i] ?? variadic!).type));
      const { result, error } = await call("callFunction", { name, args });
      return error ? failed(error.text) : { value: valueFromWire(result, returns), diagnostics: [] };
    },
  };
}
