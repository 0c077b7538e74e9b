import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import * as core from "@iac-interop/core-resources";
import { hasErrors } from "@iac-interop/core-resources/internal";
import { fromJs, get, isKnown, reveal, secret, secretPaths, toJs, unknown, t } from "@iac-interop/core-values";
import { asString } from "@iac-interop/core-values/internal";
import { engineEnv, providerBinary, tempDir } from "@iac-interop/testbed";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { launchProvider } from "../src/index.ts";
import { certificateBytes, makeCredentials } from "../src/plugin/certificate.ts";

async function start(name, options = {}) {
  const provider = await launchProvider(providerBinary(name), { env: engineEnv(), ...options });
  onTestFinished(() => provider.close());
  return provider;
}

async function create(provider, type, config) {
  const applied = await core.applyChange(provider, await core.planChange(provider, { type, config: fromJs(config) }));
  expect(applied.diagnostics).toEqual([]);
  return applied.object;
}

function script(body) {
  const file = join(tempDir(), "terraform-provider-fake");
  writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

/** A real provider behind a script that records its process id. */
function traced(name) {
  const pids = tempDir();
  const binary = script(`touch "${pids}/$$"; exec "${providerBinary(name)}"`);
  return { binary, pids: () => readdirSync(pids).map(Number) };
}

function isRunning(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" })
      .trim()
      .startsWith("Z");
  } catch {
    return false;
  }
}

describe("protocol 5", () => {
  test("a password's whole life", async () => {
    const provider = await start("random");
    const type = "random_password";
    await core.configureProvider(provider, fromJs({}));
    const config = { length: "12", keepers: { hidden: secret("a secret keeper"), plain: "p" } };
    const made = await create(provider, type, config);
    expect(secretPaths(made.value)).toEqual(["bcrypt_hash", "keepers.hidden", "result"]);
    expect(asString(get(made.value, "result"))).toHaveLength(12);

    const { object: upgraded } = await core.upgradeObject(provider, { type, prior: made });
    const { object: prior } = await core.refreshObject(provider, { type, prior: upgraded });
    expect(secretPaths(prior.value)).toEqual(secretPaths(made.value));
    const plan = (given, more) => core.planChange(provider, { type, prior, config: fromJs(given), ...more });
    expect((await plan(config)).action).toBe("no-op");
    expect((await plan({ ...config, length: 13 }, { ignoreChanges: [["length"]] })).action).toBe("no-op");
    const longer = await plan({ ...config, length: 13 });
    expect([longer.action, longer.replacePaths]).toEqual(["replace", [["length"]]]);
    expect(isKnown(get(longer.planned, "result"))).toBe(false);
    expect(await core.destroyObject(provider, { type, prior })).toEqual({ object: undefined, diagnostics: [] });
  });

  test("64-bit integers, import, and state of an older schema", async () => {
    const provider = await start("random");
    const big = 7227701560655103597n;
    const made = await create(provider, "random_integer", { min: big, max: big });
    expect(toJs(get(made.value, "result"))).toBe(big);
    const { object } = await core.importObject(provider, { type: "random_integer", id: "3,1,9" });
    expect(toJs(object.value)).toMatchObject({ result: 3, min: 1, max: 9 });

    const old = { id: "none", result: "abcdefgh", length: 8, number: true, keepers: { k: secret("v") } };
    const prior = { value: fromJs(old), schemaVersion: 0, raw: "json", status: "ready" };
    const upgraded = (await core.upgradeObject(provider, { type: "random_password", prior })).object;
    expect(upgraded.schemaVersion).toBe(3);
    expect(toJs(reveal(upgraded.value))).toMatchObject({ result: "abcdefgh", numeric: true });
    expect(secretPaths(upgraded.value)).toContain("keepers");
    await expect(
      core.upgradeObject(provider, { type: "random_password", prior: { ...prior, schemaVersion: 9 } }),
    ).rejects.toThrow(/newer provider/);
  });

  test("an attribute that the provider has dropped is dropped from state", async () => {
    const provider = await start("null");
    const prior = { value: fromJs({ id: "1", gone: true }), schemaVersion: 0, raw: "json", status: "ready" };
    expect(toJs((await core.upgradeObject(provider, { type: "null_resource", prior })).object.value)).toEqual({
      id: "1",
      triggers: null,
    });
  });

  test("a rejected secret is not quoted", async () => {
    const provider = await start("time");
    const planned = core.planChange(provider, {
      type: "time_static",
      config: fromJs({ rfc3339: secret("hunter2-hunter2") }),
    });
    await expect(planned).rejects.toThrow(/^rfc3339: .*\[secret\]/s);
    await expect(planned).rejects.not.toThrow(/hunter2/);
  });

  test("functions and data sources", async () => {
    const time = await start("time");
    const parsed = await time.callFunction("rfc3339_parse", [fromJs("2024-02-29T00:00:00Z")]);
    expect(toJs(parsed.value)).toMatchObject({ year: 2024, day: 29 });
    expect(hasErrors((await time.callFunction("rfc3339_parse", [fromJs("soon")])).diagnostics)).toBe(true);

    // Larger than gRPC's default limit.
    const filename = join(tempDir(), "large");
    writeFileSync(filename, "x".repeat(5_000_000));
    const local = await start("local");
    const { value } = await core.readData(local, { type: "local_sensitive_file", config: fromJs({ filename }) });
    expect(secretPaths(value)).toContain("content");
    expect(asString(get(value, "content"))).toHaveLength(5_000_000);
    const later = await core.readData(local, { type: "local_file", config: fromJs({ filename: unknown(t.string()) }) });
    expect(isKnown(get(later.value, "content"))).toBe(false);
  });
});

