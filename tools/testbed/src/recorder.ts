import { once } from "node:events";
import { createServer, request, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

/** A proxy in front of LocalStack that writes down each AWS call. */
export interface Recorder {
  readonly endpoint: string;
  /** Each call's action, or for a REST service its method and path. */
  readonly calls: string[];
  stop(): Promise<void>;
}

function nameOf({ headers, method }: IncomingMessage, path: string, body: Buffer): string {
  const action =
    String(headers["x-amz-target"] ?? "")
      .split(".")
      .at(-1) || new URLSearchParams(body.toString()).get("Action");
  return action ?? /\/operation\/(\w+)$/.exec(path)?.[1] ?? `${method} ${path}`;
}

export const isRead = (call: string): boolean => /^(Get|List|Describe|GET |HEAD )/.test(call);

export async function startRecorder(target: string): Promise<Recorder> {
  const calls: string[] = [];
  const server = createServer(async (incoming, outgoing) => {
    // A client that uses this as its HTTP proxy sends a whole URL. Whatever host that names, the call goes to the target.
    const path = incoming.url!.replace(/^http:\/\/[^/]*/, "");
    const body = await buffer(incoming);
    calls.push(nameOf(incoming, path, body));
    request(target, { path, method: incoming.method, headers: incoming.headers, agent: false }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers));
    })
      .on("error", (error) => outgoing.destroy(error))
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
