import { listState, secretPaths } from "../../engines/terraform/deployment.ts";
import { edgesOf } from "../../model/edges.ts";
import type { Deployment } from "../../model/estate.ts";
import type { Report } from "../../model/report.ts";
import type { RecoveredStack } from "./recovered.ts";
import type { StackPlan } from "./source-plan.ts";
import type { PulumiStack } from "./stack.ts";
import type { StackHcl } from "./translate.ts";

export function originOf({ file, dir, name, version, hash }: PulumiStack): Report["source"] {
  return { path: file ?? dir, tool: "pulumi", ...(version && { version }), workspace: name, lineage: hash, serial: 0 };
}

/** A recovered stack as a deployment. Its state stands for its program too, and `source-clean` shows that they agree. */
export function stackDeployment(
  stack: PulumiStack,
  { resources: byAddress, providers, outputs, secrets }: RecoveredStack,
  { blocks, pinned }: StackHcl,
  plan: () => Promise<StackPlan>,
): Deployment {
  const resources = [...byAddress.values()];
  const snapshot = { lineage: stack.hash, serial: 0, instances: resources.map(({ instance }) => instance), outputs };
  const labels = blocks.flatMap(({ block }) => block.labels);
  return {
    origin: originOf(stack),
    revision: { hash: stack.hash },
    snapshot,
    declared: new Map(
      resources.map(({ address, preventDestroy, ignoreChanges }) => [
        address,
        { block: address, preventDestroy, ignoreChanges },
      ]),
    ),
    edges: edgesOf(resources.map(({ address, instance }) => [address, instance.dependencies])),
    restless: new Set(resources.flatMap(({ address, instance }) => (instance.status === "tainted" ? address : []))),
    privateVariables: new Set(),
    secrets,
    names: new Set([
      "default",
      stack.name,
      stack.projectName,
      ...labels,
      ...providers.flatMap(({ address }) => address.alias ?? []),
    ]),
    managedFiles: new Set(),
    givenVariables: new Map(),
    resources: resources.map(({ entry, address, instance, marked }) => ({
      address: entry.urn,
      type: entry.type,
      secrets: secretPaths(marked),
      pinned: pinned.get(address)!,
      instance: { ...instance, value: marked },
    })),
    outputs: listState(snapshot).outputs,
    async plan() {
      const own = await plan();
      // In Terraform, `create_before_destroy` spreads to all that such a resource depends on.
      const spread = [...own.createFirst].flatMap((each) => [each, ...byAddress.get(each)!.instance.dependencies]);
      return { ...own, createFirst: new Set(spread) };
    },
    currentRevision: async () => ({ hash: await stack.currentHash() }),
  };
}
