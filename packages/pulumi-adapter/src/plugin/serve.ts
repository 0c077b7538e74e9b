import { once } from "node:events";
import { type AddressInfo, connect } from "node:net";
import type { DefinedProvider, Provider } from "@iac-interop/core-resources";
import { claimStdout, holdStdout } from "@iac-interop/core-resources/internal";
import type { Fields } from "@iac-interop/core-values/internal";
import { grpcClient, type GrpcClient, grpcServer } from "@iac-interop/core-resources/internal/grpc";
import engineProto from "@pulumi/pulumi/proto/engine_pb.js";
import { definedLayout } from "../state/defined.ts";
import { packageLayout } from "../state/layout.ts";
import { Configuration } from "./package.ts";
import { programClient } from "./program.ts";
import type { Logger } from "./report.ts";
import { resources } from "./resources.ts";
import { type Served, service } from "./service.ts";

holdStdout();

/** A provider under the name and version that Pulumi knows it by. */
export interface PulumiPackage {
  readonly name: string;
  readonly version: string;
  readonly provider: Provider;
  /** Gives the provider that answers for one resource, where that differs between them. */
  readonly providerFor?: ((urn: string) => Provider) | undefined;
}

/** Gives the package that a program's parameter names. */
export type Parameterize = (parameter: Uint8Array) => Promise<PulumiPackage>;

type AnyDefined = DefinedProvider<Fields, unknown, unknown, unknown>;

function engineLogger(engineAddress: () => string): Logger {
  const shown = new Set<string>();
  let client: GrpcClient | undefined;
  async function log(severity: engineProto.LogSeverity, message: string, urn: string): Promise<void> {
    const request = new engineProto.LogRequest().setSeverity(severity).setMessage(message).setUrn(urn);
    // A line that cannot be shown must not lose the result that it came with.
    try {
      const { hostname, port } = new URL(`http://${engineAddress()}`);
      client ??= grpcClient(connect({ host: hostname, port: Number(port) }));
      await client.call("/pulumirpc.Engine/Log", request.serializeBinary());
    } catch {
      console.error(message);
    }
  }
  return {
    info: (message, urn) => log(engineProto.LogSeverity.INFO, message, urn),
    // Each warning is shown once, though a resource is planned several times.
    async warn(message, urn) {
      if (shown.size < shown.add(urn + message).size) await log(engineProto.LogSeverity.WARNING, message, urn);
    },
  };
}

/**
 * Makes this process a Pulumi resource plugin, for one provider or for whichever a parameter names. Call it from an
 * executable named `pulumi-resource-<name>`. What it prints goes to stderr. The process ends when the engine does.
 */
export function servePulumi(provider: AnyDefined | Promise<AnyDefined>): Promise<void>;
export function servePulumi(provider: Provider, plugin: { name: string; version: string }): Promise<void>;
/** `own` gives the package that the plugin serves when it gets no parameter. */
export function servePulumi(
  parameterize: Parameterize,
  plugin: { version: string; own?: () => Promise<AnyDefined> },
): Promise<void>;
export async function servePulumi(
  given: Provider | Promise<Provider> | Parameterize,
  named?: { name?: string; version: string; own?: () => Promise<AnyDefined> },
): Promise<void> {
  const print = claimStdout();
  const source = await given;
  const plugin = named ?? (source as AnyDefined);
  if (!plugin?.version)
    throw new TypeError("servePulumi takes what defineProvider returns, or a name and a version too");
  let opened: Promise<PulumiPackage> | undefined;
  if (typeof source !== "function")
    opened = Promise.resolve({ name: plugin.name!, version: plugin.version, provider: source });
  let served: Promise<Served> | undefined;
  let engineAddress = "";
  const logger = engineLogger(() => engineAddress);
  const running = async (): Promise<Provider | undefined> => (await opened?.catch(() => undefined))?.provider;

  async function serve(): Promise<Served> {
    opened ??= named?.own?.().then((provider) => ({ version: plugin.version, name: provider.name, provider }));
    if (!opened) throw new Error("This plugin needs a parameter. Use the `Provider` class of its package.");
    const { name, version, provider, providerFor = () => provider } = await opened;
    const layout =
      "lowered" in provider
        ? await definedLayout(name, provider as DefinedProvider)
        : packageLayout(name, await provider.schemas());
    const context = { layout, configuration: new Configuration(provider, layout, logger), program: programClient() };
    return { ...context, provider, version, resources: resources({ ...context, providerFor, logger }) };
  }

  const server = grpcServer(
    service({
      version: plugin.version,
      logger,
      handshake: (request) => void (engineAddress = request.getEngineAddress()),
      parameterize: (parameter) => (opened ??= (source as Parameterize)(parameter)),
      served: () => (served ??= serve()),
      // Calls in flight still answer, so what they made is not lost.
      cancel: async () => (await running())?.stop(),
    }),
  );

  // A Terraform provider ignores SIGINT, and would outlive this process. Stdin ends if the engine is killed.
  let ending: Promise<void> | undefined;
  function end(): void {
    ending ??= running()
      .then((provider) => provider?.close())
      .finally(() => process.exit());
  }
  process.on("SIGINT", end).on("SIGTERM", end).on("SIGHUP", end);
  // On Windows, Pulumi ends a plugin with CTRL_BREAK.
  process.on("SIGBREAK", end);
  process.stdin.resume().on("end", end);

  await once(server.listen(0, "127.0.0.1"), "listening");
  print(String((server.address() as AddressInfo).port));
}
