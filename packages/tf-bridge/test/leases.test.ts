import { expect, onTestFinished, test, vi } from "vitest";
import { leasesOn } from "../src/plugin/leases.ts";

test("an ephemeral resource is renewed each time it asks, and closed with its last private data", async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const calls = [];
  const terms = (seconds) => ({ renewAt: { seconds, nanos: 0 }, private: Uint8Array.of(seconds), diagnostics: [] });
  const leases = leasesOn(async (rpc, request) => {
    calls.push(`${Date.now() / 1000} ${rpc} ${request.type} ${request.private}`);
    return terms(Date.now() / 1000 + 60);
  });
  leases.hold("vault_token", terms(30));
  leases.hold("random_password", { renewAt: null, private: Uint8Array.of(1) });
  await vi.advanceTimersByTimeAsync(100_000);
  await leases.close();
  await vi.advanceTimersByTimeAsync(100_000);
  expect(calls).toEqual([
    "30 renewEphemeral vault_token 30",
    "90 renewEphemeral vault_token 90",
    "100 closeEphemeral vault_token 150",
    "100 closeEphemeral random_password 1",
  ]);
});
