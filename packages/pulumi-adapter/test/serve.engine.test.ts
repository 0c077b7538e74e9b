// Engines: pulumi
// `servePulumi` and the CLI wrapper, under the real engine.
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { openPulumi } from "../src/state/index.ts";
import { wireSecret } from "../src/wire/wire.ts";

const dir = tempDir("depot");
const settings = {};
let host, cli;

beforeAll(async () => {
  cpSync(fileURLToPath(new URL("fixtures/depot", import.meta.url)), dir, { recursive: true });
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(dir, "node_modules"), "junction");
  host = await startLanguageHost({ ...engineEnv(), PULUMI_BACKEND_URL: `file://${tempDir("backend")}` });
  cli = await openPulumi({ cwd: dir, env: host.env });
  await cli.initStack("dev");
});
afterAll(() => host?.stop());

function up(changes, ...flags) {
  writeFileSync(join(dir, "settings.json"), JSON.stringify(Object.assign(settings, changes)));
  rmSync(join(dir, "calls.log"), { force: true });
  return cli.run(["up", "--yes", "--skip-preview", "--stack=dev", ...flags]);
}
const calls = () =>
  existsSync(join(dir, "calls.log")) ? readFileSync(join(dir, "calls.log"), "utf8").trim().split("\n") : [];
const entry = async (name) =>
  (await cli.exportStack("dev")).deployment.resources.find(({ urn }) => urn.endsWith(`::${name}`));

describe("a served provider", () => {
  it("keeps a half-made resource in state, however large", async () => {
    await expect(up({ fail: "create base", note: "n".repeat(300_000) })).rejects.toThrow(/The lid came off/);
    expect(await entry("base")).toMatchObject({ id: "box-number-1", initErrors: ["The lid came off"] });
  });

  it("replaces it as a tainted one, after a refresh too", async () => {
    const output = await up({ fail: undefined, note: { a: [1] }, warn: true }, "--refresh");
    expect(calls().slice(0, 2)).toEqual(["delete base", "create base"]);
    expect(output).toContain("warning: lock.fixedTo: Too tight");
  });

  it("stores the bridge's layout, with each copy of a secret secret", async () => {
    expect((await entry("base")).outputs).toMatchObject({
      tagsAll: { pin: wireSecret("hush"), owner: "ann" },
      lock: null,
      __meta: '{"schema_version":"0","private_state":"AP8="}',
    });
    expect((await entry("fixed")).outputs).toMatchObject({
      lock: { fixedTo: "box-number-2" },
      size: "18446744073709551616",
    });
  });

  it("ignores a change by keeping the value in state, not the old input", async () => {
    writeFileSync(
      join(dir, "cloud.json"),
      JSON.stringify({ made: 10, base: { tags: { pin: "hush", owner: "drifted" } } }),
    );
    await up({ ignore: ["tags.owner"], owner: "bob", note: { a: [2] } }, "--refresh");
    expect(calls()).toEqual(["update base"]);
    expect((await entry("base")).outputs.tagsAll).toEqual({ pin: wireSecret("hush"), owner: "drifted" });
  });

  it("keeps what a failed update did, and does not replace for it", async () => {
    await expect(up({ fail: "update base", note: { a: [3] } })).rejects.toThrow(/The lid came off/);
    await up({ fail: undefined });
    expect(calls()).toEqual([]);
    expect(await entry("base")).toMatchObject({ id: "box-number-2", outputs: { note: { a: [3] } } });
  });

  it("deletes first, and before that only the dependents that must be replaced", async () => {
    await up({ name: "renamed" });
    expect(calls().slice(0, 3)).toEqual(["delete fixed", "delete base", "create renamed"]);
    expect(calls().slice(3).sort()).toEqual(["create fixed", "update watching"]);
    // A replacement takes the program's value for what is ignored.
    expect((await entry("base")).outputs.tags.owner).toBe("bob");
  });

  it("deletes first when the engine decides on the replacement", async () => {
    await up({}, `--replace=${(await entry("base")).urn}`);
    const order = ["delete fixed", "delete renamed", "create renamed"];
    expect(calls().filter((call) => order.includes(call))).toEqual(order);
  });

  it("gives a newer provider the state as Terraform would have stored it", async () => {
    const { id } = await entry("base");
    await up({ schemaVersion: 1 }, "--refresh");
    expect(calls().sort()).toEqual([
      `upgrade fixed 18446744073709551616 [[{"fixed_to":"${id}"}],null]`,
      'upgrade renamed undefined [[],{"type":["object",{"a":["tuple",["number"]]}],"value":{"a":[3]}}]',
      `upgrade watching undefined [[{"fixed_to":"wall","watched_by":"${id}"}],null]`,
    ]);
    expect((await entry("fixed")).outputs).toMatchObject({ locks: [{ fixedTo: id }], sizeGb: "18446744073709551616" });
    expect((await entry("base")).outputs.tagsAll).toEqual(wireSecret(expect.objectContaining({ owner: "bob" })));
  });
});

describe("the CLI", () => {
  it.each(["-----KEY-----\n", "", "--flag", "two\r\nlines"])("stores the config value %j as it is", async (value) => {
    for (const secret of [true, false]) {
      await cli.setConfig("dev", "key", value, { secret });
      expect(JSON.parse(await cli.run(["config", "get", "key", "--json", "--stack=dev"]))).toMatchObject({
        value,
        secret,
      });
    }
  });

  it("names the cause of a failure", async () => {
    const wrong = await openPulumi({ cwd: dir, env: { ...host.env, PULUMI_CONFIG_PASSPHRASE: "wrong" } });
    await expect(wrong.exportStack("dev")).rejects.toMatchObject({ code: "passphrase" });
    await expect(wrong.preview("dev")).rejects.toMatchObject({ code: "passphrase" });
    await expect(cli.initStack("dev")).rejects.toMatchObject({ code: "stack-exists" });
    await expect(cli.exportStack("other")).rejects.toMatchObject({ code: "no-stack" });
    await expect(openPulumi({ cwd: dir, binary: join(dir, "absent") })).rejects.toMatchObject({ code: "missing" });
  });

  it("refuses a release that is too old", async () => {
    const binary = join(dir, "old-pulumi");
    writeFileSync(binary, '#!/usr/bin/env node\nconsole.log("v3.125.0");\n');
    chmodSync(binary, 0o755);
    await expect(openPulumi({ cwd: dir, binary })).rejects.toThrow(/3\.125\.0, and 3\.247 or later/);
  });

  it("stops when it is told to", async () => {
    const controller = new AbortController();
    const running = (await openPulumi({ cwd: dir, env: host.env, signal: controller.signal })).run(["stack", "ls"]);
    controller.abort(new Error("interrupted"));
    await expect(running).rejects.toThrow("interrupted");
  });
});
