// Messages of the plugin protocol as a provider's calls: the other end of plugin/calls.ts.
import type { Diagnosed, Provider } from "@iac-interop/core-resources";
import {
  formatDiagnostic,
  hasErrors,
  type Catalog,
  type Diagnostic,
  type LeaseResponse,
  type ProviderSchemas,
  type Stored,
} from "@iac-interop/core-resources/internal";
import { parseJson, valueFromJson, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  formatPath,
  impliedType,
  mapValue,
  nullValue,
  someValue,
  transform,
  type Path,
  stringType,
  stringValue,
  type Schema,
} from "@iac-interop/core-values/internal";
import { decodeExactly } from "../codec/json-decode.ts";
import { dynamicValue } from "../codec/msgpack-encode.ts";
import { lookup } from "../plugin/calls.ts";
import { valueFromWire } from "../plugin/from-wire.ts";
import { decodeMessage, encodeMessage, rpcs, type Message, type Outgoing, type Rpc } from "../plugin/messages.ts";
import type { Method } from "@iac-interop/core-resources/internal/grpc";
import { diagnosticsToWire, functionsToWire, identitiesToWire, pathToWire, schemasToWire } from "./to-wire.ts";

/** The calls that are left out are answered with "unimplemented". */
type Answers = {
  [R in Rpc]?: (request: Message<(typeof rpcs)[R][2]>) => Promise<Outgoing<(typeof rpcs)[R][3]>>;
};

/** The engine shows a path only by pointing at a line, which may be that of the block around it. */
function located(diagnostic: Diagnostic): Diagnostic {
  const { path, detail } = diagnostic;
  if (!path?.length || detail) return diagnostic;
  return { ...diagnostic, summary: `Invalid ${formatPath(path)}`, detail: formatDiagnostic(diagnostic) };
}

const diagnosed = ({ diagnostics }: Diagnosed): { diagnostics: Outgoing<"Diagnostic">[] } => ({
  diagnostics: diagnosticsToWire(diagnostics.map((each) => (each.severity === "error" ? located(each) : each))),
});

const isInfinite = ({ data }: Value): boolean => data === Infinity || data === -Infinity;

/** The engine accepts an infinite number, and then cannot save its state at all. So one becomes null, and an error. */
function savable(
  value: Value,
  type: Type,
  { diagnostics }: Diagnosed,
): [Outgoing<"DynamicValue">, Outgoing<"Diagnostic">[]] {
  const all = [...diagnostics];
  const finite = (node: Value, path: Path): Value => {
    if (!isInfinite(node)) return node;
    all.push({ severity: "error", summary: "Terraform's state cannot hold an infinite number", path });
    return nullValue(node.type);
  };
  const kept = someValue(value, isInfinite) ? transform(value, finite) : value;
  return [dynamicValue(kept, type), diagnosed({ diagnostics: all }).diagnostics];
}

/** With no `schema`, the document stays raw. */
function stored({ version: schemaVersion, raw }: Message<"UpgradeRequest">, schema?: Schema): Stored {
  if (!raw?.json.length) {
    const entries = (raw?.flatmap ?? []).map(({ key, value }) => [key, stringValue(value)] as const);
    return { schemaVersion, raw: "flatmap", value: mapValue(entries, stringType) };
  }
  const json = parseJson(new TextDecoder().decode(raw.json));
  try {
    if (schemaVersion === schema?.version)
      return { schemaVersion, value: decodeExactly(json, impliedType(schema.block)) };
  } catch (error) {
    // A provider may add a field without a new version.
    if (!(error instanceof ValueError)) throw error;
  }
  return { schemaVersion, raw: "json", value: valueFromJson(json) };
}

function leased(answer: LeaseResponse): Outgoing<"RenewResponse"> {
  const { renewAt: at } = answer;
  const renewAt = at === undefined ? null : { seconds: Math.floor(at / 1000), nanos: Math.floor(at % 1000) * 1e6 };
  return { ...diagnosed(answer), private: answer.private, renewAt };
}

function ephemeralAnswers({ ephemeral: calls }: Provider, { ephemerals }: ProviderSchemas): Answers {
  if (!calls || !ephemerals) return {};
  const typeOf = (type: string): Type => impliedType(lookup(ephemerals, type, "ephemeral resource").block);
  return {
    validateEphemeral: async ({ type, config }) =>
      diagnosed(await calls.validate({ type, config: valueFromWire(config, typeOf(type)) })),
    async openEphemeral({ type, config }) {
      const answer = await calls.open({ type, config: valueFromWire(config, typeOf(type)) });
      return { ...leased(answer), result: dynamicValue(answer.value, typeOf(type)) };
    },
    renewEphemeral: async (lease) => leased(await calls.renew(lease)),
    closeEphemeral: async (lease) => diagnosed(await calls.close(lease)),
  };
}

