import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TERRAFORM_PROVIDER_SOURCE, terraformProvider } from "@iac-interop/core-resources";
import { equals, parseJson, stringifyJson, ValueError } from "@iac-interop/core-values";
import { tempDir } from "@iac-interop/testbed";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeJson, decodeMsgpack, encodeJson, encodeMsgpack, typeFromJson } from "../src/index.ts";
import { readState, StateError, writeState } from "../src/index.ts";
import { deploy, sample } from "./deploy.ts";

const rows = readFileSync(new URL("../../../vectors/msgpack.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** Text or bytes with a few runs overwritten, dropped or repeated. `filler` gives what is put in. */
const damaged = (whole, filler) =>
  fc
    .array(fc.tuple(fc.nat(whole.length), fc.nat(6), fc.oneof(filler, fc.nat(whole.length))), {
      minLength: 1,
      maxLength: 3,
    })
    .map((edits) =>
      edits.reduce(
        (text, [at, dropped, added]) =>
          text.slice(0, at) +
          (typeof added === "number" ? text.slice(added, added + 9) : added) +
          text.slice(at + dropped),
        whole,
      ),
    );
const tokens = fc.constantFrom("", ...'{}[]",:\\0-e.'.split(""), "null", "1e999999", "\\ud800", '"__proto__"', "\0");
const bytes = fc.uint8Array({ maxLength: 5 }).map((each) => Buffer.from(each).toString("latin1"));

/** What the reader gives, or undefined if it refuses with its own kind of error. */
function unlessRefused(kind, read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof kind) return undefined;
    throw error;
  }
}

describe("fuzz", () => {
  const cases = (field, filler, text = (each) => each) =>
    fc
      .constantFrom(...rows.filter((row) => typeof row[field] === "string"))
      .chain((row) => fc.tuple(fc.constant(typeFromJson(row.type)), damaged(text(row[field]), filler)));

  test("msgpack is refused, or gives a value that can be written and read again", () => {
    const latin = (hex) => Buffer.from(hex, "hex").toString("latin1");
    fc.assert(
      fc.property(cases("hex", bytes, latin), ([type, text]) => {
        const value = unlessRefused(ValueError, () => decodeMsgpack(Buffer.from(text, "latin1"), type));
        if (value) expect(decodeMsgpack(encodeMsgpack(value, type), type).type).toEqual(value.type);
      }),
      { numRuns: 10_000 },
    );
  });

  test("typed JSON likewise", () => {
    fc.assert(
      fc.property(cases("json", tokens), ([type, text]) => {
        const value = unlessRefused(ValueError, () => decodeJson(text, type));
        const written = value && unlessRefused(ValueError, () => encodeJson(value, type));
        if (written) expect(equals(decodeJson(written, type), value)).toBe(true);
      }),
      { numRuns: 10_000 },
    );
  });

  test("JSON is accepted exactly where JSON.parse accepts it, with the same contents", () => {
    fc.assert(
      fc.property(
        fc.json().chain((text) => damaged(text, tokens)),
        (text) => {
          const [ours, theirs] = [
            unlessRefused(ValueError, () => parseJson(text)),
            unlessRefused(SyntaxError, () => JSON.parse(text)),
          ];
          expect(ours === undefined).toBe(theirs === undefined);
          const written = ours !== undefined && unlessRefused(ValueError, () => stringifyJson(ours));
          if (written) expect(JSON.parse(written)).toEqual(theirs);
        },
      ),
      { numRuns: 5000 },
    );
  });

  test("in a large document, keys that share a hash or have escapes stay apart", () => {
    const keys = ["Aa", "BB", "", 'a"b', "a\\", "é\n", ...Array.from({ length: 9000 }, (_, i) => `k${i}`)];
    const text = JSON.stringify([0, 1].map(() => Object.fromEntries(keys.map((key, i) => [key, i]))));
    expect(stringifyJson(parseJson(text))).toBe(text);
    expect(() => parseJson(text.slice(0, text.lastIndexOf("k8999") + 2))).toThrow(/ends early/);
  });

  test("a state is refused for a stated reason and with no value quoted, or is read and written steadily", async () => {
    const schemas = await terraformProvider.schemas();
    const lookup = (source) => (source === TERRAFORM_PROVIDER_SOURCE ? schemas : undefined);
    const text = readFileSync(join(deploy(sample).dir, "terraform.tfstate"), "utf8");
    const password = /"result":"([^"]{8})/.exec(text)[1];
    const places = (json, path = []) => [
      path,
      ...Object.entries(typeof json === "object" && json ? json : {}).flatMap(([key, item]) =>
        places(item, [...path, key]),
      ),
    ];
    const misshapen = fc
      .tuple(fc.constantFrom(...places(JSON.parse(text)).slice(1)), fc.jsonValue({ maxDepth: 2 }))
      .map(([path, item]) => {
        const json = JSON.parse(text);
        path.slice(0, -1).reduce((parent, key) => parent[key], json)[path.at(-1)] = item;
        return JSON.stringify(json);
      });
    const seen = { read: 0, refused: 0 };
    fc.assert(
      fc.property(fc.oneof(damaged(text, tokens), misshapen), (given) => {
        let snapshot;
        try {
          snapshot = readState(given, lookup);
        } catch (error) {
          seen.refused++;
          expect(error).toBeInstanceOf(StateError);
          expect([TypeError, RangeError]).not.toContain(error.cause?.constructor);
          return void expect(error.message).not.toContain(password);
        }
        seen.read++;
        const written = unlessRefused(ValueError, () => writeState(snapshot));
        if (written) expect(writeState(readState(written, lookup))).toBe(written);
      }),
      { numRuns: 3000 },
    );
    expect(Math.min(seen.read, seen.refused)).toBeGreaterThan(300);
  });
});

