import { once } from "node:events";
import { type AddressInfo, connect } from "node:net";
import type { DefinedProvider, Provider } from "@iac-interop/core-resources";
import { claimStdout, holdStdout, logToStderr, withEphemerals } from "@iac-interop/core-resources/internal";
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

function engineLogger(engineAddress: string): Logger & { debug(message: string): Promise<void> } {
  const shown = new Set<string>();
  let client: GrpcClient | undefined;
  async function log(severity: engineProto.LogSeverity, message: string, urn: string): Promise<void> {
    const request = new engineProto.LogRequest().setSeverity(severity).setMessage(message).setUrn(urn);
    // A line that cannot be shown must not lose the result that it came with.
    try {
      const { hostname, port } = new URL(`http://${engineAddress}`);
      client ??= grpcClient(connect({ host: hostname, port: Number(port) }));
      await client.call("/pulumirpc.Engine/Log", request.serializeBinary());
    } catch {
      console.error(message);
    }
  }
  return {
    debug: (message) => log(engineProto.LogSeverity.DEBUG, message, ""),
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
  let current = engineLogger(engineAddress);
  const logger: Logger = { info: (...line) => current.info(...line), warn: (...line) => current.warn(...line) };
  const running = async (): Promise<Provider | undefined> =>
    (await (served ?? opened)?.catch(() => undefined))?.provider;
  const isDebugged = process.argv[2] === "--debug";

  /** Pulumi shows all that a plugin prints, so the two lowest levels go to its own debug log. */
  const instanceOf = (defined: DefinedProvider): Promise<Provider> =>
    withEphemerals(
      defined.open((line, level) =>
        level === "debug" || level === "trace" ? void current.debug(line) : logToStderr(line, level),
      ),
    );

  /** Under a debugger one process serves many commands, and each must start afresh. */
  function attach(address: string): void {
    if (address === engineAddress) return;
    if (engineAddress) void running().then((provider) => provider?.close());
    [engineAddress, current, served] = [address, engineLogger(address), undefined];
  }

  async function serve(): Promise<Served> {
    opened ??= named?.own?.().then((provider) => ({ version: plugin.version, name: provider.name, provider }));
    if (!opened) throw new Error("This plugin needs a parameter. Use the `Provider` class of its package.");
    const { name, version, provider: given, providerFor = () => provider } = await opened;
    const defined = "lowered" in given ? (given as DefinedProvider) : undefined;
    const provider: Provider = defined ? await instanceOf(defined) : given;
    const schemas = await provider.schemas();
    const layout = defined ? definedLayout(name, defined, schemas) : packageLayout(name, schemas);
    const context = { layout, configuration: new Configuration(provider, layout, logger), program: programClient() };
    return { ...context, provider, defined, version, resources: resources({ ...context, providerFor, logger }) };
  }

  const server = grpcServer(
    service({
      version: plugin.version,
      logger,
      connect: attach,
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
  if (!isDebugged) process.stdin.resume().on("end", end);

  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  print(isDebugged ? `export PULUMI_DEBUG_PROVIDERS=${plugin.name}:${port}` : String(port));
}
