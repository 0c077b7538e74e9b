import { bodyReferences, type Reference } from "@iac-interop/hcl";
import { type Declaration, inConditions, type Module, referencesIn, type Resource } from "@iac-interop/hcl/internal";
import { addressOf } from "../expression/reference.ts";

/** The address by which expressions name a declaration. Providers, outputs and checks get one too. */
export function addressOfDeclaration(declaration: Declaration): string {
  if (declaration.kind === "resource") return declaration.address;
  if (declaration.kind === "provider")
    return ["provider", declaration.name, ...(declaration.alias ? [declaration.alias] : [])].join(".");
  return `${{ variable: "var", local: "local", call: "module", output: "output", check: "check" }[declaration.kind]}.${declaration.name}`;
}

export const declarationsOf = ({ files }: Module): Declaration[] => files.flatMap((file) => file.declarations);

export function declarationOf(module: Module, reference: Reference): Declaration | undefined {
  const name = String(reference.steps[0]);
  if (reference.root === "var") return module.variables.get(name);
  if (reference.root === "local") return module.locals.get(name);
  return reference.root === "module" ? module.calls.get(name) : module.resources.get(addressOf(reference));
}

export const inProvisioners = ({ provisioners }: Resource): Reference[] =>
  provisioners.flatMap(({ body }) => bodyReferences(body));

/** All that a declaration refers to, but for a variable's validations, which are compiled apart from it. */
export function referencesOf(declaration: Declaration): Reference[] {
  switch (declaration.kind) {
    case "variable":
      return referencesIn(declaration.supplied);
    case "local":
      return referencesIn(declaration.value);
    case "output":
      return [...referencesIn(declaration.value), ...declaration.dependsOn, ...inConditions(declaration.preconditions)];
    case "provider":
      return [...referencesIn(declaration.forEach), ...bodyReferences(declaration.body)];
    case "check":
      return inConditions(declaration.asserts);
    case "call": {
      const { count, forEach, enabled, dependsOn } = declaration;
      return [
        ...referencesIn(
          count,
          forEach,
          enabled,
          ...(declaration.providers ?? []).map(({ parent }) => parent.key),
          ...declaration.arguments.map(({ value }) => value),
        ),
        ...dependsOn,
      ];
    }
    case "resource": {
      const { count, forEach, enabled, dependsOn, body, lifecycle } = declaration;
      const conditions = inConditions([...lifecycle.preconditions, ...lifecycle.postconditions]);
      return [
        ...referencesIn(count, forEach, enabled, lifecycle.preventDestroyIf, ...lifecycle.replaceTriggeredBy),
        ...bodyReferences(body),
        ...inProvisioners(declaration),
        ...referencesIn(declaration.provider.key),
        ...dependsOn,
        ...conditions,
      ];
    }
  }
}

/** The declarations that these references reach, looking through those that `passes` accepts. */
export function reached(
  module: Module,
  from: readonly Reference[],
  passes: (declaration: Declaration) => boolean,
): Set<Declaration> {
  const found = new Set<Declaration>();
  // An explicit stack, since a chain of locals can be thousands long.
  for (const waiting = from.toReversed(); waiting.length > 0;) {
    const declaration = declarationOf(module, waiting.pop()!);
    if (!declaration || found.has(declaration)) continue;
    found.add(declaration);
    if (passes(declaration)) waiting.push(...referencesOf(declaration).toReversed());
  }
  return found;
}

export const isManaged = (declaration: Declaration): boolean =>
  declaration.kind === "resource" && declaration.mode === "managed";

/** The resources and module calls that these references lead to, through locals and data sources. */
export function deployedBehind(module: Module, from: readonly Reference[]): Declaration[] {
  const deploys = (declaration: Declaration): boolean => isManaged(declaration) || declaration.kind === "call";
  return [...reached(module, from, (declaration) => !deploys(declaration))].filter(deploys);
}
