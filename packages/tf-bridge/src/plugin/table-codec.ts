// Protobuf messages, read and written straight from a table. The library's reflection would load and then compile a
// codec for each message, which is a fifth of the time that a served provider takes to start.
import protobuf from "protobufjs/minimal.js";

/** By message and field: `[number, type]`, where `[]` after a message's name marks a repeated field. */
export type MessageTable = Readonly<Record<string, Readonly<Record<string, readonly [number, string]>>>>;

const ZEROS = { string: "", bytes: Buffer.alloc(0), bool: false, int32: 0, int64: 0 };
type Scalar = keyof typeof ZEROS;
const WIRE = { varint: 0, delimited: 2 };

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

  function write(writer: protobuf.Writer, name: string, message: object): protobuf.Writer {
    for (const [tag, { name: key, type, scalar, repeated }] of layout(name).fields) {
      const given = Object.hasOwn(message, key) ? (message as Record<string, unknown>)[key] : undefined;
      if (given === undefined || given === null) continue;
      if (scalar) writer.uint32(tag)[scalar](given as never);
      else
        for (const item of (repeated ? given : [given]) as object[])
          write(writer.uint32(tag).fork(), type, item).ldelim();
    }
    return writer;
  }

  function read(reader: protobuf.Reader, name: string, end: number): object {
    const { fields, zeros } = layout(name);
    const message = Object.create(zeros) as Record<string, unknown>;
    while (reader.pos < end) {
      const tag = reader.uint32();
      const field = fields.get(tag);
      if (!field) reader.skipType(tag & 7);
      else if (field.scalar) message[field.name] = reader[field.scalar]();
      else {
        const item = read(reader, field.type, reader.uint32() + reader.pos);
        if (field.repeated && Object.hasOwn(message, field.name)) (message[field.name] as object[]).push(item);
        else message[field.name] = field.repeated ? [item] : item;
      }
    }
    if (reader.pos !== end) throw new RangeError(`A field runs past the end of a ${name} message`);
    return message;
  }

  return {
    encode: (name, message) => write(protobuf.Writer.create(), name, message).finish() as Buffer,
    decode: (name, bytes) => read(protobuf.Reader.create(bytes), name, bytes.length),
  };
}
