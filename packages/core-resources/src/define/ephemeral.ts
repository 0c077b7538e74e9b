// An ephemeral resource's handlers as the calls of a Provider.
import type { Value } from "@iac-interop/core-values";
import type { Lease, LeaseResponse, ValueResponse } from "../provider.ts";
import { readPrivate, writePrivate } from "./attachments.ts";
import type { LeaseContext } from "./definitions.ts";
import { withDefaults } from "./inputs.ts";
import type { LoweredEphemeral } from "./lower.ts";
import { fieldsToPlain } from "./plain.ts";
import { amend, requireOutputs, takeResult } from "./results.ts";
import { beginCall, type Call, extend, type Session } from "./session.ts";

async function leased<T>(
  call: Call,
  handler: string,
  work: (context: LeaseContext<unknown>) => T,
): Promise<{ ran: { result: Awaited<T> } | undefined; terms: Omit<LeaseResponse, "diagnostics"> }> {
  let renewAt: number | undefined;
  const renewIn = (milliseconds: number): void => void (renewAt = Date.now() + milliseconds);
  const ran = await call.run(handler, (context) => work(extend(context, { renewIn })));
  return { ran, terms: { renewAt, private: writePrivate(call.private) } };
}

export async function openEphemeral(
  session: Session,
  ephemeral: LoweredEphemeral,
  config: Value,
): Promise<ValueResponse & LeaseResponse> {
  const { definition, inputs, outputs } = ephemeral;
  const call = beginCall(session, ephemeral, config);
  const { ran, terms } = await leased(call, "open", (context) =>
    definition.open(fieldsToPlain(config, inputs), context),
  );
  const value = amend(withDefaults(config, inputs), takeResult(call, ephemeral, "open", ran?.result, outputs));
  if (ran) requireOutputs(call, ephemeral, "open", value, outputs);
  // Later calls get only the private state, and may quote what was opened.
  session.credentials = [...new Set([...session.credentials, ...call.secrets()])];
  return { ...terms, value, diagnostics: call.diagnostics() };
}

export async function continueLease(
  session: Session,
  ephemeral: LoweredEphemeral,
  handler: "renew" | "close",
  lease: Lease,
): Promise<LeaseResponse> {
  // A run that was interrupted must still revoke what it opened, and Pulumi ends every run that way.
  const call = beginCall(handler === "close" ? { ...session, stopping: new AbortController() } : session, ephemeral);
  Object.assign(call.private, readPrivate(lease.private));
  const { terms } = await leased(call, handler, (context) => ephemeral.definition[handler]?.(context));
  return { ...terms, diagnostics: call.diagnostics() };
}
