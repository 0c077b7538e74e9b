import { cpSync, lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { formatKey } from "@iac-interop/core-resources/internal";
import { parseJson } from "@iac-interop/core-values";
import { JsonNumber } from "@iac-interop/core-values/internal";
import { expect } from "vitest";

/** Copies the project that is written by hand, perhaps with another program, and lends it the checkout's packages. */
export function copySite(dir, program) {
  cpSync(new URL("../fixtures/site", import.meta.url), dir, { recursive: true });
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(dir, "node_modules"));
  if (program) writeFileSync(join(dir, "index.js"), program);
}

export const failedChecks = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);

export function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  expect(text).toMatch(from);
  writeFileSync(file, text.replace(from, to));
}

/** Every file and folder with its time of modification. Links are not followed. */
export const stamps = (dir) =>
  readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name);
    return [[path, lstatSync(path).mtimeMs], ...(entry.isDirectory() ? stamps(path) : [])];
  });

export const hclOf = (dir) =>
  readdirSync(dir)
    .filter((name) => name.endsWith(".tf"))
    .map((name) => readFileSync(join(dir, name), "utf8"))
    .join("\n");

/** What a state file holds of each managed instance, by its address. Numbers stay text, so that none is rounded. */
export function instancesIn(dir) {
  const plain = (json) =>
    json instanceof Map
      ? Object.fromEntries(Array.from(json, ([key, item]) => [key, plain(item)]))
      : Array.isArray(json)
        ? json.map(plain)
        : json;
  const { resources } = plain(parseJson(readFileSync(join(dir, "terraform.tfstate"), "utf8")));
  const entries = resources
    .filter(({ mode }) => mode === "managed")
    .flatMap(({ module, type, name, instances }) =>
      instances.map(({ index_key: key, attributes, schema_version, private: bytes }) => [
        `${module ? `${module}.` : ""}${type}.${name}${formatKey(key instanceof JsonNumber ? Number(key.text) : key)}`,
        { attributes, schema_version, bytes },
      ]),
    );
  return Object.fromEntries(entries);
}

/** `there` and `home` are the reports of the two legs, which between them tell each instance's new address. */
export function expectSameInstances(original, there, home) {
  const addresses = new Map(home.resources.map(({ address, target }) => [address, target]));
  const returned = instancesIn(home.target.path);
  const byOldAddress = there.resources.map(({ address, target }) => [address, returned[addresses.get(target)]]);
  expect(Object.keys(returned)).toHaveLength(byOldAddress.length);
  expect(Object.fromEntries(byOldAddress)).toEqual(original);
}
