import { type ClientHttp2Stream, connect, type IncomingHttpHeaders } from "node:http2";
import type { Socket } from "node:net";
import { unescape } from "node:querystring";
import { collect, frame, GrpcError, SESSION_OPTIONS, STATUS, WINDOW } from "./wire.ts";

export interface GrpcClient {
  /** It rejects with a `GrpcError`. A call is never sent twice: a second apply could create a second resource. */
  call(path: string, request: Uint8Array): Promise<Buffer>;
  /** Starts a call that streams its answers, and drops them. It gives the function that ends it. */
  drain(path: string): () => void;
  close(): void;
}

/** A client on a socket whose other end the caller trusts. */
export function grpcClient(socket: Socket): GrpcClient {
  const scheme = "encrypted" in socket ? "https" : "http";
  const session = connect(`${scheme}://localhost`, { ...SESSION_OPTIONS, createConnection: () => socket });
  // Each call in flight gets the error too.
  session.on("error", () => {}).once("connect", () => session.destroyed || session.setLocalWindowSize(WINDOW));

  const open = (path: string, request: Uint8Array): ClientHttp2Stream =>
    session
      .request({ ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers" })
      .end(frame(request));

  function call(path: string, request: Uint8Array): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const lost = (): void => reject(new GrpcError(STATUS.unavailable, "the connection was lost"));
      if (session.closed || session.destroyed) return lost();
      const stream = open(path, request);
      const message = collect(stream);
      // An error's status is in the headers, or in the trailers that follow them.
      let last: IncomingHttpHeaders = {};
      const keep = (headers: IncomingHttpHeaders): void => void (last = headers);
      stream.on("response", keep).on("trailers", keep);
      stream.on("error", (error) => reject(new GrpcError(STATUS.unavailable, error.message)));
      stream.on("close", () => {
        const status = Number(last["grpc-status"] ?? NaN);
        const answer = status === STATUS.ok ? message() : undefined;
        if (answer) resolve(answer);
        else if (status > STATUS.ok) reject(new GrpcError(status, unescape(String(last["grpc-message"] ?? ""))));
        else lost();
      });
    });
  }

  return {
    call,
    drain(path) {
      const stream = open(path, new Uint8Array());
      stream.on("error", () => {}).resume();
      return () => void stream.destroy();
    },
    close: () => session.destroy(),
  };
}
