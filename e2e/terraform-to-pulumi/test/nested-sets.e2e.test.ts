// Engines: pulumi, bridge, aws
// LocalStack has no WAFv2, so the real aws provider talks to this stand-in, which gives its sets in another order.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { awsEnv, tempDir, withBridge } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openWorkbench } from "../src/workbench.ts";

const named = { Id: "g-1", ARN: "arn:aws:wafv2:us-east-1:000000000000:regional/rulegroup/g/g-1" };
const writes = [];
let group;
const answers = {
  CreateRuleGroup: (given) => ((group = given), { Summary: { ...named, Name: given.Name, LockToken: "t" } }),
  ListTagsForResource: () => ({ TagInfoForResource: { TagList: [] } }),
  GetRuleGroup() {
    for (const rule of group.Rules.reverse()) rule.RuleLabels.reverse();
    return { RuleGroup: { ...group, ...named }, LockToken: "t" };
  },
};
const waf = createServer(async (request, response) => {
  const action = request.headers["x-amz-target"].split(".")[1];
  if (!/^(Get|List)/.test(action)) writes.push(action);
  response.setHeader("content-type", "application/x-amz-json-1.1");
  response.end(JSON.stringify(answers[action](await json(request))));
});

const VISIBILITY = `visibility_config {
  cloudwatch_metrics_enabled = false
  metric_name                = "m"
  sampled_requests_enabled   = false
}`;
const MAIN = `provider "aws" {
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
variable "rules" {
  type    = list(object({ name = string, priority = number, labels = list(string) }))
  default = [{ name = "a", priority = 1, labels = ["x", "y"] }, { name = "b", priority = 2, labels = ["z"] }]
}
resource "aws_wafv2_rule_group" "g" {
  name     = "g"
  scope    = "REGIONAL"
  capacity = 9
  ${VISIBILITY}
  dynamic "rule" {
    for_each = var.rules
    content {
      name     = rule.value.name
      priority = rule.value.priority
      action {
        block {}
      }
      statement {
        geo_match_statement { country_codes = ["NO"] }
      }
      dynamic "rule_label" {
        for_each = rule.value.labels
        content { name = rule_label.value }
      }
      ${VISIBILITY}
    }
  }
}
`;

const source = tempDir("waf");
let bench, env;
const run = (cwd, program, args, options) => bench.run(cwd, program, args, { ...options, env });

beforeAll(async () => {
  await once(waf.listen(0, "127.0.0.1"), "listening");
  bench = await openWorkbench({ cloud: false });
  env = { ...withBridge(bench.env), ...awsEnv(`http://127.0.0.1:${waf.address().port}`) };
  writeFileSync(join(source, "main.tf"), MAIN);
  await run(source, "tofu", ["init"]);
  await run(source, "tofu", ["apply", "-auto-approve"]);
});
afterAll(() => Promise.all([bench?.stop(), waf.close()]));

test.each(["hosted", "bridge"])("WAFv2's nested sets compare without order, on %s", async (providers) => {
  const out = join(tempDir("out"), "waf");
  const flags = ["--to", "pulumi", "--providers", providers, "--out", out, "--json"];
  const { error, checks } = JSON.parse(await run(".", "iac-interop", ["migrate", source, ...flags], { reject: false }));
  expect(error).toBeUndefined();
  expect(checks.map(({ problems }) => problems)).toEqual(Array(9).fill([]));

  async function changesWith(labels) {
    const rules = [
      { name: "b", priority: 2, labels: ["z"] },
      { name: "a", priority: 1, labels },
    ];
    const config = ["--config", `rules=${JSON.stringify(rules)}`];
    const { steps } = JSON.parse(await run(out, "pulumi", ["preview", "--stack", "dev", "--json", ...config]));
    return steps.filter(({ op }) => op !== "same" && op !== "refresh").map(({ op }) => op);
  }
  expect(await changesWith(["y", "x"])).toEqual([]);
  expect(await changesWith(["y", "other"])).toEqual(["update"]);
  expect(writes).toEqual(["CreateRuleGroup"]);
});
