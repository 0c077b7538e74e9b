// Engines: aws
import { engineEnv, expectedFiles, providerBinary, readFiles } from "@iac-interop/testbed";
import { launchProvider } from "@iac-interop/tf-bridge";
import { expect, test } from "vitest";
import { record, RECORDED } from "./recorded-schemas.ts";

// To add a type, add a line such as ["resources","aws_vpc"] to its provider's file, and run this with --update.
test("the recorded schemas are those of the real providers", async () => {
  const real = {};
  for (const [file, text] of Object.entries(readFiles(RECORDED))) {
    const provider = await launchProvider(providerBinary(file.replace(".jsonl", "")), { env: engineEnv() });
    real[file] = record(text, await provider.schemas().finally(() => provider.close()));
  }
  expect(Object.keys(real)).toContain("aws.jsonl");
  expect(real).toEqual(expectedFiles(RECORDED, real));
});
