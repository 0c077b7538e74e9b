import { expect, it } from "vitest";
import { dataSourceNames, generateSdk, readSdkManifest, resourceNames } from "../src/sdk/index.ts";
import { co, contents } from "./awkward-provider.ts";

it("names classes and functions as the bridge does", () => {
  expect(resourceNames("aws", "aws_s3_bucket")).toEqual({ class: "S3Bucket", args: "S3BucketArgs" });
  expect(dataSourceNames("aws", "aws_region")).toMatchObject({ read: "getRegion", readOutput: "getRegionOutput" });
});

it("can be generated again from its manifest", () => {
  const files = generateSdk(contents, co);
  expect(generateSdk(readSdkManifest(files.get("sdks/co/sdk.json")), co)).toEqual(files);
  expect(() => generateSdk({ ...contents, resources: ["co_nothing"] }, co)).toThrow("has no resource type co_nothing");
});
