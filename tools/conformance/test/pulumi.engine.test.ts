// Engines: pulumi
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { get, secretPaths } from "@iac-interop/core-values";
import { dynamicType, markPaths, parsePath } from "@iac-interop/core-values/internal";
import { packagePlugin } from "@iac-interop/pulumi-adapter/plugin";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { fromWire } from "@iac-interop/pulumi-adapter/internal/state";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { encodeJson } from "@iac-interop/tf-bridge";
import { afterAll, beforeAll, expect, it } from "vitest";
import { samples } from "./samples.ts";
import { entry, identity, linkModules, makeCloud, TOKEN } from "./yard.ts";

const [dir, backend, cloud] = [tempDir("program"), tempDir("backend"), makeCloud()];
let host, cli;

beforeAll(async () => {
  cpSync(dirname(entry), dir, { recursive: true });
  linkModules(dir);
  writeFileSync(join(dir, "package.json"), '{ "type": "module", "main": "program.js" }');
  writeFileSync(join(dir, "Pulumi.yaml"), "name: site\nruntime: { name: nodejs, options: { typescript: false } }\n");
  const env = { ...engineEnv(), PULUMI_BACKEND_URL: `file://${backend}`, PULUMI_STACK: "dev" };
  await packagePlugin(identity, { entry, outDir: join(env.PULUMI_HOME, "plugins") });
  host = await startLanguageHost(env);
  cli = await openPulumi({ cwd: dir, env: host.env });
  await cli.initStack("dev");
});
afterAll(() => host?.stop());

const describe = (wanted) =>
  writeFileSync(join(dir, "settings.json"), JSON.stringify({ settings: { dir: cloud.dir, token: TOKEN }, ...wanted }));
const up = (wanted, ...flags) => (describe(wanted), cli.run(["up", "--yes", "--skip-preview", ...flags]));
const box = (name, more) => ({ name, shelf: [{ heightCm: 30 }], ...more });
const written = (name) => readFileSync(join(dir, name), "utf8");
async function state() {
  const { resources } = (await cli.exportStack("dev")).deployment;
  return (name) => resources.find(({ urn, type }) => urn.endsWith(`::${name}`) && !type.startsWith("pulumi:providers"));
}

it("previews planned outputs", async () => {
  describe({ boxes: { main: box("first") } });
  expect(await cli.run(["preview"])).toMatch(/arn *: "yard:first"/);
});

it("creates, and stores no secret in clear", async () => {
  const output = await up({ boxes: { main: box("first", { pin: "pin-4711" }) } });
  expect(cloud.get("first")).toMatchObject({ sizeGb: 1, shelf: [{ heightCm: 30 }], pin: "pin-4711" });
  const entry = await state();
  expect(entry("site-dev").outputs).toEqual({ arn: "yard:first", files: ["first.json"] });
  expect(secretPaths(fromWire(entry("main").outputs.lock))).toEqual(["code"]);
  const files = readdirSync(backend, { recursive: true }).filter((name) => name.endsWith(".json"));
  const stored = files.map((name) => readFileSync(join(backend, name), "utf8")).join();
  expect(stored).toContain("yard:first");
  expect(stored + output).not.toMatch(/pin-4711|the-yard-token|code-of-first|__provider/);
});

it("plans no change", async () => {
  expect(await cli.run(["preview", "--refresh", "--expect-no-changes"])).toContain("3 unchanged");
});

it("updates", async () => {
  expect(await up({ boxes: { main: box("first", { sizeGb: 2 }) } })).toContain("1 updated");
  expect(cloud.get("first")).toMatchObject({ sizeGb: 2, revision: 2 });
});

it("replaces", async () => {
  expect(await up({ boxes: { main: box("second") } })).toContain("1 replaced");
  expect(cloud.ids()).toEqual(["second"]);
});

it("repairs drift, and imports", async () => {
  cloud.put("found", { ...cloud.get("second"), name: "found" });
  cloud.put("second", { ...cloud.get("second"), sizeGb: 9 });
  const output = await up(
    { boxes: { main: box("second"), found: box("found") }, imports: { found: "found" } },
    "--refresh",
  );
  expect(output).toMatch(/1 updated[^]*1 imported/);
  expect([cloud.get("second").sizeGb, cloud.get("found").revision]).toEqual([1, 1]);
});

it("keeps in state what a failed handler made, and places a rule's error", async () => {
  const boxes = { half: box("half"), wrong: box("wrong"), flat: box("flat", { shelf: [{ heightCm: 0 }] }) };
  const { message } = await up({ boxes }, "--continue-on-error").catch((error) => error);
  expect(message).toContain("The lid came off, even with [secret]");
  expect(message).toContain("lock.maker: a string is needed, not a number");
  expect(message).toContain("shelf[0].heightCm: it must be positive");
  const entry = await state();
  expect([entry("half").id, entry("wrong").id]).toEqual(["half", "wrong"]);
});

it("destroys", async () => {
  await cli.run(["destroy", "--yes", "--skip-preview"]);
  expect(cloud.ids()).toEqual([]);
});

it("brings random values back exact, with each secret where it was", async () => {
  const cases = samples(40).map((each) => ({ ...each, json: encodeJson(each.value, dynamicType) }));
  describe({ samples: cases.map(({ json, late, secret }) => ({ json, late, secret })), shapes: true });
  await cli.run(["up", "--yes"]);
  expect(cases.map((_, i) => written(`n${i}.json`))).toEqual(cases.map(({ json }) => json));
  const entry = await state();
  const expected = cases.map(({ value, secret }) => secretPaths(markPaths(value, secret.map(parsePath))));
  expect(expected.flat().length).toBeGreaterThan(10);
  expect(cases.map((_, i) => secretPaths(fromWire(entry(`n${i}`).inputs.input)))).toEqual(expected);
  for (const [i, paths] of expected.entries()) {
    const copy = fromWire(entry(`n${i}`).outputs.output);
    expect(paths.filter((path) => !get(copy, path).secret)).toEqual([]);
  }
  expect(JSON.parse(written("seen.json"))).toEqual({
    numbers: ["bigint 2961068737224365485", "number Infinity"],
    blk: [{ bar: "hello" }, { bar: [1] }],
    loose: null,
    basket: [{ fruit: "fig", ripe: true, weight: 1 }],
    deep: { my_key: [{ fromPort: 80, protocol: "tcp" }] },
  });
  await cli.run(["preview", "--expect-no-changes"]);
});

it("passes a value of 10 MB", async () => {
  const big = "0123456789".repeat(1_050_000);
  writeFileSync(join(dir, "big.txt"), big);
  await cli.initStack("big");
  await up({ big: "big.txt" }, "--stack=big");
  expect(written("big.out") === big).toBe(true);
});
