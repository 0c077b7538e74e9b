import { formatDiagnostic, hasErrors } from "@iac-interop/core-resources/internal";
import type { Connection } from "./connection.ts";
import { diagnosticsFromWire } from "./from-wire.ts";
import type { Message } from "./messages.ts";

type Terms = Pick<Message<"OpenResponse">, "renewAt" | "private">;

/** A provider's open ephemeral resources. Each is renewed when it asks to be, until all are closed. */
export interface Leases {
  hold(type: string, terms: Terms): void;
  close(): Promise<void>;
}

/** A timer takes no longer delay. */
const LONGEST_MS = 2 ** 31 - 1;

export function leasesOn(call: Connection["call"]): Leases {
  const open = new Set<{ type: string; private: Uint8Array; timer?: NodeJS.Timeout }>();

  function hold(type: string, first: Terms): void {
    const lease: Parameters<typeof open.add>[0] = { type, private: first.private };
    async function renew(): Promise<void> {
      const answer = await call("renewEphemeral", { type, private: lease.private });
      const diagnostics = diagnosticsFromWire(answer.diagnostics);
      // Only the summaries are shown, since a detail may quote the secret.
      if (hasErrors(diagnostics))
        throw new Error(diagnostics.map(({ severity, summary }) => formatDiagnostic({ severity, summary })).join("; "));
      lease.private = answer.private;
      schedule(answer);
    }
    function schedule({ renewAt }: Terms): void {
      if (!renewAt || !open.has(lease)) return;
      const delay = Number(renewAt.seconds) * 1000 + renewAt.nanos / 1e6 - Date.now();
      const failed = ({ message }: Error): void => console.error(`The ephemeral ${type} was not renewed: ${message}`);
      lease.timer = setTimeout(() => void renew().catch(failed), Math.min(Math.max(delay, 0), LONGEST_MS)).unref();
    }
    open.add(lease);
    schedule(first);
  }

  async function close(): Promise<void> {
    const all = [...open];
    open.clear();
    for (const { timer } of all) clearTimeout(timer);
    await Promise.allSettled(all.map((lease) => call("closeEphemeral", { type: lease.type, private: lease.private })));
  }
  return { hold, close };
}
