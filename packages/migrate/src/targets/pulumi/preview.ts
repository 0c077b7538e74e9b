import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import type { Previewed } from "../../engines/pulumi/steps.ts";

/** A preview in which each resource that the program renames by an alias has the URN that it has in state. */
export async function previewOf(cli: PulumiCli, stack: string, refresh = true): Promise<Previewed> {
  const previewed = await cli.preview(stack, { refresh });
  const stored = new Map(
    previewed.preview.steps.flatMap(({ oldState, newState }) =>
      oldState && newState && oldState.urn !== newState.urn ? [[newState.urn, oldState.urn] as const] : [],
    ),
  );
  if (stored.size === 0) return previewed;
  function renamed<T>(node: T): T {
    if (typeof node === "string") {
      // A provider is referred to by its URN and its id.
      const cut = node.lastIndexOf("::");
      const provider = stored.get(node.slice(0, cut));
      return (stored.get(node) ?? (provider ? provider + node.slice(cut) : node)) as T;
    }
    if (typeof node !== "object" || node === null) return node;
    if (Array.isArray(node)) return node.map(renamed) as T;
    return Object.fromEntries(Object.entries(node).map(([key, item]) => [key, renamed(item)])) as T;
  }
  return { preview: renamed(previewed.preview), plan: new Map(renamed([...previewed.plan])) };
}
