import { createSecureServer, createServer, type ServerHttp2Stream } from "node:http2";
import type { Server } from "node:net";
import type { TLSSocket } from "node:tls";
import { collect, frame, GrpcError, SESSION_OPTIONS, STATUS, WINDOW } from "./wire.ts";

export type Method = (request: Buffer) => Promise<Uint8Array>;

const HEADERS = { ":status": 200, "content-type": "application/grpc" };

function refuse(stream: ServerHttp2Stream, { status, message, details }: GrpcError): void {
  if (stream.destroyed || stream.closed) return;
  const headers = {
    ...HEADERS,
    "grpc-status": status,
    "grpc-message": encodeURIComponent(message.toWellFormed()),
    ...(details && { "grpc-status-details-bin": Buffer.from(details).toString("base64") }),
  };
  stream.respond(headers, { endStream: true });
}

function reply(stream: ServerHttp2Stream, message: Uint8Array): void {
  if (stream.destroyed || stream.closed) return;
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": STATUS.ok }));
  stream.end(frame(message));
}

function answer(stream: ServerHttp2Stream, path: string, method: Method | undefined): void {
  // An engine that goes away resets its streams.
  stream.on("error", () => {});
  const fail = (status: number, message: string): void => refuse(stream, new GrpcError(status, message));
  if (!method) return fail(STATUS.unimplemented, `This provider does not have ${path}`);
  const message = collect(stream);
  stream.on("end", () => {
    const request = message();
    if (!request) return fail(STATUS.unknown, "The request is not one whole, uncompressed message");
    method(request).then(
      (response) => reply(stream, response),
      (error: unknown) => (error instanceof GrpcError ? refuse(stream, error) : fail(STATUS.unknown, String(error))),
    );
  });
}

/** With `tls`, it talks only to the holder of the client's certificate, which is given in DER. Its own are PEM. */
export function grpcServer(
  methods: ReadonlyMap<string, Method>,
  tls?: { key: string; certificate: string; client: Uint8Array },
): Server {
  // Trusting any authority makes Node read all its root certificates, which takes longer than the rest of a start.
  // So none is trusted, and the certificate that the client proves to hold is compared with the one expected.
  const server = tls
    ? createSecureServer({
        ...SESSION_OPTIONS,
        key: tls.key,
        cert: tls.certificate,
        ca: [],
        requestCert: true,
        rejectUnauthorized: false,
      })
    : createServer(SESSION_OPTIONS);
  server.on("session", (session) => {
    if (tls && !(session.socket as TLSSocket).getPeerX509Certificate()?.raw.equals(tls.client))
      return session.destroy();
    session.setLocalWindowSize(WINDOW);
    session.on("stream", (stream, { ":path": path = "" }) => answer(stream, path, methods.get(path)));
  });
  return server;
}
