import type { Context, Element, Library } from "./library.ts";
import { rootOf } from "./path.ts";
import { resolveIn } from "./stacks.ts";

/** One entry of `depends_on` for each resource, data source and module in `target`. */
export function dependencies(library: Library, target: unknown): string[] {
  const { TerraformDataSource, TerraformModule, TerraformRemoteState, TerraformResource } = library;
  const construct = (typeof target === "object" && target !== null && rootOf(target)) || target;
  const inside = (construct as Partial<Element> | undefined)?.node?.findAll() ?? [];
  const kinds = [TerraformResource, TerraformDataSource, TerraformRemoteState, TerraformModule];
  const elements = inside.filter((one): one is Element => kinds.some((kind) => one instanceof kind));
  if (elements.length === 0) {
    throw new TypeError(
      "dependsOn takes resources, data sources, modules, constructs that hold them, and refs to them.",
    );
  }
  return elements.map((element) => {
    const produce = (context: Context): string | undefined => {
      const [owner, stack] = [element.cdktfStack, library.TerraformStack.of(context.scope)];
      // Terraform orders nothing between states, so the whole stack waits, and the entry is left out.
      if (owner !== stack) return void stack.addDependency(owner);
      return resolveIn(library, owner, (own) => own.resolve(element.fqn) as string).slice("${".length, -"}".length);
    };
    return library.Lazy.stringValue({ produce });
  });
}
