import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson, ValueError } from "@iac-interop/core-values";
import { equals, stringifyJson } from "@iac-interop/core-values/internal";
import { tempDir } from "@iac-interop/testbed";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeJson, decodeMsgpack, encodeJson, encodeMsgpack, typeFromJson } from "../src/index.ts";
import { damaged, tokens, unlessRefused } from "./damage.ts";

const rows = readFileSync(new URL("../../../vectors/msgpack.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const bytes = fc.uint8Array({ maxLength: 5 }).map((each) => Buffer.from(each).toString("latin1"));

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
});

test("input past a limit is refused in a heap of 64 MB", () => {
  const huge = join(tempDir(), "huge.tfstate");
  writeFileSync(huge, "");
  // A file with a hole, which takes no room on disk.
  truncateSync(huge, 2 ** 28 + 1);
  const script = `
    import { decodeJson, decodeMsgpack, readState, typeFromJson } from "@iac-interop/tf-bridge";
    import { readStateFile } from "@iac-interop/tf-bridge/internal";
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
      () => readState(Buffer.alloc(1e8, "\\n").fill("x", 1e8 - 1).toString("latin1")),
    ];
    for (const attempt of attempts) await (async () => attempt())().catch(({ message }) => console.log(message));`;
  const args = ["--max-old-space-size=64", "--input-type=module", "-e", script, huge];
  const said = execFileSync(process.execPath, args, { cwd: import.meta.dirname, encoding: "utf8" });
  const [size, depth, exponent] = [/limit of 256 MiB/, /may nest 500 deep/, /exponent must be/];
  expect(said.trim().split("\n")).toEqual(
    [size, size, size, size, depth, depth, depth, /ends early/, exponent, exponent, /line 100000000, column 1/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
});
