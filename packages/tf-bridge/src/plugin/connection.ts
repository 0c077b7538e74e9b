import { once } from "node:events";
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { connect as connectTls, type TLSSocket } from "node:tls";
import { providerTimeout } from "@iac-interop/core-resources/internal";
import { grpcClient, type GrpcError, STATUS } from "@iac-interop/core-resources/internal/grpc";
import { certificateBytes, type Credentials, makeCredentials } from "./certificate.ts";
import type { Handshake, Protocol } from "./handshake.ts";
import { decodeMessage, encodeMessage, rpcs, type Message, type Outgoing, type Rpc } from "./messages.ts";
import { startProcess, type ProcessOptions } from "./process.ts";
import { watchdog } from "./watchdog.ts";

export interface Connection {
  readonly protocol: Protocol;
  call<R extends Rpc>(rpc: R, request: Outgoing<(typeof rpcs)[R][2]>): Promise<Message<(typeof rpcs)[R][3]>>;
  /** The undecoded answer to a call with no arguments. It is empty if the provider is older than the call. */
  fetch(rpc: "schema" | "identitySchemas"): Promise<Buffer>;
  close(): Promise<void>;
}

const EXIT_GRACE_MS = 2000;
const NOTHING = Buffer.alloc(0);

/** Nothing is sent until the other end has proved that it holds the certificate of the handshake. */
async function dial({ target, certificate }: Handshake, own: Credentials, seconds: number): Promise<TLSSocket> {
  const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(target) ?? [];
  const place = target.startsWith("unix:") ? { path: target.slice("unix:".length) } : { host, port: Number(port) };
  // No authority is trusted, which also saves reading Node's own.
  const trust = { key: own.key, cert: own.certificate, ca: [], rejectUnauthorized: false };
  const socket = connectTls({ ...place, ...trust, servername: "localhost", ALPNProtocols: ["h2"] });
  try {
    await once(socket, "secureConnect", { signal: AbortSignal.timeout(Math.ceil(seconds * 1000)) });
    if (socket.getPeerX509Certificate()?.raw.equals(certificateBytes(certificate))) return socket;
    throw new Error("it does not hold the certificate of its handshake");
  } catch (error) {
    socket.destroy();
    throw (error as Error).name === "AbortError" ? new Error(`it hung for ${seconds} seconds`) : error;
  }
}

/** Starts a provider and connects to it with mutual TLS. */
export async function connect(binary: string, options: ProcessOptions): Promise<Connection> {
  const { seconds, advice } = providerTimeout(options.env);
  const own = makeCredentials();
  const plugin = await startProcess(binary, own.certificate, options);
  const { protocol } = plugin.handshake;
  const socket = await dial(plugin.handshake, own, seconds).catch(async (cause: Error) => {
    plugin.kill();
    const problem = `The provider ${basename(binary)} could not be reached (${cause.message}), and ${await plugin.ended}`;
    throw new Error(problem, { cause });
  });
  const { call: unary, ...client } = grpcClient(socket);
  // What a Go provider prints after its handshake comes through this stream, and it blocks if nobody listens.
  const stopListening = client.drain("/plugin.GRPCStdio/StreamStdio");
  const endedSoon = (): Promise<string | undefined> =>
    Promise.race([plugin.ended, delay(EXIT_GRACE_MS, undefined, { ref: false })]);

  let hang: string | undefined;
  const watched = watchdog(
    seconds,
    // A provider that lacks this call says so, which is as good a sign of life.
    () => unary("/grpc.health.v1.Health/Check", NOTHING),
    () => {
      hang = `it hung for ${seconds} seconds, and was ended. ${advice}`;
      plugin.kill();
    },
  );

  async function send(rpc: Rpc, request: Buffer): Promise<Buffer> {
    const method = rpcs[rpc][protocol - 5];
    try {
      // Its schemas depend on nothing outside it, so a provider that is alive and does not give them is stuck.
      const mayBeSlow = rpc !== "schema" && rpc !== "identitySchemas";
      return await watched(unary(`/tfplugin${protocol}.Provider/${method}`, request), mayBeSlow);
    } catch (cause) {
      const { status, message } = cause as GrpcError;
      if (status === STATUS.unimplemented && rpc === "identitySchemas") return NOTHING;
      const ended = status === STATUS.unknown ? undefined : await endedSoon();
      throw new Error(`The provider ${basename(binary)} did not answer ${method}: ${hang ?? ended ?? message}`, {
        cause,
      });
    }
  }

  return {
    protocol,
    async call(rpc, request) {
      const [, , requestName, responseName] = rpcs[rpc];
      const answer = await send(rpc, encodeMessage(protocol, requestName, request as never));
      return decodeMessage(protocol, responseName, answer) as never;
    },
    fetch: (rpc) => send(rpc, NOTHING),
    async close() {
      stopListening();
      // Success looks like a dropped connection.
      unary("/plugin.GRPCController/Shutdown", NOTHING).catch(() => {});
      if ((await endedSoon()) === undefined) plugin.kill();
      await plugin.ended;
      client.close();
    },
  };
}
