import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { MAX_SIZE } from "../limits.ts";
import { makeCredentials } from "./certificate.ts";
import type { Protocol } from "./handshake.ts";
import { decodeMessage, encodeMessage, rpcs, type Message, type Outgoing, type Rpc } from "./messages.ts";
import { startProcess, type ProcessOptions } from "./process.ts";
import { patienceOf, TIMEOUT_VARIABLE, watchdog } from "./watchdog.ts";

export interface Connection {
  readonly protocol: Protocol;
  call<R extends Rpc>(rpc: R, request: Outgoing<(typeof rpcs)[R][2]>): Promise<Message<(typeof rpcs)[R][3]>>;
  /** The undecoded answer to a call with no arguments. It is empty if the provider is older than the call. */
  fetch(rpc: "schema" | "identitySchemas"): Promise<Buffer>;
  close(): Promise<void>;
}

const EXIT_GRACE_MS = 2000;
const NOTHING = Buffer.alloc(0);
const same = (bytes: Buffer): Buffer => bytes;

/** Starts a provider and connects to it with mutual TLS. */
export async function connect(binary: string, options: ProcessOptions): Promise<Connection> {
  const patience = patienceOf(options.env);
  const own = makeCredentials();
  // gRPC takes 100 ms to load, which users of the codecs need not pay. Here it loads while the provider starts.
  const [plugin, grpc] = await Promise.all([startProcess(binary, own.certificate, options), import("@grpc/grpc-js")]);
  const { protocol, target, certificate } = plugin.handshake;
  const credentials = grpc.credentials.createSsl(
    Buffer.from(certificate),
    Buffer.from(own.key),
    Buffer.from(own.certificate),
  );
  const client = new grpc.Client(target, credentials, {
    "grpc.max_receive_message_length": MAX_SIZE,
    "grpc.max_send_message_length": MAX_SIZE,
    "grpc.ssl_target_name_override": "localhost",
    "grpc.enable_http_proxy": 0,
    "grpc.enable_channelz": 0,
    // A retried apply could create a resource twice.
    "grpc.enable_retries": 0,
  });

  // What a Go provider prints after its handshake comes through this stream, and it blocks if nobody listens.
  const printed = client.makeServerStreamRequest("/plugin.GRPCStdio/StreamStdio", same, same, NOTHING);
  printed.on("error", () => {}).resume();

  const unary = (path: string, request: Buffer): Promise<Buffer> =>
    new Promise((resolve, reject) =>
      client.makeUnaryRequest(path, same, same, request, (error, answer) => (error ? reject(error) : resolve(answer!))),
    );
  const endedSoon = (): Promise<string | undefined> =>
    Promise.race([plugin.ended, delay(EXIT_GRACE_MS, undefined, { ref: false })]);

  let hang: string | undefined;
  const watched = watchdog(
    patience,
    // A provider that lacks this call says so, which is as good a sign of life.
    () => unary("/grpc.health.v1.Health/Check", NOTHING),
    () => {
      hang = `it hung for ${patience} seconds, and was ended. If it needs longer, set ${TIMEOUT_VARIABLE}.`;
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
      const { code, details, message } = cause as Error & { code?: number; details?: string };
      if (code === grpc.status.UNIMPLEMENTED && rpc === "identitySchemas") return NOTHING;
      const ended = code === grpc.status.UNKNOWN ? undefined : await endedSoon();
      throw new Error(
        `The provider ${basename(binary)} did not answer ${method}: ${hang ?? ended ?? details ?? message}`,
        {
          cause,
        },
      );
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
      printed.cancel();
      // Success looks like a dropped connection.
      unary("/plugin.GRPCController/Shutdown", NOTHING).catch(() => {});
      if ((await endedSoon()) === undefined) plugin.kill();
      await plugin.ended;
      client.close();
    },
  };
}
