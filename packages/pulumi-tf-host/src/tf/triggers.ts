import type { Watch } from "@iac-interop/pulumi-adapter/internal/program";
import * as pulumi from "@pulumi/pulumi";
import { watches } from "../program/lifecycle.ts";

type Instances =
  pulumi.CustomResource | readonly pulumi.CustomResource[] | Readonly<Record<string, pulumi.CustomResource>>;

/**
 * An entry of `replace_triggered_by`, for the `replacementTrigger` of a resource on our host. It fires when an update
 * changes or replaces one of these resources. With a path, in Terraform's names, that attribute must change.
 */
export function changeOf(instances: Instances | null, ...path: (string | number)[]): unknown {
  const resources = pulumi.Resource.isInstance(instances) ? [instances] : Object.values(instances ?? []);
  const watch: Watch = { resources, path };
  watches.add(watch);
  return watch;
}
