// Engines: pulumi
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusDir, tempDir } from "@iac-interop/testbed";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { verify } from "../src/index.ts";
import { assetCollector } from "../src/sources/pulumi/assets.ts";
import { bridge, env, mapping, provider, resource, stack, tofu, urn } from "./checkpoints.ts";

const SIGNATURE = "4dabf18193072939515e22adb298388d";
const envelope = (fields) => ({ [SIGNATURE]: "1b47061264138c4ac30d75fd1eb44270", ...fields });
const secret = (value) => envelope({ plaintext: JSON.stringify(value) });
const asset = (fields) => ({ [SIGNATURE]: "c44067f5952c0a294b673a41bacd8c17", ...fields });
const PET = "random:index/randomPet:RandomPet";

async function refusalOf(subject, more) {
  const { message } = await subject.move(more).then(
    () => ({ message: "it was not refused" }),
    (error) => error,
  );
  expect(existsSync(subject.out)).toBe(false);
  expect(message).not.toContain("marker-");
  return message;
}

async function expectEmptyPlan(subject, more) {
  const report = await subject.move(more);
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(tofu(subject.out, "plan", "-detailed-exitcode")).toMatch(/No changes/);
  return report;
}

describe("refusals", () => {
  const pet = (name, inputs = {}, more = {}) => resource(PET, name, inputs, {}, more);

  test("come all at once, each by name, and inspect lists the same", async () => {
    const subject = stack(
      [
        ...["random", "kubernetes", "pulumi-nodejs", "acme"].map((name) => provider(name, { version: "1.2.3" })),
        resource("kubernetes:core/v1:Pod", "pod", {}),
        resource("pulumi-nodejs:dynamic:Resource", "custom", {}),
        resource("acme:index:Anvil", "anvil", {}),
        resource("random:index/randomNew:RandomNew", "newer", {}),
        pet("fine", { prefix: secret("marker-fine") }),
        pet("old", {}, { delete: true }),
        pet("locked", { prefix: envelope({ ciphertext: "v1:x" }) }),
        pet("masked", { prefix: secret("[secret]") }),
        pet("hollow", { prefix: envelope({}) }),
        pet("lost", { prefix: asset({ path: "gone.txt" }) }),
        pet("edited", { prefix: asset({ path: "stack.json", hash: "0" }) }),
      ],
      { pending_operations: [{ type: "creating", resource: pet("half") }] },
    );
    const lines = (await refusalOf(subject)).split("\n").slice(1);
    expect(lines).toEqual(
      [
        /::pod: no Terraform provider backs the package kubernetes/,
        /::custom: no Terraform provider backs/,
        /::anvil: there is no mapping .* `pulumi plugin install resource acme 1\.2\.3`, or give --mapping/,
        /::newer: the mapping has no Terraform type/,
        /::half has a pending operation \(creating\)/,
        /::old is halfway through a replacement/,
        /::locked has secrets that are still encrypted \(prefix\)/,
        /::hollow has secrets that the export blanked/,
        /::masked has secrets that the export blanked/,
        /::lost: the asset in prefix is made from .*gone\.txt, which is gone/,
        /::edited: the asset in prefix .* has changed since/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect((await subject.inspect()).notes).toEqual(
      lines.map((line) => line.replace("  - ", "This would stop a migration: ")),
    );
  });

  test.each([
    ["is empty", ""],
    ["starts with a warning", 'warning: marker-1\n{"version": 3, "deployment": {}}'],
    ["is cut short", '{"version": 3, "depl'],
  ])("an export that %s is named as the cause, and the flags are not", async (_, text) => {
    const file = join(tempDir(), "stack.json");
    writeFileSync(file, text);
    const cause = /stack\.json cannot be read as a checkpoint: .*\nExport it again/;
    expect(await refusalOf(stack(file))).toMatch(cause);
    await expect(stack(file).inspect()).rejects.toThrow(cause);
  });

  test("Pulumi's flags with Terraform's state", async () => {
    const file = join(tempDir(), "terraform.tfstate");
    writeFileSync(file, JSON.stringify({ version: 4, serial: 1, lineage: "l", resources: [] }));
    await expect(stack(file).inspect()).rejects.toThrow(/does not apply to an inspection of a Terraform project/);
  });

  test("an export in which a wrong passphrase made every secret null", async () => {
    const password = resource(
      "random:index/randomPassword:RandomPassword",
      "db",
      { length: 8 },
      { result: secret(null) },
    );
    expect(await refusalOf(stack([provider("random"), password]))).toMatch(
      /::db has secrets that the export blanked \(result\)/,
    );
  });

  test("on our host, a sensitive attribute that was never set is not taken for a blanked one", async () => {
    const parameter = JSON.stringify({ format: 1, source: "registry.opentofu.org/hashicorp/local", version: "2.9.0" });
    const __internal = { name: "iac-interop-tf-host", parameterization: Buffer.from(parameter).toString("base64") };
    const notesWith = async (shape) => {
      const outputs = { sensitiveContent: secret(null), __iacInterop: { version: 1, shape: JSON.stringify(shape) } };
      return (
        await stack([provider("local", { __internal }), resource("local:index/file:File", "f", {}, outputs)]).inspect()
      ).notes;
    };
    expect(await notesWith({ content: "string" })).toEqual([]);
    expect(await notesWith({ sensitive_content: "string" })).toEqual([expect.stringContaining("the export blanked")]);
  });

  test("values that cannot cross, each with its path", async () => {
    const message = await refusalOf(
      stack([
        provider("random"),
        resource(
          "random:index/randomInteger:RandomInteger",
          "big",
          { min: 1, max: 9 },
          { result: 2961068737224365600 },
        ),
        pet("misnamed", { theLength: 2, prefix: secret("marker-prefix") }),
        resource(PET, "later", {}, { __meta: '{"schema_version":"9"}' }),
        resource(
          "random:index/randomString:RandomString",
          "unmarked",
          { length: 4 },
          { result: "abcd", numeric: true },
        ),
      ]),
    );
    expect(message).toMatch(/::big: result: Pulumi may have rounded this number/);
    expect(message).toMatch(/::misnamed: theLength: neither the mapping nor the provider/);
    expect(message).toMatch(/::later: .*newer provider .*--provider-source/);
    expect(message).toMatch(/::unmarked: .*Unable to Upgrade Resource State/);
  });

  test.each([
    [[], {}, /is empty, so nothing is deployed/],
    [[pet("a", { prefix: envelope({ plaintext: "marker-1" }) })], {}, /"plaintext" of a secret is not JSON/],
    [[{ urn: 1 }], {}, /damaged: resources\.0\.urn/],
    [[provider("random"), pet("a")], { stack: "prod" }, /of the stack "dev", and --stack names "prod"/],
    [[provider("random"), pet("a")], { providerSources: ["random"] }, /--provider-source takes/],
    [
      [provider("random"), pet("a")],
      { providerSources: ["random=nobody/random"] },
      /nobody\/random[^]*--provider-source/,
    ],
    [[provider("random"), pet("a")], { mappings: ["absent.json"] }, /absent\.json cannot be read/],
    [[provider("random"), pet("a")], { workspace: "w" }, /--workspace does not apply/],
    [[provider("random"), pet("a")], { state: undefined, from: "pulumi" }, /has no Pulumi\.yaml/],
  ])("bad input %#", async (resources, more, message) =>
    expect(await refusalOf(stack(resources), more)).toMatch(message),
  );

  test.each([
    ["name: shop\nruntime: go\n", /No Pulumi backend is known/],
    ["name: [marker-1\n", /not valid YAML in UTF-8 at line/],
    ["runtime: go\n", /name is missing or wrong/],
  ])("the project file %j", async (text, message) => {
    const subject = stack([]);
    writeFileSync(join(subject.dir, "Pulumi.yaml"), text);
    expect(await refusalOf(subject, { state: undefined })).toMatch(message);
  });
});

test("a version 4 checkpoint's taint is carried, and both sides would replace the resource", async () => {
  const subject = stack(
    [provider("random"), resource(PET, "a-b", {}, { length: 2, separator: "-" }, { taint: true })],
    { version: 4 },
  );
  expect((await subject.inspect()).notes).toEqual([expect.stringMatching(/::a-b is tainted/)]);
  const { checks, notes } = await subject.move();
  expect(checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(notes.join("\n")).toMatch(/plans the same: replace random_pet\.a_b/);
  expect(subject.stored().status).toBe("tainted");
});

test("an older schema's state is upgraded by the provider", async () => {
  const flags = {
    lower: true,
    upper: true,
    special: true,
    number: true,
    minLower: 0,
    minUpper: 0,
    minSpecial: 0,
    minNumeric: 0,
  };
  const outputs = { ...flags, id: "abcd", result: "abcd", __meta: '{"schema_version":"1"}' };
  const subject = stack([
    provider("random"),
    resource("random:index/randomString:RandomString", "s", { length: 4 }, outputs),
  ]);
  expect((await expectEmptyPlan(subject)).notes.join()).toMatch(/It was upgraded.*::s\./);
  expect(subject.stored()).toMatchObject({ schema_version: 2, attributes: { result: "abcd", numeric: true } });
});

test("a nested secret stays secret at its translated path, and a value that two resources hold is pinned", async () => {
  const defaults = { length: 2, separator: "-" };
  const twins = ["one", "two"].map((name) => resource(PET, name, {}, { ...defaults, id: "the-same-name" }));
  const dependencies = twins.map((each) => each.urn);
  const inputs = { keepers: { Api_Key: secret("marker-key"), open: "plain" }, prefix: "the-same-name" };
  const app = resource(PET, "app", inputs, defaults, { dependencies, propertyDependencies: { prefix: dependencies } });
  const subject = stack([provider("random"), ...twins, app]);
  const { resources } = await expectEmptyPlan(subject);
  expect(resources[2]).toMatchObject({ target: "random_pet.app", secrets: ["keepers.Api_Key"], pinned: ["prefix"] });
  expect(subject.hcl()).toContain('Api_Key = var.app_keepers_api_key\n open = "plain"');
  expect(subject.hcl()).toContain("depends_on = [random_pet.one, random_pet.two]");
});

test("dependencies through a provider, a component, a parent and a resource that is only read", async () => {
  const pet = (name, inputs, more) =>
    resource(PET, name, inputs, { length: 2, separator: "-", id: `the-${name}-pet` }, more);
  const from = (name, ...urns) => ({ dependencies: urns, propertyDependencies: { [name]: urns } });
  const team = { urn: urn("shop:index:Team", "override"), type: "shop:index:Team" };
  const host = pet("host", {}, { parent: team.urn });
  const other = {
    urn: urn("pulumi:pulumi:StackReference", "net"),
    type: "pulumi:pulumi:StackReference",
    custom: true,
    external: true,
  };
  const proxy = JSON.stringify([
    { url: "http://the-host-pet.invalid", password: envelope({ value: "marker-proxy" }), username: "u" },
  ]);
  const proxied = { ...bridge("tls", "4.3.0", { proxies: proxy, pulumiOnly: "x" }), ...from("proxies", host.urn) };
  const key = { algorithm: "ED25519", ecdsaCurve: "P224", rsaBits: 2048 };
  const subject = stack([
    ...[provider("random"), team, host, other, proxied],
    pet("waits", { prefix: "the-host-pet" }, from("prefix", team.urn)),
    pet("child", { keepers: { a: "1" } }, { parent: host.urn, ignoreChanges: ['keepers["a"]', "keepers.*", "absent"] }),
    pet("reader", { prefix: "vpc-12345678" }, from("prefix", other.urn)),
    resource("tls:index/privateKey:PrivateKey", "key", key, { __meta: '{"schema_version":"1"}' }),
  ]);
  const { notes, resources } = await subject.move({ verify: false });
  const text = (name) => readFileSync(join(subject.out, name), "utf8").replace(/\s+/g, " ");
  expect(text("providers.tf")).toContain(
    'password = var.tls_proxy_password url = "http://${random_pet.host.id}.invalid"',
  );
  expect(text("override_resources.tf")).toContain('"child" { keepers = { a = "1" } depends_on = [random_pet.host]');
  expect(text("override_resources.tf")).toContain('ignore_changes = [keepers["a"], keepers]');
  expect(text("main.tf")).toContain("prefix = random_pet.host.id }");
  expect(text("main.tf")).not.toContain("depends_on");
  expect(resources.find(({ target }) => target === "random_pet.reader").pinned).toEqual(["prefix"]);
  expect(notes.join("\n")).toMatch(/only reads these.*StackReference::net[^]*left out: pulumiOnly[^]*names absent/);
  expect((await verify({ env, out: subject.out })).checks.filter(({ ok }) => !ok)).toEqual([]);
});

describe("assets", () => {
  test("a file is copied into the project, and a secret one is ignored by git", async () => {
    const sha = (kind, encoding = "hex") => createHash(kind).update("marker-text").digest(encoding);
    const local = mapping("local", ["local_file"], { source: { asset: { Kind: 0 } } });
    const filename = join(tempDir("made"), "copy.txt");
    writeFileSync(filename, "marker-text");
    const source = secret(asset({ path: "key.txt", hash: sha("sha256") }));
    const outputs = { id: sha("sha1"), filePermission: "0777", directoryPermission: "0777" };
    const subject = stack([provider("local"), resource("local:index/file:File", "f", { filename, source }, outputs)], {
      mappings: [local],
    });
    writeFileSync(join(subject.dir, "key.txt"), "marker-text");
    await expectEmptyPlan(subject);
    expect(subject.stored().attributes.source).toBe("assets/key.txt");
    expect(readFileSync(join(subject.out, "assets/key.txt"), "utf8")).toBe("marker-text");
    expect(readFileSync(join(subject.out, ".gitignore"), "utf8")).toContain("/assets/key.txt\n");
  });

  test("an archive of a folder and some text is packed", () => {
    const [dir, files] = [tempDir("handler"), new Map()];
    writeFileSync(join(dir, "main.py"), "pass");
    const assets = new Map([
      [".", { archive: true, path: "." }],
      ["lib/a.txt", { archive: false, text: "A" }],
    ]);
    const path = assetCollector(dir, files)({ archive: true, assets }, { kind: 2, format: 3 });
    const unpacked = Object.entries(unzipSync(files.get(path).bytes)).map(([name, bytes]) => [
      name,
      Buffer.from(bytes).toString(),
    ]);
    expect(Object.fromEntries(unpacked)).toEqual({ "lib/a.txt": "A", "main.py": "pass" });
  });
});

const recorded = corpusDir && join(corpusDir, "pulumi");
describe.runIf(recorded && existsSync(recorded))("recorded stacks", () => {
  const files = recorded && existsSync(recorded) ? readdirSync(recorded).filter((name) => name.endsWith(".json")) : [];

  test.each(files.filter((name) => name.startsWith("random-")))("%s has an empty plan", (name) =>
    expectEmptyPlan(stack(join(recorded, name))),
  );

  // The recorded certificate ran out in March 2026, and from then on both tools replace it.
  test.each(files.filter((name) => name.startsWith("tls-")))(
    "%s has an empty plan while its certificate is valid",
    async (name) => {
      const { deployment } = JSON.parse(
        readFileSync(join(recorded, name), "utf8").replace(/(?<="validityEndTime": ")\d{4}/, "2999"),
      );
      await expectEmptyPlan(stack(deployment.resources, { mappings: [mapping("tls", ["tls_self_signed_cert"])] }));
    },
  );

  test.each(files.filter((name) => name.startsWith("tls-")))("%s, as it is, renews only that", async (name) => {
    const subject = stack(join(recorded, name), { mappings: [mapping("tls", ["tls_self_signed_cert"])] });
    expect((await subject.move()).checks.filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(["no-changes"]);
    const forcing = tofu(subject.out, "plan").match(/^.*# forces replacement$/gm);
    expect(forcing).toEqual([expect.stringMatching(/ready_for_renewal += true -> false/)]);
  });

  test.each(files.filter((name) => /^(aws|gcp|cloudflare)-/.test(name)))(
    "%s is read, and refused for its true reasons",
    async (name) => {
      const [text, subject] = [readFileSync(join(recorded, name), "utf8"), stack(join(recorded, name))];
      const { resources } = await subject.inspect();
      const message = await refusalOf(subject);
      expect(resources.length).toBeGreaterThan(0);
      const unmapped = message
        .split("\n")
        .filter((line) => line.includes(`no mapping for the package ${name.split("-")[0]},`))
        .join();
      for (const { address } of resources) expect(unmapped).toContain(address.split("::").slice(2).join("::"));
      expect(/still encrypted/.test(message)).toBe(text.includes('"ciphertext"'));
      expect(/which is gone/.test(message)).toBe(text.includes('"path"') && text.includes('"hash"'));
    },
  );
});
