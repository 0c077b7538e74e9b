// A plugin's side of the calls in `state/declaration.ts`.
import { connect } from "node:net";
import { type GrpcClient, grpcClient, GrpcError, STATUS } from "@iac-interop/core-resources/internal/grpc";
import { type Contact, PROGRAM_CALL, type ProgramCalls } from "../state/declaration.ts";
import { isWireObject, type Wire, withoutSecrets } from "../wire/wire.ts";

/** Each call gives undefined if no program is running, as in `pulumi destroy`. */
export interface Program extends ProgramCalls {
  /** Takes a `Contact`, and gives its serial number. It ignores anything else. */
  connect(contact: Wire | undefined): number | undefined;
}

export function programClient(): Program {
  let line: { key: string; client: GrpcClient } | undefined;

  const ask =
    (method: keyof ProgramCalls) =>
    async (...args: unknown[]): Promise<never> => {
      const request = Buffer.from(JSON.stringify({ key: line?.key, method, args }));
      const answer = await line?.client.call(PROGRAM_CALL, request).catch((error: unknown) => {
        if (!(error instanceof GrpcError && error.status === STATUS.unavailable)) throw error;
      });
      return (answer ? (JSON.parse(answer.toString()) as { result: unknown }).result : undefined) as never;
    };

  return {
    connect(wire) {
      const given = withoutSecrets(wire);
      if (!isWireObject(given) || typeof given.key !== "string") return undefined;
      const { port, key, serial } = given as unknown as Contact;
      if (line?.key !== key) line = { key, client: grpcClient(connect({ host: "127.0.0.1", port, noDelay: true })) };
      return serial;
    },
    declaration: ask("declaration"),
    forecast: ask("forecast"),
    hasBlock: ask("hasBlock"),
    report: ask("report"),
    provisioners: ask("provisioners"),
  };
}
