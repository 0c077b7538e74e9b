import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { terraformProvider } from "@iac-interop/core-resources";
import {
  formatAddress,
  parseAddress,
  parseProviderAddress,
  TERRAFORM_PROVIDER_SOURCE,
} from "@iac-interop/core-resources/internal";
import { fromJs, get, parseJson, reveal, secret, secretPaths, toJs } from "@iac-interop/core-values";
import { impliedType, markPaths } from "@iac-interop/core-values/internal";
import { corpusDir, providerBinary } from "@iac-interop/testbed";
import { beforeAll, describe, expect, test } from "vitest";
import { launchProvider, readState, writeState } from "../src/index.ts";
import { StateError } from "../src/internal.ts";
import { deploy, sample } from "./deploy.ts";

const known = new Map();
const schemas = (source) => known.get(source);
let project, text;

beforeAll(async () => {
  known.set(TERRAFORM_PROVIDER_SOURCE, await terraformProvider.schemas());
  for (const name of ["random", "null", "local"]) {
    const provider = await launchProvider(providerBinary(name));
    for (const host of ["registry.opentofu.org", "registry.terraform.io"])
      known.set(`${host}/hashicorp/${name}`, await provider.schemas());
    await provider.close();
  }
  project = deploy(sample);
  text = readFileSync(join(project.dir, "terraform.tfstate"), "utf8");
});

const find = (snapshot, name) => snapshot.instances.find(({ address }) => address.name === name);

describe.each([
  ["with", schemas],
  ["without", undefined],
])("%s schemas", (_, lookup) => {
  test("OpenTofu's state comes back", () => {
    // With no schema, the keys of a dynamic value's `{value, type}` are sorted like any others.
    const form = lookup ? (state) => state.trim() : parseJson;
    expect(form(writeState(readState(text, lookup)))).toEqual(form(text));
  });

  test("addresses are those that OpenTofu lists", () => {
    const listed = project.run("state", "list").trim().split("\n");
    expect(
      readState(text, lookup)
        .instances.map(({ address }) => formatAddress(address))
        .sort(),
    ).toEqual(listed.sort());
  });

  test("a secret inside a dynamic value is marked", () => {
    expect(String(find(readState(text, lookup), "mixed").value)).toMatch(/"input" = .*"hush" = \[secret\].*"output"/);
  });

  const folders = ["tfstate", "generated"]
    .map((name) => join(corpusDir ?? "", name))
    .filter((dir) => corpusDir && existsSync(dir));
  const files = folders.flatMap((dir) =>
    readdirSync(dir)
      .filter((name) => name.endsWith(".tfstate"))
      .map((name) => [name, join(dir, name)]),
  );
  test.for(files)("nothing is lost from %s", ([, file]) => {
    const original = readFileSync(file, "utf8");
    expect(parseJson(writeState(readState(original, lookup)))).toEqual(parseJson(original));
  });
});

test("with schemas, values are typed and a copied secret is marked", () => {
  const { value, raw } = find(readState(text, schemas), "mixed");
  expect(raw).toBeUndefined();
  expect(secretPaths(value)).toEqual(["input.hush", "output.hush"]);
  expect(toJs(get(value, "input.big"))).toBe(9007199254740993n);
  expect(get(value, "input.set").type.kind).toBe("set");
});

test("an instance that does not fit its schema keeps its document", () => {
  const altered = text.replace('"bcrypt_hash":', '"novel":1,"bcrypt_hash":');
  const snapshot = readState(altered, schemas);
  expect(find(snapshot, "db").raw).toBe("json");
  expect(secretPaths(find(snapshot, "db").value)).toContain("result");
  expect(parseJson(writeState(snapshot))).toEqual(parseJson(altered));
});

test("a new mark is written", () => {
  const snapshot = readState(text, schemas);
  const instance = find(snapshot, "db");
  const written = writeState({
    ...snapshot,
    instances: [{ ...instance, value: markPaths(instance.value, [["length"]]) }],
  });
  expect(secretPaths(find(readState(written), "db").value)).toContain("length");
});

test("OpenTofu finds nothing to change in a Snapshot made from nothing", () => {
  const made = deploy(
    { "main.tf": 'resource "terraform_data" "a" { input = { k = sensitive("v") } }' },
    { apply: false },
  );
  const input = fromJs({ k: secret("v") });
  const instance = {
    address: parseAddress("terraform_data.a"),
    provider: parseProviderAddress(`provider["${TERRAFORM_PROVIDER_SOURCE}"]`),
    value: fromJs({ id: "1", input, output: reveal(input), triggers_replace: null }),
    schemaType: impliedType(schemas(TERRAFORM_PROVIDER_SOURCE).resources.get("terraform_data").block),
    schemaVersion: 0,
    status: "ready",
    dependencies: [],
    createBeforeDestroy: false,
  };
  made.write("terraform.tfstate", writeState({ lineage: "l", serial: 1, instances: [instance], outputs: new Map() }));
  expect(made.run("plan", "-detailed-exitcode")).toContain("No changes");
});

test("a byte-order mark, CRLF and indentation change nothing", () => {
  const saved = `\uFEFF${text.replaceAll('{"mode"', '\r\n  {"mode"')}\r\n`;
  expect(writeState(readState(saved))).toBe(writeState(readState(text)));
});

test.each([
  ["empty", () => " \n", /is empty/],
  ["truncated", () => text.slice(0, 900), /truncated or damaged .*ends early/],
  ["newer", () => text.replace('"version":4', '"version":5'), /format version 5.*newer release/],
  ["older", () => '{"version":3,"modules":[]}', /0\.11 or earlier/],
  [
    "encrypted",
    () => '{"serial":1,"lineage":"x","meta":{},"encrypted_data":"AA==","encryption_version":"v0"}',
    /is encrypted/,
  ],
  ["show -json", () => project.run("show", "-json"), /output of `show -json`/],
  ["UTF-16", () => Buffer.from(text, "utf16le").toString(), /not UTF-8/],
  ["other JSON", () => "[]", /not a Terraform state/],
  ["misshapen", () => text.replace('"mode":"managed"', '"mode":1'), /damaged: "mode" of a resource/],
])("refuses a state that is %s", (_, make, message) => {
  expect(() => readState(make())).toThrow(StateError);
  expect(() => readState(make())).toThrow(message);
});
