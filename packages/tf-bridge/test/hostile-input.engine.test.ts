import { readFileSync } from "node:fs";
import { join } from "node:path";
import { terraformProvider } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { ValueError } from "@iac-interop/core-values";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readState, writeState } from "../src/index.ts";
import { StateError } from "../src/internal.ts";
import { deploy, sample } from "./deploy.ts";
import { damaged, tokens, unlessRefused } from "./damage.ts";

describe("fuzz", () => {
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
