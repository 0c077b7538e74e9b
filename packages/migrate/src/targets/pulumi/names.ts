import { basename } from "node:path";
import type { Address, ProviderAddress } from "@iac-interop/core-resources/internal";
import { resourceUrn, type StackName } from "@iac-interop/pulumi-tf-host/internal";
import { providerType } from "../../model/project.ts";
import type { Plugins } from "./providers/choose.ts";

export interface StackId extends StackName {
  /** As Pulumi's `--stack` takes it, with its organization if it has one. */
  readonly reference: string;
  readonly plugins: Plugins;
}

/** The project is named after the source's folder, unless the stack is given as `organization/project/stack`. */
export function nameStack(sourceDir: string, reference: string): StackId {
  const parts = reference.split("/");
  if (parts.length > 3 || !parts.every((part) => /^\w[\w.-]{0,99}$/.test(part))) {
    throw new Error(
      `${JSON.stringify(reference)} cannot name a stack. Use letters, digits, "-", "_" and ".", as in dev or acme/network/dev.`,
    );
  }
  const folder = basename(sourceDir)
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[\W_]+|\W+$/g, "")
    .slice(0, 100);
  // Pulumi keeps its own name for its own settings.
  const own = folder === "" || folder.toLowerCase() === "pulumi" ? "infrastructure" : folder;
  return { reference, plugins: new Map(), stack: parts.at(-1)!, project: parts.length === 3 ? parts[1]! : own };
}

export function urnOf(stack: StackId, { address, provider }: { address: Address; provider: ProviderAddress }): string {
  const pkg = providerType(provider.source);
  const plugin = stack.plugins.get(pkg);
  const token = plugin?.kind === "official" ? plugin.mapping.resource(address.type)?.token : undefined;
  return resourceUrn(stack, pkg, address, token);
}
