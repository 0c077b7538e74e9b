import type { CompileOptions } from "../../program.ts";
import * as js from "../../tree/build.ts";
import { camel, Names } from "../../tree/names.ts";
import type { Property } from "../../tree/nodes.ts";
import { addressOfDeclaration } from "../declaration/references.ts";
import type { Scope } from "../scope.ts";

// A source such as cdktf groups its blocks with no module between them. Each group becomes a component, and the blocks
// stay in the root, where they can go on referring to each other.

export const COMPONENTS_FILE = "components.ts";

/** Where a resource or a module call of the root stands. */
export interface Grouping {
  /** The groups around it, from the outermost. Each is a name such as a module call has. */
  readonly groups: readonly string[];
  /** Its name inside the innermost. */
  readonly name: string;
}

const constants = new WeakMap<CompileOptions, ReadonlyMap<string, string>>();

/** By each group's dotted path, and each after its parent, the constant that holds its component. */
export function componentNames(options: CompileOptions): ReadonlyMap<string, string> {
  if (!constants.has(options)) {
    const names = new Names();
    const paths = [...(options.grouping?.values() ?? [])].flatMap(({ groups }) =>
      groups.map((_, i) => groups.slice(0, i + 1)),
    );
    constants.set(
      options,
      new Map(
        paths.map((path) => [
          path.join("."),
          names.take(path.join("."), camel(...path), camel(...path, "component")).name,
        ]),
      ),
    );
  }
  return constants.get(options)!;
}

function groupingOf({ unit, declaration }: Scope): Grouping | undefined {
  return unit.isRoot ? unit.compilation.options.grouping?.get(addressOfDeclaration(declaration)) : undefined;
}

/** The name in Pulumi of the block that is being compiled, if it has a grouping. */
export function groupedName(scope: Scope): string | undefined {
  const grouping = groupingOf(scope);
  return grouping && [...grouping.groups, grouping.name].join(".");
}

export function groupOption(scope: Scope): Property[] {
  const constant = componentNames(scope.unit.compilation.options).get(groupingOf(scope)?.groups.join(".") ?? "");
  return constant ? [js.property("parent", js.member(scope.unit.compilation.components(), constant))] : [];
}