test("protocol 6 creates, reads and deletes an object", async () => {
  let stored;
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (request.method !== "GET") stored = request.method === "DELETE" ? undefined : body;
    response.writeHead(stored || request.method === "DELETE" ? 200 : 404).end(stored);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());

  const provider = await start("restapi");
  await core.configureProvider(
    provider,
    fromJs({ uri: `http://127.0.0.1:${server.address().port}`, write_returns_object: true }),
  );
  const type = "restapi_object";
  const prior = await create(provider, type, { path: "/things", data: '{"id":"7"}' });
  expect([stored, toJs(get(prior.value, "id"))]).toEqual(['{"id":"7"}', "7"]);
  stored = '{"id":"7","more":1}';
  expect(asString(get((await core.refreshObject(provider, { type, prior })).object.value, "api_response"))).toBe(
    stored,
  );
  expect([(await core.destroyObject(provider, { type, prior })).object, stored]).toEqual([undefined, undefined]);
});

describe("the process", () => {
  test("with cached schemas it starts on first need, and ends on close", async () => {
    const { binary, pids } = traced("random");
    const options = { env: { ...engineEnv(), IAC_INTEROP_CACHE_DIR: tempDir() }, hash: "h1:test" };
    await (await launchProvider(binary, options)).close();
    const provider = await launchProvider(binary, options);
    expect((await provider.schemas()).resources.get("random_password").version).toBe(3);
    expect(pids()).toHaveLength(1);
    await create(provider, "random_pet", {});
    await provider.stop();
    await provider.close();
    expect(pids().map(isRunning)).toEqual([false, false]);
    await expect(provider.validateConfig(fromJs({}))).rejects.toThrow(/closed/);
  });

  test("it does not outlive a host that is killed, and nor does its socket", async () => {
    const { binary, pids } = traced("null");
    const code = `const { launchProvider } = await import("@iac-interop/tf-bridge"); await launchProvider(process.argv[1]); console.log("up");`;
    const sockets = tempDir("s");
    const host = spawn(process.execPath, ["--input-type=module", "-e", code, binary], {
      cwd: import.meta.dirname,
      env: { ...engineEnv(), TMPDIR: sockets },
    });
    await once(host.stdout, "data");
    expect(pids().map(isRunning)).toEqual([true]);
    host.kill("SIGKILL");
    await expect.poll(() => [pids().map(isRunning), readdirSync(sockets)], { timeout: 30_000 }).toEqual([[false], []]);
  });

  test("its socket's folder goes too when the host is killed just after the provider has ended", async () => {
    const [sockets, seen] = [tempDir("s"), join(tempDir(), "seen")];
    // The subshell holds the streams open, so the host is still waiting for the provider's last words when it dies.
    const killHost = "(while kill -0 $$ 2>/dev/null; do sleep 0.01; done; sleep 0.1; kill -9 $PPID) &";
    const binary = script(`ls "${sockets}" > "${seen}"\n${killHost}\nexit 3`);
    const code = `const { launchProvider } = await import("@iac-interop/tf-bridge"); process.stdin.resume(); await launchProvider(process.argv[1]).catch(() => {});`;
    const host = spawn(process.execPath, ["--input-type=module", "-e", code, binary], {
      cwd: import.meta.dirname,
      env: { ...engineEnv(), TMPDIR: sockets },
    });
    expect(await once(host, "exit")).toEqual([null, "SIGKILL"]);
    expect(readFileSync(seen, "utf8")).toMatch(/plugin-/);
    await expect.poll(() => readdirSync(sockets), { timeout: 30_000 }).toEqual([]);
  });

  test("one that is never started leaves no folder", async () => {
    const sockets = tempDir("s");
    vi.stubEnv("TMPDIR", sockets);
    onTestFinished(() => vi.unstubAllEnvs());
    await expect(launchProvider(join(script(""), "below-a-file"))).rejects.toThrow(/ENOTDIR/);
    await expect(launchProvider(script(""), { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
    expect(readdirSync(sockets)).toEqual([]);
  });

  test("a crash during an apply keeps the prior object", async () => {
    const { binary, pids } = traced("null");
    const provider = await launchProvider(binary, { env: engineEnv() });
    const prior = await create(provider, "null_resource", {});
    process.kill(pids()[0], "SIGKILL");
    const { object, diagnostics } = await core.destroyObject(provider, { type: "null_resource", prior });
    expect(object).toBe(prior);
    expect(diagnostics[0].summary).toMatch(/did not answer .* ended by SIGKILL/);
    await provider.close();
  });

  test("a crash during a create says that the object may exist", async () => {
    const { binary, pids } = traced("null");
    const provider = await launchProvider(binary, { env: engineEnv() });
    const change = await core.planChange(provider, { type: "null_resource", config: fromJs({}) });
    process.kill(pids()[0], "SIGKILL");
    const { object, diagnostics } = await core.applyChange(provider, change);
    expect([object, diagnostics[1].summary]).toEqual([undefined, expect.stringMatching(/may have been created/)]);
    await provider.close();
  });

  test("a slow call is waited for, and a provider that hangs is ended", async () => {
    const { binary, pids } = traced("time");
    const provider = await launchProvider(binary, { env: { ...engineEnv(), IAC_INTEROP_PROVIDER_TIMEOUT: "3" } });
    await core.configureProvider(provider, fromJs({}));
    const prior = await create(provider, "time_sleep", { create_duration: "5s" });
    process.kill(pids()[0], "SIGSTOP");
    const { object, diagnostics } = await core.destroyObject(provider, { type: "time_sleep", prior });
    expect(object).toBe(prior);
    expect(diagnostics[0].summary).toMatch(/hung for 3 seconds.*set IAC_INTEROP_PROVIDER_TIMEOUT/);
    expect(pids().map(isRunning)).toEqual([false]);
    await provider.close();
  });

  test("a signal ends one that hangs, and a timeout that is no number is refused", async () => {
    const signal = AbortSignal.timeout(200);
    await expect(launchProvider(script("exec sleep 600"), { signal })).rejects.toThrow(/SIGKILL/);
    const env = { IAC_INTEROP_PROVIDER_TIMEOUT: "5m" };
    await expect(launchProvider(providerBinary("null"), { env })).rejects.toThrow(/must be a number of seconds/);
  });

  test("a flood on stderr and a long temporary path do not stop it", async () => {
    const long = join(tempDir(), "x".repeat(120));
    mkdirSync(long);
    vi.stubEnv("TMPDIR", long);
    onTestFinished(() => vi.unstubAllEnvs());
    const provider = await launchProvider(script(`head -c 5000000 /dev/zero >&2; exec "${providerBinary("null")}"`));
    expect([...(await provider.schemas()).resources.keys()]).toEqual(["null_resource"]);
    await provider.close();
  });

  test.each([
    ["echo hunter2 >&2; exit 3", /exited with status 3/],
    ["echo hunter2; exec sleep 60", /not a plugin handshake/],
    ["echo '1|4|unix|/nowhere|grpc|'; exec sleep 60", /protocol 4/],
    ["echo '1|5|unix|/nowhere|grpc|'; exec sleep 60", /mutual TLS/],
    ["printf 'panic: hunter2\\n\\t/src/a.go:7 +0x1\\n' >&2; exit 2", /panic\)\n {2}at \/src\/a\.go:7/],
  ])("a clear error for `%s`", async (body, message) => {
    const launched = launchProvider(script(body));
    await expect(launched).rejects.toThrow(message);
    await expect(launched).rejects.not.toThrow(/hunter2/);
  });

  test("nothing is sent to a socket whose holder lacks the certificate of the handshake", async () => {
    const other = certificateBytes(makeCredentials().certificate).toString("base64");
    const pipe = join(tempDir(), "pipe");
    const swap = `{ read -r line; echo "\${line%|*}|${other}"; } < "${pipe}" &`;
    const swapped = script(`mkfifo "${pipe}"\n${swap}\nexec "${providerBinary("null")}" > "${pipe}"`);
    await expect(launchProvider(swapped)).rejects.toThrow(/does not hold the certificate of its handshake/);
  });

  test("a clear error for a silent provider and a missing one", async () => {
    await expect(launchProvider(script("exec sleep 60"), { startTimeoutMs: 50 })).rejects.toThrow(
      /did not answer in time/,
    );
    await expect(launchProvider(join(tempDir(), "absent"))).rejects.toThrow(/cannot be run \(ENOENT\)/);
  });
});
