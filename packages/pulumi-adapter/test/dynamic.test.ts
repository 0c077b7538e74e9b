import { fileURLToPath } from "node:url";
import { typeErrors } from "@iac-interop/testbed";
import { expect, it } from "vitest";
import { dynamicResource } from "../src/index.ts";

it("refuses a secret that is not an output", () => {
  expect(() => dynamicResource({}, { outputs: ["password"], secrets: ["pasword"] })).toThrow(/"pasword" is not one/);
});

it("infers the types of classes from a definition", () => {
  expect(typeErrors([fileURLToPath(new URL("fixtures/inferred.ts", import.meta.url))])).toEqual([]);
});
