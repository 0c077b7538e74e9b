// Engines: pulumi
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { formatAddress } from "@iac-interop/core-resources/internal";
import { fromJs, reveal, secretPaths } from "@iac-interop/core-values";
import { formatType } from "@iac-interop/core-values/internal";
import { fromProperties, packageLayout } from "@iac-interop/pulumi-adapter/internal/state";
import { afterAll, beforeAll, expect, it } from "vitest";
import { packageName, toCheckpointResources } from "../src/state/index.ts";
import { processesIn, project, stack } from "./project.ts";

const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const APP = 'app["a\\u003a\\u003ab"]';
const secret = (value) => ({ "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", value });

const program = `
import { fromJs, t, toJs } from "@iac-interop/core-values";
import { formatType } from "@iac-interop/core-values/internal";
const providers = [new random.Provider("random"), new tls.Provider("tls"), new local.Provider("local"), new terraform.Provider("terraform")];
const app = instanceName("app", "a::b");
const parent = new Module(app, { providers });

const password = new random.Password(app + ".password", { length: given.length, special: null }, { parent });
const big = new random.Integer(app + ".big", { min: 2n ** 62n + 1n, max: 2n ** 62n + 1n }, { parent });
const key = new tls.PrivateKey(app + ".key", { algorithm: "ED25519" }, { parent });
const cert = new tls.SelfSignedCert(app + ".cert", {
  privateKeyPem: key.privateKeyPem,
  validityPeriodHours: 24,
  allowedUses: ["server_auth"] as const,
  subjects: [{ commonName: "example.test", streetAddresses: ["1 Main St"] }],
}, { parent });
const file = new local.File(app + ".file", { filename: "out.txt", content: given.text }, { parent });
const data = new terraform.Data(app + ".data", {
  input: {
    label: given.label,
    password: password.result,
    big: big.result,
    set: toJs(fromJs(["b", "a"], t.set(t.string()))),
    none: fromJs(null, t.number()),
    odd: JSON.parse('{"__proto__": 1, "toString": "${UNKNOWN}", "__pulumiOutput": true}'),
  },
}, { parent });
const ignoring = new terraform.Data(app + ".ignoring", { input: { kept: given.label, other: 1 } }, { parent, ignoreChanges: ["input.kept"] });
const byName = new terraform.Data(app + ".byName", { triggersReplace: file.filename }, { parent });
const byId = new terraform.Data(app + ".byId", { triggersReplace: file.id }, { parent });
const later = new Module("later", { providers, dependsOn: [file] });
new terraform.Data("later.waits", {}, { parent: later });

export const length = password.length;
export const result = password.result;
export const partial = [(data.input as any).label, (data.input as any).big.apply((n: unknown) => typeof n)];
export const exact = stackOutput(big.result);
export const idIsResult = big.id.apply((id) => big.result.apply((n) => id === String(n)));
export const types = pulumi.unsecret(data.output.apply((output) => formatType(fromJs(output).type)));
export const subject = [cert.subjects[0].commonName, cert.dnsNames, attributes(cert).subject!.apply((list) => list[0].street_address)];
export const read = local.getFileOutput({ filename: "out.txt" }, { parent: later }).content;
export const publicKey = attributes(tls.getPublicKeyOutput({ privateKeyPem: key.privateKeyPem }, { parent })).algorithm;
export const now = (await local.getFile({ filename: "package.json" }, { parent })).content.length > 0;
export const count = await known({ length: password.length });
`;

let p;
const given = { length: 12, text: "one", label: "first" };
beforeAll(async () => {
  p = await project(["random", "tls", "local", "terraform"], program);
  p.give(given);
});
afterAll(() => p?.stop());

it("has generated packages that pass the strict type checker", () => {
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2022",
    noEmit: true,
    types: ["node"],
    skipLibCheck: true,
  };
  const syntax = { allowImportingTsExtensions: true, erasableSyntaxOnly: true, verbatimModuleSyntax: true };
  p.write("tsconfig.json", JSON.stringify({ compilerOptions: { ...compilerOptions, ...syntax }, files: ["index.ts"] }));
  const tsc = fileURLToPath(new URL("../../../node_modules/typescript/bin/tsc", import.meta.url));
  expect(spawnSync(process.execPath, [tsc, "-p", p.dir], { encoding: "utf8" })).toMatchObject({
    stdout: "",
    status: 0,
  });
});

it("previews what Terraform knows, leaf by leaf", async () => {
  const { outputs, changes } = await p.preview();
  expect(changes[`${APP}.password`]).toEqual(["create"]);
  expect(outputs).toMatchObject({ length: 12, count: { length: 12 }, now: true, read: UNKNOWN, exact: UNKNOWN });
  expect(outputs.subject).toEqual(["example.test", null, ["1 Main St"]]);
  expect(outputs.partial[0]).toEqual(secret("first"));
  expect(existsSync(join(p.dir, "out.txt"))).toBe(false);
});

