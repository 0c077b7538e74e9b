import fc from "fast-check";
import { expect, test } from "vitest";
import {
  configAddress,
  formatAddress,
  formatProviderAddress,
  parseAddress,
  parseModule,
  parseProviderAddress,
} from "../src/internal.ts";

const name = fc.constantFrom("a", "module", "data", "with-dash", "é_1");
const pieces = fc.array(fc.constantFrom("$", "%", "{", '"', "\\", "]", ".", "\n", "::")).map((parts) => parts.join(""));
const key = fc.oneof(fc.nat(), fc.string({ unit: "binary" }), pieces);
const step = fc.record({ name, key }, { requiredKeys: ["name"] });

test("every address is read back as it was", () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 3 }), fc.constantFrom("managed", "data"), step, (module, mode, own) => {
      const address = { module, mode, type: "aws_vpc", ...own };
      expect(parseAddress(formatAddress(address))).toEqual(address);
    }),
    { numRuns: 1000 },
  );
});

test("a configuration address has no keys", () => {
  expect(configAddress(parseAddress('module.a["x"].data.t.b[0]'))).toBe("module.a.data.t.b");
});

test.each(['provider["r.io/n/aws"]', 'module.a.provider["r.io/n/aws"].west["x"]', "provider.aws.west"])(
  "%s",
  (text) => {
    expect(formatProviderAddress(parseProviderAddress(text))).toBe(text);
  },
);

test.each(["", "a", "a.b.c", "a[0].b", "a.b[", "a.b.", "module.a", "data[0].a.b"])("%j is no resource", (text) => {
  expect(() => parseAddress(text)).toThrow(/not the address of a resource/);
});

test("a resource is no module, and no provider", () => {
  expect(() => parseModule("a.b")).toThrow(/of a module/);
  expect(() => parseProviderAddress("a.b")).toThrow(/of a provider/);
});
