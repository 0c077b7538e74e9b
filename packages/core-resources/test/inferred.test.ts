import { fileURLToPath } from "node:url";
import { typeErrors } from "@iac-interop/testbed";
import { expect, it } from "vitest";

it("infers the types of handlers from the builders", () => {
  expect(typeErrors([fileURLToPath(new URL("fixtures/inferred.ts", import.meta.url))])).toEqual([]);
});
