import type { DefinedProvider, Provider } from "@iac-interop/core-resources";
import type { Method } from "@iac-interop/core-resources/internal/grpc";
import pluginProto from "@pulumi/pulumi/proto/plugin_pb.js";
import proto from "@pulumi/pulumi/proto/provider_pb.js";
import emptyProto from "google-protobuf/google/protobuf/empty_pb.js";
import { CONNECT } from "../state/declaration.ts";
import { mappingText } from "../state/defined.ts";
import type { PackageLayout } from "../state/layout.ts";
import type { ResourceRequest } from "./call.ts";
import { functionByToken, invokeFunction } from "./functions.ts";
import { diffResponse, errorResponse, fromStruct, toStruct } from "./messages.ts";
import { type Configuration, diffConfig, invoke, packageSchema } from "./package.ts";
import type { Program } from "./program.ts";
import type { Logger } from "./report.ts";
import type { Resources } from "./resources.ts";
import { pulumiSchema } from "./schema.ts";

export interface Served {
  readonly provider: Provider;
  /** Set if the provider is from `defineProvider`. */
  readonly defined: DefinedProvider | undefined;
  readonly version: string;
  readonly layout: PackageLayout;
  readonly configuration: Configuration;
  readonly program: Program;
  readonly resources: Resources;
}

export interface Plugin {
  readonly version: string;
  readonly logger: Logger;
  connect(engineAddress: string): void;
  parameterize(parameter: Uint8Array): Promise<{ name: string; version: string }>;
  served(): Promise<Served>;
  cancel(): Promise<void>;
}

interface Encodable {
  serializeBinary(): Uint8Array;
}

function unary<Request>(
  name: string,
  type: { deserializeBinary(bytes: Uint8Array): Request },
  answer: (request: Request) => Encodable | Promise<Encodable>,
): [path: string, Method] {
  async function method(bytes: Buffer): Promise<Uint8Array> {
    try {
      // The decoder takes no subclass, such as Buffer.
      const plain = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
      return (await answer(type.deserializeBinary(plain))).serializeBinary();
    } catch (error) {
      throw errorResponse(error);
    }
  }
  return [`/pulumirpc.ResourceProvider/${name}`, method];
}

function about(
  request: { getUrn(): string; getType(): string; getTimeout?(): number },
  more: Partial<ResourceRequest>,
): ResourceRequest {
  const empty = { id: "", inputs: {}, oldInputs: {}, outputs: {}, ignoreChanges: [], preview: false };
  const timeout = (request.getTimeout?.() ?? 0) * 1000 || undefined;
  return { ...empty, urn: request.getUrn(), token: request.getType(), timeout, ...more };
}

function aboutChange(request: proto.DiffRequest | proto.UpdateRequest, preview = false): ResourceRequest {
  return about(request, {
    id: request.getId(),
    inputs: fromStruct(request.getNews()),
    oldInputs: fromStruct(request.getOldInputs()),
    outputs: fromStruct(request.getOlds()),
    ignoreChanges: request.getIgnorechangesList(),
    preview,
  });
}

