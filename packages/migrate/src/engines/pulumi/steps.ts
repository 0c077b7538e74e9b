import type { CheckpointResource } from "@iac-interop/pulumi-adapter/internal/state";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import type { PlannedAction } from "@iac-interop/tf-bridge/internal";

export type Previewed = Awaited<ReturnType<PulumiCli["preview"]>>;

const PROVIDER = "pulumi:providers:";

export const isProvider = ({ type }: Pick<CheckpointResource, "type">): boolean => type.startsWith(PROVIDER);

/** The package of a provider's entry, such as `aws`. */
export const packageOf = ({ type }: CheckpointResource): string => type.slice(PROVIDER.length);

/** The URN of a resource's provider, or an empty text if it has none. */
export const providerUrnOf = ({ provider = "" }: { readonly provider?: string | undefined }): string =>
  provider.slice(0, provider.lastIndexOf("::"));

/** Terraform's word for a resource's steps in a preview. A step that is not known to be harmless counts as a change. */
export function actionOf(ops: readonly string[]): PlannedAction {
  const real = ops.filter((op) => op !== "same" && op !== "refresh");
  if (real.length === 0) return "no-op";
  if (real.includes("replace") || real.includes("create-replacement")) return "replace";
  if (real.includes("create")) return "create";
  return real.some((op) => op.startsWith("delete")) ? "delete" : "update";
}
