import type * as grpc from "@grpc/grpc-js";
import type { Provider } from "@iac-interop/core-resources";
import pluginProto from "@pulumi/pulumi/proto/plugin_pb.js";
import type providerRpc from "@pulumi/pulumi/proto/provider_grpc_pb.js";
import proto from "@pulumi/pulumi/proto/provider_pb.js";
import emptyProto from "google-protobuf/google/protobuf/empty_pb.js";
import type { PackageLayout } from "../state/layout.ts";
import { diffResponse, errorResponse, fromStruct, toStruct } from "./messages.ts";
import { checkConfig, configure, diffConfig, invoke, packageSchema } from "./package.ts";
import type { Warn } from "./report.ts";
import type { ResourceRequest, Resources } from "./resources.ts";

export interface Served {
  readonly provider: Provider;
  readonly version: string;
  readonly layout: PackageLayout;
  readonly resources: Resources;
}

export interface Plugin {
  readonly version: string;
  readonly warn: Warn;
  handshake(request: proto.ProviderHandshakeRequest): void;
  parameterize(parameter: Uint8Array): Promise<{ name: string; version: string }>;
  served(): Promise<Served>;
  cancel(): Promise<void>;
}

function unary<Request, Response>(
  answer: (request: Request) => Response | Promise<Response>,
): grpc.handleUnaryCall<Request, Response> {
  return (call, done) =>
    void Promise.resolve(call.request)
      .then(answer)
      .then(
        (response) => done(null, response),
        (error: unknown) => done(errorResponse(error)),
      );
}

function about(request: { getUrn(): string; getType(): string }, more: Partial<ResourceRequest>): ResourceRequest {
  const empty = { id: "", inputs: {}, oldInputs: {}, outputs: {}, ignoreChanges: [], preview: false };
  return { ...empty, urn: request.getUrn(), token: request.getType(), ...more };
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
export function service(plugin: Plugin): Partial<providerRpc.IResourceProviderServer> {
  const { served, warn } = plugin;
  const resources = async (): Promise<Resources> => (await served()).resources;
  return {
    handshake: unary((request) => {
      plugin.handshake(request);
      return new proto.ProviderHandshakeResponse().setAcceptSecrets(true);
    }),
    getPluginInfo: unary(() => new pluginProto.PluginInfo().setVersion(plugin.version)),
    parameterize: unary(async (request) => {
      const parameter = request.getValue()?.getValue_asU8();
      if (!parameter)
        throw new Error("This plugin is parameterized by its package's own code, not by `pulumi package add`.");
      const { name, version } = await plugin.parameterize(parameter);
      // The engine sometimes asks for the plugin's own version in place of the package's, and checks the answer.
      return new proto.ParameterizeResponse().setName(name).setVersion(request.getValue()!.getVersion() || version);
    }),
    getSchema: unary(async () => {
      const { layout, version } = await served();
      return new proto.GetSchemaResponse().setSchema(JSON.stringify(packageSchema(layout, version)));
    }),
    cancel: unary(async () => {
      await plugin.cancel();
      return new emptyProto.Empty();
    }),

    checkConfig: unary(async (request) => {
      const inputs = checkConfig(fromStruct(request.getNews()), (await served()).layout);
      return new proto.CheckResponse().setInputs(toStruct(inputs));
    }),
    diffConfig: unary(async (request) => {
      const { oldInputs, inputs } = aboutChange(request);
      return diffResponse(diffConfig(oldInputs, inputs, (await served()).layout));
    }),
    configure: unary(async (request) => {
      const { provider, layout } = await served();
      await configure(provider, layout, fromStruct(request.getArgs()), warn, request.getUrn() ?? "");
      return new proto.ConfigureResponse().setAcceptsecrets(true).setSupportspreview(true);
    }),
    invoke: unary(async (request) => {
      const { provider, layout } = await served();
      const result = await invoke(provider, layout, request.getTok(), fromStruct(request.getArgs()), warn);
      return new proto.InvokeResponse().setReturn(toStruct(result));
    }),

    check: unary(async (request) => {
      const inputs = (await resources()).check(about(request, { inputs: fromStruct(request.getNews()) }));
      return new proto.CheckResponse().setInputs(toStruct(inputs));
    }),
    diff: unary(async (request) => diffResponse(await (await resources()).diff(aboutChange(request)))),
    create: unary(async (request) => {
      const asked = about(request, { inputs: fromStruct(request.getProperties()), preview: request.getPreview() });
      const { id, outputs } = await (await resources()).create(asked);
      return new proto.CreateResponse().setId(id).setProperties(toStruct(outputs));
    }),
    update: unary(async (request) => {
      const { outputs } = await (await resources()).update(aboutChange(request, request.getPreview()));
      return new proto.UpdateResponse().setProperties(toStruct(outputs));
    }),
    read: unary(async (request) => {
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
    delete: unary(async (request) => {
      await (await resources()).delete(about(request, { outputs: fromStruct(request.getProperties()) }));
      return new emptyProto.Empty();
    }),
  };
}