test("input past a limit is refused in a heap of 64 MB", () => {
  const huge = join(tempDir(), "huge.tfstate");
  writeFileSync(huge, "");
  // A file with a hole, which takes no room on disk.
  truncateSync(huge, 2 ** 28 + 1);
  const script = `
    import { decodeJson, decodeMsgpack, readState, readStateFile, typeFromJson } from "@iac-interop/tf-bridge";
    const [dynamic, list, number] = ["dynamic", ["list", ["list", "string"]], "number"].map(typeFromJson);
    const long = () => Buffer.alloc(2 ** 28 + 1, " ").toString("latin1");
    const attempts = [
      () => readStateFile(process.argv[1]),
      () => readState(long()),
      () => decodeJson(long(), dynamic),
      () => decodeMsgpack(Buffer.alloc(2 ** 28 + 1), dynamic),
      () => readState('{"a":'.repeat(1e6)),
      () => decodeJson("[".repeat(1e7), dynamic),
      () => decodeMsgpack(Buffer.from("92c4092264796e616d696322".repeat(1e5), "hex"), dynamic),
      () => decodeMsgpack(Buffer.from("ddffffffffddffffffff", "hex"), list),
      () => decodeJson("1e999999999", number),
      () => decodeJson("9".repeat(1e7), number),
      () => readState(Buffer.alloc(1e8, "\\n").toString("latin1") + "x"),
    ];
    for (const attempt of attempts) await (async () => attempt())().catch(({ message }) => console.log(message));`;
  const args = ["--max-old-space-size=64", "--input-type=module", "-e", script, huge];
  const said = execFileSync(process.execPath, args, { cwd: import.meta.dirname, encoding: "utf8" });
  const [size, depth, exponent] = [/limit of 256 MiB/, /may nest 500 deep/, /exponent must be/];
  expect(said.trim().split("\n")).toEqual(
    [size, size, size, size, depth, depth, depth, /ends early/, exponent, exponent, /line 100000001, column 1/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
});
