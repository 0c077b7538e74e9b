// Unary gRPC calls over Node's own HTTP/2. The gRPC library would double the time of each of a run's four starts.
import { createSecureServer, createServer, type ServerHttp2Stream } from "node:http2";
import type { Server } from "node:net";
import type { TLSSocket } from "node:tls";
import { certificateBytes, type Credentials } from "../plugin/certificate.ts";

export type Method = (request: Buffer) => Promise<Uint8Array>;

const STATUS = { ok: 0, unknown: 2, unimplemented: 12 };
const HEADERS = { ":status": 200, "content-type": "application/grpc" };
/** A flag for compression, which no engine uses, and the message's length. */
const PREFIX = 5;
const WINDOW = 16 * 1024 * 1024;

function refuse(stream: ServerHttp2Stream, status: number, message: string): void {
  if (stream.destroyed) return;
  const headers = { ...HEADERS, "grpc-status": status, "grpc-message": encodeURIComponent(message.toWellFormed()) };
  stream.respond(headers, { endStream: true });
}

function reply(stream: ServerHttp2Stream, message: Uint8Array): void {
  if (stream.destroyed) return;
  const prefix = Buffer.alloc(PREFIX);
  prefix.writeUInt32BE(message.length, 1);
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": STATUS.ok }));
  stream.end(Buffer.concat([prefix, message]));
}

function answer(stream: ServerHttp2Stream, path: string, method: Method | undefined): void {
  // An engine that goes away resets its streams.
  stream.on("error", () => {});
  if (!method) return refuse(stream, STATUS.unimplemented, `This provider does not have ${path}`);
  const chunks: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => chunks.push(chunk));
  stream.on("end", () => {
    const body = Buffer.concat(chunks);
    // A request that was cut short can still decode, as another request.
    if (body.length < PREFIX || body[0] !== 0 || body.readUInt32BE(1) !== body.length - PREFIX) {
      return refuse(stream, STATUS.unknown, "The request is not one whole, uncompressed message");
    }
    method(body.subarray(PREFIX)).then(
      (message) => reply(stream, message),
      (error: unknown) => refuse(stream, STATUS.unknown, String(error)),
    );
  });
}

/** With `tls`, it talks only to the holder of the client's certificate. */
export function grpcServer(methods: ReadonlyMap<string, Method>, tls?: Credentials & { client: string }): Server {
  // Node's default of 10 MB for a session would refuse calls beside a large one.
  const options = { maxSessionMemory: 4096, settings: { initialWindowSize: WINDOW } };
  // Trusting any authority makes Node read all its root certificates, which takes longer than the rest of a start.
  // So none is trusted, and the certificate that the client proves to hold is compared with the one expected.
  const server = tls
    ? createSecureServer({
        ...options,
        key: tls.key,
        cert: tls.certificate,
        ca: [],
        requestCert: true,
        rejectUnauthorized: false,
      })
    : createServer(options);
  const expected = tls && certificateBytes(tls.client);
  server.on("session", (session) => {
    if (expected && !(session.socket as TLSSocket).getPeerX509Certificate()?.raw.equals(expected))
      return session.destroy();
    session.setLocalWindowSize(WINDOW);
    session.on("stream", (stream, { ":path": path = "" }) => answer(stream, path, methods.get(path)));
  });
  return server;
}