it("creates, with exact values and types", async () => {
  await p.up();
  expect(await p.outputs()).toMatchObject({
    partial: ["first", "bigint"],
    exact: "4611686018427387905",
    idIsResult: true,
    read: "one",
    publicKey: "ED25519",
    types:
      "object({ big = number, label = string, none = number, odd = object({ __proto__ = number, __pulumiOutput = bool, toString = string }), password = string, set = set(string) })",
  });
});

it("stores secrets encrypted, and only them", async () => {
  const { result } = await p.outputs();
  expect(result).toHaveLength(12);
  for (const file of readdirSync(join(p.dir, "backend"), { recursive: true, withFileTypes: true })) {
    if (file.isFile())
      expect(readFileSync(join(file.parentPath, file.name), "utf8"), file.name).not.toContain(
        JSON.stringify(result).slice(1, -1),
      );
  }
  const data = (await p.state()).instances.find(({ address }) => address.name === "data");
  expect(formatAddress(data.address)).toBe('module.app["a::b"].terraform_data.data');
  expect(secretPaths(data.value)).toEqual(["input.password", "output.password"]);
});

it("makes everything in a module wait for the module's dependencies", async () => {
  expect((await p.entry("later.waits")).dependencies).toEqual([(await p.entry(`${APP}.file`)).urn]);
});

it("then plans nothing, and knows every output", async () => {
  const { changes, outputs } = await p.preview(true);
  expect(changes).toEqual({});
  expect(JSON.stringify(outputs)).not.toContain(UNKNOWN);
});

it("plans the same after its state is translated to a snapshot and back", async () => {
  const before = await p.state();
  const entries = await p.entries();
  const providers = new Map(
    Object.values(p.providers).map((info) => [info.source, { ...info, module: [], config: fromJs({}) }]),
  );
  const resources = before.instances.map((instance) => {
    const provider = providers.get(instance.provider.source);
    const { mapping } = packageLayout(packageName(provider.source), provider.schemas).resources.byType(
      instance.address.type,
    );
    return {
      instance,
      provider,
      config: fromProperties(entries.find(({ urn }) => urn === instance.urn).inputs ?? {}, mapping),
    };
  });
  const exported = await p.cli.exportStack(stack.stack);
  const translated = toCheckpointResources({
    ...stack,
    providers: [...providers.values()],
    resources,
    outputs: before.outputs,
  });
  await p.cli.importStack(stack.stack, { ...exported, deployment: { ...exported.deployment, resources: translated } });

  const after = await p.state();
  const facts = ({ instances }) =>
    instances.map(({ urn, value, private: bytes, schemaVersion }) => [
      urn,
      String(reveal(value)),
      formatType(value.type),
      secretPaths(value),
      bytes,
      schemaVersion,
    ]);
  expect(facts(after)).toEqual(facts(before));
  expect((await p.preview(true)).changes).toEqual({});
  await p.cli.importStack(stack.stack, exported);
});

it("updates and replaces as Terraform would", async () => {
  p.give({ ...given, text: "two", label: "second" });
  const replaced = ["replace"];
  const { changes, outputs, steps } = await p.preview();
  // The file's name stays, so `byName` does. `ignoring` keeps its first label.
  expect(changes).toEqual({ [`${APP}.file`]: replaced, [`${APP}.byId`]: replaced, [`${APP}.data`]: ["update"] });
  expect(steps.find(({ op, urn }) => op === "replace" && urn.endsWith(".file")).replaceReasons).toEqual(["content"]);
  expect(outputs.read).toBe(UNKNOWN);
  await p.up();
  expect(await p.outputs()).toMatchObject({ read: "two", partial: ["second", "bigint"] });
  expect((await p.entry(`${APP}.ignoring`)).outputs.output).toEqual({ kept: "first", other: 1 });
});

it("notices on refresh that a resource is gone", async () => {
  rmSync(join(p.dir, "out.txt"));
  expect((await p.preview(true)).changes[`${APP}.file`]).toContain("create");
});

it("reports what the provider refuses, by its Pulumi name", async () => {
  p.give({ ...given, length: 0 });
  await expect(p.preview()).rejects.toThrow(/length: Invalid Attribute Value/);
});

it("refuses a binary that the lock file does not vouch for", async () => {
  const lock = readFileSync(join(p.dir, ".terraform.lock.hcl"), "utf8");
  p.write(".terraform.lock.hcl", lock.replaceAll("h1:", "h1:A"));
  await expect(p.run("refresh", "--yes")).rejects.toThrow(/are not in the lock file, so it was not run/);
  p.write(".terraform.lock.hcl", lock);
});

it("destroys, and leaves no process behind", async () => {
  p.write("out.txt", "two");
  await p.run("destroy", "--yes");
  expect(await p.entries()).toEqual([]);
  expect(existsSync(join(p.dir, "out.txt"))).toBe(false);
  expect(processesIn(p.dir)).toEqual([]);
});