/** The calls that are left out are answered with "unimplemented", which the engine accepts. */
export function service(plugin: Plugin): Map<string, Method> {
  const { served, logger } = plugin;
  const resources = async (): Promise<Resources> => (await served()).resources;
  return new Map([
    unary("Handshake", proto.ProviderHandshakeRequest, (request) => {
      plugin.connect(request.getEngineAddress());
      return new proto.ProviderHandshakeResponse().setAcceptSecrets(true);
    }),
    unary("Attach", pluginProto.PluginAttach, (request) => {
      plugin.connect(request.getAddress());
      return new emptyProto.Empty();
    }),
    unary("GetPluginInfo", emptyProto.Empty, () => new pluginProto.PluginInfo().setVersion(plugin.version)),
    unary("Parameterize", proto.ParameterizeRequest, async (request) => {
      const parameter = request.getValue()?.getValue_asU8();
      if (!parameter)
        throw new Error("This plugin is parameterized by its package's own code, not by `pulumi package add`.");
      const { name, version } = await plugin.parameterize(parameter);
      // The engine sometimes asks for the plugin's own version in place of the package's, and checks the answer.
      return new proto.ParameterizeResponse().setName(name).setVersion(request.getValue()!.getVersion() || version);
    }),
    unary("GetSchema", proto.GetSchemaRequest, async () => {
      const { defined, layout, version } = await served();
      const schema = defined ? pulumiSchema(defined) : packageSchema(layout, version);
      return new proto.GetSchemaResponse().setSchema(JSON.stringify(schema));
    }),
    unary("GetMapping", proto.GetMappingRequest, async (request) => {
      const { defined } = await served();
      const response = new proto.GetMappingResponse();
      const isAsked = defined && request.getKey() === "terraform" && ["", defined.name].includes(request.getProvider());
      if (!isAsked) return response;
      return response.setProvider(defined.name).setData(new TextEncoder().encode(mappingText(defined)));
    }),
    unary("Cancel", emptyProto.Empty, async () => {
      await plugin.cancel();
      return new emptyProto.Empty();
    }),

    unary("CheckConfig", proto.CheckRequest, async (request) => {
      const inputs = (await served()).configuration.check(fromStruct(request.getNews()), request.getUrn());
      return new proto.CheckResponse().setInputs(toStruct(inputs));
    }),
    unary("DiffConfig", proto.DiffRequest, async (request) => {
      const { oldInputs, inputs } = aboutChange(request);
      return diffResponse(diffConfig(oldInputs, inputs, (await served()).layout));
    }),
    unary("Configure", proto.ConfigureRequest, async (request) => {
      (await served()).configuration.set(fromStruct(request.getArgs()), request.getUrn() ?? "");
      return new proto.ConfigureResponse().setAcceptsecrets(true).setSupportspreview(true);
    }),
    unary("Invoke", proto.InvokeRequest, async (request) => {
      const { provider, defined, layout, configuration, program } = await served();
      const [token, args] = [request.getTok(), fromStruct(request.getArgs())];
      if (token.endsWith(`:${CONNECT}`)) {
        program.connect(args);
        return new proto.InvokeResponse().setReturn(toStruct({}));
      }
      const called = defined && functionByToken(defined, token);
      if (!called) await configuration.apply();
      const result = await (called
        ? invokeFunction(provider, called, args)
        : invoke(provider, layout, token, args, logger));
      return new proto.InvokeResponse().setReturn(toStruct(result));
    }),

    unary("Check", proto.CheckRequest, async (request) => {
      const given = { inputs: fromStruct(request.getNews()), oldInputs: fromStruct(request.getOlds()) };
      const inputs = await (await resources()).check(about(request, given));
      return new proto.CheckResponse().setInputs(toStruct(inputs));
    }),
    unary("Diff", proto.DiffRequest, async (request) =>
      diffResponse(await (await resources()).diff(aboutChange(request))),
    ),
    unary("Create", proto.CreateRequest, async (request) => {
      const asked = about(request, { inputs: fromStruct(request.getProperties()), preview: request.getPreview() });
      const { id, outputs } = await (await resources()).create(asked);
      return new proto.CreateResponse().setId(id).setProperties(toStruct(outputs));
    }),
    unary("Update", proto.UpdateRequest, async (request) => {
      const { outputs } = await (await resources()).update(aboutChange(request, request.getPreview()));
      return new proto.UpdateResponse().setProperties(toStruct(outputs));
    }),
    unary("Read", proto.ReadRequest, async (request) => {
      const stored = {
        id: request.getId(),
        oldInputs: fromStruct(request.getInputs()),
        outputs: fromStruct(request.getProperties()),
      };
      const found = await (await resources()).read(about(request, stored));
      const response = new proto.ReadResponse();
      if (found?.inputs) response.setInputs(toStruct(found.inputs));
      return found ? response.setId(found.id).setProperties(toStruct(found.outputs)) : response;
    }),
    unary("Delete", proto.DeleteRequest, async (request) => {
      const stored = { outputs: fromStruct(request.getProperties()), oldInputs: fromStruct(request.getOldInputs()) };
      await (await resources()).delete(about(request, stored));
      return new emptyProto.Empty();
    }),
  ]);
}
