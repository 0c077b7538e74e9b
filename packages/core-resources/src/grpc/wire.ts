import type { Http2Stream } from "node:http2";

export const STATUS = { ok: 0, unknown: 2, unimplemented: 12, unavailable: 14 } as const;

export class GrpcError extends Error {
  override readonly name = "GrpcError";
  readonly status: number;
  /** An encoded `google.rpc.Status`, to send along. */
  readonly details: Uint8Array | undefined;

  constructor(status: number, message: string, details?: Uint8Array) {
    super(message);
    this.status = status;
    this.details = details;
  }
}

export const WINDOW = 16 * 1024 * 1024;

export const SESSION_OPTIONS = {
  // Node's default of 10 MB for a session would refuse calls beside a large one.
  maxSessionMemory: 4096,
  // An error's details are a header, and can hold a whole resource.
  maxSendHeaderBlockLength: 2 ** 31 - 1,
  settings: { initialWindowSize: WINDOW },
};

/** A flag for compression, which no engine uses, and the message's length. */
const PREFIX = 5;
/** The larger of the two engines' own limits. */
const MAX_MESSAGE = 400 * 1024 * 1024;

export function frame(message: Uint8Array): Buffer {
  const framed = Buffer.allocUnsafe(PREFIX + message.length).fill(0, 0, PREFIX);
  framed.writeUInt32BE(message.length, 1);
  framed.set(message, PREFIX);
  return framed;
}

/** Gathers what comes on a stream. The result gives the message, or undefined unless there was one, whole. */
export function collect(stream: Http2Stream): () => Buffer | undefined {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    if ((size += chunk.length) <= MAX_MESSAGE) chunks.push(chunk);
    else stream.destroy(new Error("the message is over the limit of 400 MiB"));
  });
  return () => {
    const body = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
    // A message that was cut short can still decode, as another message.
    const isWhole = body.length >= PREFIX && body[0] === 0 && body.readUInt32BE(1) === size - PREFIX;
    return isWhole ? body.subarray(PREFIX) : undefined;
  };
}
