import { expect, onTestFinished, test, vi } from "vitest";
import { leasesOn } from "../src/leases.ts";

test("an ephemeral resource is renewed each time it asks, and closed with its last private data", async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const calls = [];
  const terms = (seconds) => ({ renewAt: seconds * 1000, private: Uint8Array.of(seconds), diagnostics: [] });
  const recorded = (name) => async (lease) => {
    calls.push(`${Date.now() / 1000} ${name} ${lease.type} ${lease.private}`);
    return terms(Date.now() / 1000 + 60);
  };
  const open = async ({ type }) => (type === "vault_token" ? terms(30) : { ...terms(1), renewAt: undefined });
  const leases = leasesOn({
    validate: async () => ({ diagnostics: [] }),
    open,
    renew: recorded("renew"),
    close: recorded("close"),
  });
  await leases.open({ type: "vault_token" });
  await leases.open({ type: "random_password" });
  await vi.advanceTimersByTimeAsync(100_000);
  await leases.close();
  await vi.advanceTimersByTimeAsync(100_000);
  expect(calls).toEqual([
    "30 renew vault_token 30",
    "90 renew vault_token 90",
    "100 close vault_token 150",
    "100 close random_password 1",
  ]);
});