function answers(provider: Provider, schemas: ProviderSchemas): Answers {
  const typeIn = (catalog: Catalog<Schema>, what: string) => (type: string) =>
    impliedType(lookup(catalog, type, what).block);
  const resource = typeIn(schemas.resources, "resource type");
  const dataSource = typeIn(schemas.dataSources, "data source");
  const settings = impliedType(schemas.provider.block);
  const identityType = (type: string): Type => lookup(schemas.identities, type, "identity for").type;
  const identityIn = (request: { type: string; identity: Message<"Identity"> | null }): Value | undefined =>
    request.identity?.data ? valueFromWire(request.identity.data, identityType(request.type)) : undefined;
  const identityOut = (type: string, identity: Value | undefined): Outgoing<"Identity"> | null =>
    identity ? { data: dynamicValue(identity, identityType(type)) } : null;
  return {
    ...ephemeralAnswers(provider, schemas),
    schema: async () => schemasToWire(schemas),
    identitySchemas: async () => ({ identities: identitiesToWire(schemas) }),
    functions: async () => ({ functions: functionsToWire(schemas) }),
    validateConfig: async ({ config }) => diagnosed(await provider.validateConfig(valueFromWire(config, settings))),
    configure: async ({ config }) => diagnosed(await provider.configure(valueFromWire(config, settings))),
    validateResource: async ({ type, config }) =>
      diagnosed(await provider.validateResource({ type, config: valueFromWire(config, resource(type)) })),

    async plan(request) {
      const { type } = request;
      const value = (name: "prior" | "proposed" | "config"): Value => valueFromWire(request[name], resource(type));
      const answer = await provider.plan({
        type,
        prior: value("prior"),
        proposed: value("proposed"),
        config: value("config"),
        private: request.private,
      });
      const [planned, diagnostics] = savable(answer.planned, resource(type), answer);
      return {
        ...answer,
        planned,
        diagnostics,
        identity: identityOut(type, answer.identity),
        requiresReplace: answer.requiresReplace.map(pathToWire),
      };
    },

    async apply(request) {
      const { type } = request;
      const value = (name: "prior" | "planned" | "config"): Value => valueFromWire(request[name], resource(type));
      const answer = await provider.apply({
        type,
        prior: value("prior"),
        planned: value("planned"),
        config: value("config"),
        private: request.private,
      });
      const [state, diagnostics] = savable(answer.state, resource(type), answer);
      return { ...answer, state, diagnostics, identity: identityOut(type, answer.identity) };
    },

    async read({ type, state, private: bytes }) {
      const answer = await provider.read({ type, state: valueFromWire(state, resource(type)), private: bytes });
      const [present, diagnostics] = savable(answer.state, resource(type), answer);
      return { state: present, diagnostics, private: answer.private, identity: identityOut(type, answer.identity) };
    },

    async import(request) {
      const answer = await provider.import({ type: request.type, id: request.id, identity: identityIn(request) });
      const imported = answer.imported.map((each) => ({
        type: each.type,
        private: each.private,
        identity: identityOut(each.type, each.identity),
        state: dynamicValue(each.state, resource(each.type)),
      }));
      return { ...diagnosed(answer), imported };
    },

    async upgrade(request) {
      const { type } = request;
      const answer = await provider.upgrade({
        type,
        ...stored(request, lookup(schemas.resources, type, "resource type")),
      });
      return { ...diagnosed(answer), value: dynamicValue(answer.value, resource(type)) };
    },

    async upgradeIdentity(request) {
      const answer = await provider.upgradeIdentity({ type: request.type, ...stored(request) });
      return { ...diagnosed(answer), identity: identityOut(request.type, answer.value) };
    },

    async move(request) {
      const { type, sourceType } = request;
      if (!provider.move) throw new Error(`A ${sourceType} cannot be moved to ${type}`);
      const answer = await provider.move({ type, sourceType, ...stored(request) });
      const state = dynamicValue(answer.state, resource(type));
      return { ...diagnosed(answer), state, identity: identityOut(type, answer.identity) };
    },

    validateData: async ({ type, config }) =>
      diagnosed(await provider.validateDataSource({ type, config: valueFromWire(config, dataSource(type)) })),

    async readData({ type, config }) {
      const answer = await provider.readDataSource({ type, config: valueFromWire(config, dataSource(type)) });
      const [value, diagnostics] = savable(answer.value, dataSource(type), answer);
      return { value, diagnostics };
    },

    async callFunction({ name, args }) {
      const { parameters, variadic, returns } = lookup(schemas.functions, name, "function");
      const { value, diagnostics } = await provider.callFunction(
        name,
        args.map((arg, i) => valueFromWire(arg, (parameters[i] ?? variadic!).type)),
      );
      return hasErrors(diagnostics)
        ? { error: { text: diagnostics.map(formatDiagnostic).join("; ") } }
        : { result: dynamicValue(value, returns) };
    },

    stop: () => provider.stop().then(() => ({})),
  };
}

/** The engine would show an error of the call itself as "Plugin error", without saying which resource it was for. */
function failure(rpc: Rpc, error: unknown): object {
  const text = error instanceof Error ? error.message : String(error);
  if (rpc === "stop") return { error: text };
  if (rpc === "callFunction") return { error: { text } };
  return { diagnostics: diagnosticsToWire([{ severity: "error", summary: "The provider failed", detail: text }]) };
}

/** The service of protocol 6, by each call's path. */
export function providerMethods(provider: Provider, schemas: ProviderSchemas): Map<string, Method> {
  return new Map(
    Object.entries(answers(provider, schemas)).map(([rpc, answer]): [string, Method] => {
      const [, name, request, response] = rpcs[rpc as Rpc];
      const method: Method = async (bytes) => {
        const result = await answer(decodeMessage(6, request, bytes) as never).catch((error: unknown) =>
          failure(rpc as Rpc, error),
        );
        return encodeMessage(6, response, result as never);
      };
      return [`/tfplugin6.Provider/${name}`, method];
    }),
  );
}
