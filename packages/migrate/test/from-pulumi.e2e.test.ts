// Engines: pulumi, aws
import { expect, test } from "vitest";
import { bridge, resource, stack, tofu } from "./checkpoints.ts";

test("imported inputs that conflict come out valid, and nested sets compare without order", async () => {
  const settings = { region: "us-east-1", skipCredentialsValidation: "true", skipRequestingAccountId: "true" };
  const zone = { availabilityZone: "us-east-1a", availabilityZoneId: "use1-az1" };
  const flags =
    "assignIpv6AddressOnCreation enableDns64 ipv6Native mapPublicIpOnLaunch enableResourceNameDnsARecordOnLaunch enableResourceNameDnsAaaaRecordOnLaunch";
  const unset = Object.fromEntries(flags.split(" ").map((name) => [name, false]));
  const common = { region: "us-east-1", tagsAll: {} };
  const subnet = resource(
    "aws:index/subnet:Subnet",
    "a",
    { vpcId: "vpc-1", cidrBlock: "10.0.0.0/24", ...zone },
    { ...common, ...unset, subnetId: "subnet-1", __meta: '{"schema_version":"1"}' },
  );
  const visibilityConfig = { cloudwatchMetricsEnabled: false, metricName: "m", sampledRequestsEnabled: false };
  const rule = (name, priority, labels) => ({
    ...{
      name,
      priority,
      visibilityConfig,
      action: { block: {} },
      statement: { geoMatchStatement: { countryCodes: ["NO"] } },
    },
    ruleLabels: labels.map((label) => ({ name: label })),
  });
  const group = resource(
    "aws:index/wafv2RuleGroup:Wafv2RuleGroup",
    "g",
    {
      name: "g",
      scope: "REGIONAL",
      capacity: 9,
      visibilityConfig,
      rules: [rule("a", 1, ["x", "y"]), rule("b", 2, [])],
    },
    {
      ...common,
      wafv2RuleGroupId: "g-1",
      arn: "arn:g",
      lockToken: "t",
      namePrefix: "",
      rules: [rule("b", 2, []), rule("a", 1, ["y", "x"])],
    },
  );
  const subject = stack([bridge("aws", "6.46.0", settings), subnet, group]);
  await subject.move({ verify: false });
  expect(subject.hcl()).toContain('availability_zone = "us-east-1a"');
  expect(subject.hcl()).not.toContain("availability_zone_id");
  expect(tofu(subject.out, "plan", "-refresh=false")).toMatch(/No changes/);
});
