// Engines: aws
import * as core from "@iac-interop/core-resources";
import { fromJs, get } from "@iac-interop/core-values";
import { engineEnv, providerBinary } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { launchProvider } from "../src/index.ts";

test("the aws provider plans a write-only value as null, and has identities", async () => {
  const provider = await launchProvider(providerBinary("aws"), { env: engineEnv() });
  onTestFinished(() => provider.close());
  const offline = {
    skip_credentials_validation: true,
    skip_requesting_account_id: true,
    skip_metadata_api_check: true,
  };
  await core.configureProvider(
    provider,
    fromJs({ region: "eu-west-1", access_key: "test", secret_key: "test", ...offline }),
  );
  const type = "aws_ssm_parameter";
  const config = fromJs({ name: "a", type: "SecureString", value_wo: "hunter2", value_wo_version: 1 });
  const change = await core.planChange(provider, { type, config });
  expect([change.action, get(change.planned, "value_wo").isNull]).toEqual(["create", true]);
  const schemas = await provider.schemas();
  expect(schemas.resources.get(type).block.attributes.get("value_wo").writeOnly).toBe(true);
  expect([...schemas.identities.get(type).type.attributes.keys()]).toContain("name");
});
