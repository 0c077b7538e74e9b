// Protobuf messages, read and written straight from a table. A library with reflection would load and then compile a
// codec for each message, which is a fifth of the time that a served provider takes to start.
import { PbfReader, PbfWriter } from "pbf";

/** By message and field: `[number, type]`, where `[]` after a message's name marks a repeated field. */
export type MessageTable = Readonly<Record<string, Readonly<Record<string, readonly [number, string]>>>>;

const ZEROS = { string: "", bytes: Buffer.alloc(0), bool: false, int32: 0, int64: 0 };
type Scalar = keyof typeof ZEROS;
const WIRE = { varint: 0, delimited: 2 };

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

const READERS: Record<Scalar, (reader: PbfReader) => unknown> = {
  // The library's own decoding would drop a byte-order mark.
  string: (reader) => asBuffer(reader.readBytes()).toString(),
  bytes: (reader) => reader.readBytes(),
  bool: (reader) => reader.readBoolean(),
  int32: (reader) => reader.readVarint(true),
  int64: (reader) => reader.readVarint(true),
};
const WRITERS = {
  string: "writeString",
  bytes: "writeBytes",
  bool: "writeBoolean",
  int32: "writeVarint",
  int64: "writeVarint",
} as const;

interface Field {
  readonly name: string;
  readonly type: string;
  readonly scalar: Scalar | undefined;
  readonly repeated: boolean;
}

interface Layout {
  /** By tag, which is a field's number and wire type. */
  readonly fields: ReadonlyMap<number, Field>;
  /** A decoded message's prototype, so that only the fields that were sent are its own. */
  readonly zeros: object;
}

function layoutOf(message: MessageTable[string]): Layout {
  const fields = new Map<number, Field>();
  const zeros: Record<string, unknown> = {};
  for (const [name, [id, declared]] of Object.entries(message)) {
    const type = declared.replace("[]", "");
    const scalar = type in ZEROS ? (type as Scalar) : undefined;
    const wire = scalar && scalar !== "string" && scalar !== "bytes" ? WIRE.varint : WIRE.delimited;
    fields.set((id << 3) | wire, { name, type, scalar, repeated: type !== declared });
    zeros[name] = scalar ? ZEROS[scalar] : type === declared ? null : Object.freeze([]);
  }
  return { fields, zeros };
}

export interface TableCodec {
  encode(name: string, message: object): Buffer;
  decode(name: string, bytes: Uint8Array): object;
}

export function tableCodec(table: MessageTable): TableCodec {
  const layouts: Record<string, Layout> = {};
  const layout = (name: string): Layout => (layouts[name] ??= layoutOf(table[name]!));

  function write(writer: PbfWriter, name: string, message: object): PbfWriter {
    for (const [tag, { name: key, type, scalar, repeated }] of layout(name).fields) {
      const given = Object.hasOwn(message, key) ? (message as Record<string, unknown>)[key] : undefined;
      if (given === undefined || given === null) continue;
      for (const item of (repeated ? given : [given]) as object[]) {
        writer.writeVarint(tag);
        if (scalar) writer[WRITERS[scalar]](item as never);
        else writer.writeRawMessage(() => write(writer, type, item), undefined);
      }
    }
    return writer;
  }

  function read(reader: PbfReader, name: string, end: number): object {
    const { fields, zeros } = layout(name);
    const message = Object.create(zeros) as Record<string, unknown>;
    while (reader.pos < end) {
      const tag = reader.readVarint();
      const field = fields.get(tag);
      if (!field) reader.skip(tag);
      else if (field.scalar) message[field.name] = READERS[field.scalar](reader);
      else {
        const item = read(reader, field.type, reader.readVarint() + reader.pos);
        if (field.repeated && Object.hasOwn(message, field.name)) (message[field.name] as object[]).push(item);
        else message[field.name] = field.repeated ? [item] : item;
      }
    }
    if (reader.pos !== end) throw new RangeError(`A field runs past the end of a ${name} message`);
    return message;
  }

  return {
    encode: (name, message) => asBuffer(write(new PbfWriter(), name, message).finish()),
    decode: (name, bytes) => read(new PbfReader(bytes), name, bytes.length),
  };
}
