import * as iam from "@aws-sdk/client-iam";
import { defineResource } from "@iac-interop/core-resources";
import { fromJs, parseJson, t, valueFromJson } from "@iac-interop/core-values";
import { stringifyJson, valueToJson } from "@iac-interop/core-values/internal";

const client = new iam.IAMClient();

// Unlike JSON.stringify and JSON.parse, these keep every digit of a number.
const toText = (document: unknown): string => stringifyJson(valueToJson(fromJs(document)));
const fromText = (text: string) => valueFromJson(parseJson(text));

/** IAM keeps five versions at most, and deletes no policy that has several. */
async function dropOldVersions(PolicyArn: string): Promise<void> {
  const { Versions = [] } = await client.send(new iam.ListPolicyVersionsCommand({ PolicyArn }));
  for (const { VersionId, IsDefaultVersion } of Versions) {
    if (!IsDefaultVersion) await client.send(new iam.DeletePolicyVersionCommand({ PolicyArn, VersionId }));
  }
}

export const iamPolicy = defineResource({
  inputs: { name: t.string(), policy: t.dynamic().describe("The policy document, as an object") },
  replaceOn: ["name"],
  async create({ name, policy }) {
    const { Policy } = await client.send(
      new iam.CreatePolicyCommand({ PolicyName: name, PolicyDocument: toText(policy) }),
    );
    return { id: Policy!.Arn! };
  },
  async read({ id: PolicyArn }) {
    try {
      const { Policy } = await client.send(new iam.GetPolicyCommand({ PolicyArn }));
      const { PolicyVersion } = await client.send(
        new iam.GetPolicyVersionCommand({ PolicyArn, VersionId: Policy!.DefaultVersionId }),
      );
      return { name: Policy!.PolicyName, policy: fromText(decodeURIComponent(PolicyVersion!.Document!)) };
    } catch (error) {
      if (error instanceof iam.NoSuchEntityException) return null;
      throw error;
    }
  },
  async update({ id: PolicyArn, policy }) {
    await dropOldVersions(PolicyArn);
    await client.send(
      new iam.CreatePolicyVersionCommand({ PolicyArn, PolicyDocument: toText(policy), SetAsDefault: true }),
    );
  },
  async delete({ id: PolicyArn }) {
    await dropOldVersions(PolicyArn);
    await client.send(new iam.DeletePolicyCommand({ PolicyArn }));
  },
});
