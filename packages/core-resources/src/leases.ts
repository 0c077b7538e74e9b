import { nullValue } from "@iac-interop/core-values/internal";
import { formatDiagnostic, hasErrors } from "./diagnostics.ts";
import type { ConfigRequest, EphemeralCalls, LeaseResponse, ValueResponse } from "./provider.ts";

/** A provider's open ephemeral resources. Each is renewed when it asks to be, until all are closed. */
export interface Leases {
  open(request: ConfigRequest): Promise<ValueResponse>;
  close(): Promise<void>;
}

/** A timer takes no longer delay. */
const LONGEST_MS = 2 ** 31 - 1;

export function leasesOn(calls: EphemeralCalls): Leases {
  const held = new Set<{ type: string; private?: Uint8Array | undefined; timer?: NodeJS.Timeout }>();

  async function open(request: ConfigRequest): Promise<ValueResponse> {
    const { type } = request;
    const lease: Parameters<typeof held.add>[0] = { type };
    async function renew(): Promise<void> {
      const answer = await calls.renew({ type, private: lease.private });
      // Only the summaries are shown, since a detail may quote the secret.
      const summaries = answer.diagnostics.map(({ severity, summary }) => formatDiagnostic({ severity, summary }));
      if (hasErrors(answer.diagnostics)) throw new Error(summaries.join("; "));
      schedule(answer);
    }
    function schedule(terms: LeaseResponse): void {
      lease.private = terms.private;
      if (terms.renewAt === undefined || !held.has(lease)) return;
      const failed = ({ message }: Error): void => console.error(`The ephemeral ${type} was not renewed: ${message}`);
      const delay = Math.min(Math.max(terms.renewAt - Date.now(), 0), LONGEST_MS);
      lease.timer = setTimeout(() => void renew().catch(failed), delay).unref();
    }
    const validated = await calls.validate(request);
    if (hasErrors(validated.diagnostics)) return { ...validated, value: nullValue() };
    const answer = await calls.open(request);
    if (hasErrors(answer.diagnostics)) return answer;
    held.add(lease);
    schedule(answer);
    return answer;
  }

  async function close(): Promise<void> {
    const all = [...held];
    held.clear();
    for (const { timer } of all) clearTimeout(timer);
    await Promise.allSettled(all.map((lease) => calls.close({ type: lease.type, private: lease.private })));
  }
  return { open, close };
}
