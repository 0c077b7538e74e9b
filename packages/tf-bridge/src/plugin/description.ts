import { ProviderError } from "@iac-interop/core-resources";
import { hasErrors, type ProviderSchemas } from "@iac-interop/core-resources/internal";
import type { Connection } from "./connection.ts";
import { diagnosticsFromWire, schemasFromWire } from "./from-wire.ts";
import type { Protocol } from "./handshake.ts";
import { decodeMessage } from "./messages.ts";

/** What a provider says of itself. */
export interface Description {
  readonly schemas: ProviderSchemas;
  /** It wants to be asked for a plan before a delete. */
  readonly plansDestroy: boolean;
  /** It works without being asked for its schema first. */
  readonly schemaOptional: boolean;
}

/** Names the format of `fetchDescription`: the protocol in one byte, the first answer's length in four, both answers. */
export const DESCRIPTION_FORMAT = "schemas-v2";

export async function fetchDescription(connection: Connection): Promise<Buffer> {
  const schema = await connection.fetch("schema");
  const header = Buffer.alloc(5, connection.protocol);
  header.writeUInt32BE(schema.length, 1);
  return Buffer.concat([header, schema, await connection.fetch("identitySchemas")]);
}

export function readDescription(bytes: Buffer): Description {
  const protocol = bytes[0] as Protocol;
  const end = 5 + bytes.readUInt32BE(1);
  const schema = decodeMessage(protocol, "SchemaResponse", bytes.subarray(5, end));
  const identities = decodeMessage(protocol, "IdentitySchemasResponse", bytes.subarray(end));
  const diagnostics = diagnosticsFromWire([...schema.diagnostics, ...identities.diagnostics]);
  if (hasErrors(diagnostics)) throw new ProviderError(diagnostics);
  return {
    schemas: schemasFromWire(protocol, schema, identities),
    plansDestroy: schema.capabilities?.planDestroy ?? false,
    schemaOptional: schema.capabilities?.schemaOptional ?? false,
  };
}
