import type { Address, ProviderAddress } from "@iac-interop/core-resources/internal";
import { resourceUrn, type StackName } from "@iac-interop/pulumi-tf-host/internal";
import { providerType } from "../../model/project.ts";
import { refusal } from "../../text/diagnostics.ts";
import { runnerOf, type Runners } from "./providers/runner.ts";

export interface StackId extends StackName {
  /** As Pulumi's `--stack` takes it, with its organization if it has one. */
  readonly reference: string;
  readonly runners: Runners;
}

/** The project gets `name`, as far as Pulumi allows it, unless the stack is given as `organization/project/stack`. */
export function nameStack(name: string, reference: string): Omit<StackId, "runners"> {
  const parts = reference.split("/");
  if (parts.length > 3 || !parts.every((part) => /^\w[\w.-]{0,99}$/.test(part))) {
    throw refusal(
      "invalid-flag",
      `${JSON.stringify(reference)} cannot name a stack.`,
      `Use letters, digits, "-", "_" and ".", as in dev or acme/network/dev.`,
    );
  }
  const folder = name
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[\W_]+|\W+$/g, "")
    .slice(0, 100);
  // Pulumi keeps its own name for its own settings.
  const own = folder === "" || folder.toLowerCase() === "pulumi" ? "infrastructure" : folder;
  return { reference, stack: parts.at(-1)!, project: parts.length === 3 ? parts[1]! : own };
}

export function urnOf(stack: StackId, { address, provider }: { address: Address; provider: ProviderAddress }): string {
  const { token } = runnerOf(stack.runners, { provider }).layout.resources.byType(address.type);
  return resourceUrn(stack, providerType(provider.source), address, token);
}
