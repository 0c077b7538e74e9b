import type { Type } from "@iac-interop/core-values";
import { memberTypes } from "@iac-interop/core-values/internal";
import { asReference, children, type Expression } from "@iac-interop/hcl";
import type { ConfigBody, Declaration, Module, ModuleCall, Resource } from "@iac-interop/hcl/internal";
import { declarationOf, deployedBehind, isManaged } from "./declaration/references.ts";
import { stepsToName } from "./expression/reference.ts";
import { shapeRules } from "./expression/shape-rules.ts";

// Which dependencies the program carries whatever its variables are. This reads the source, and not the generated
// code, so that a check can hold one against the other.

/** A module at one place in the tree of calls. */
interface Site {
  readonly module: Module;
  readonly prefix: string;
  readonly caller?: { readonly site: Site; readonly call: ModuleCall };
}
type Found = readonly [Site, Resource];
/** The declarations that have been met, each with the search inside it. */
type Seen = Map<string, () => Found[]>;

const below = (site: Site, call: ModuleCall): Site => ({
  module: call.module,
  prefix: `${site.prefix}module.${call.name}.`,
  caller: { site, call },
});
const dropsMembers = (type: Type): boolean => type.kind === "object" || memberTypes(type).some(dropsMembers);

/** The resources whose values always flow into an expression that is used whole. `each` is the block's `for_each`. */
function flowing(site: Site, node: Expression, each: Expression | undefined, seen: Seen): Found[] {
  const all = (nodes: readonly Expression[]): Found[] => nodes.flatMap((inner) => flowing(site, inner, each, seen));
  switch (node.kind) {
    case "template":
      return all(node.parts.flatMap((part) => (part.kind === "interpolation" ? [part.expression] : [])));
    case "conditional":
      return all([node.condition]);
    case "binary":
      // A comparison with null looks no further than the top of a value.
      if ([node.left, node.right].some(({ kind }) => kind === "null")) return [];
      return all(node.operator === "&&" || node.operator === "||" ? [node.left] : [node.left, node.right]);
    case "call":
      return shapeRules.has(node.name) || ["try", "can", "issensitive"].includes(node.name) ? [] : all(node.args);
    case "tuple":
    case "object":
    case "unary":
    case "parentheses":
      return all(children(node) as Expression[]);
    case "attribute":
    case "index":
    case "splat":
      return referenced(site, node, each, seen);
    default:
      return [];
  }
}

function referenced(site: Site, node: Expression, each: Expression | undefined, seen: Seen): Found[] {
  let base = node;
  while (!asReference(base) && (base.kind === "attribute" || base.kind === "index" || base.kind === "splat"))
    base = children(base)[0] as Expression;
  const reference = asReference(base);
  if (!reference) return [];
  const source = reference.root === "each" && reference.steps[0] === "value" && each ? asReference(each) : reference;
  const declaration = source && declarationOf(site.module, source);
  if (declaration?.kind === "resource") {
    if (declaration.mode === "managed") return [[site, declaration]];
    return declaration.count || declaration.forEach || declaration.enabled
      ? []
      : once(site, declaration, seen, () => inResource(site, declaration, seen));
  }
  const extra = base === node && source === reference ? reference.steps.length - stepsToName(reference.root) : -1;
  if (declaration?.kind === "local" && extra === 0)
    return once(site, declaration, seen, () => flowing(site, declaration.value, undefined, seen));
  if (declaration?.kind === "variable" && extra === 0 && site.caller && !dropsMembers(declaration.type)) {
    const { site: outer, call } = site.caller;
    const argument = call.arguments.find(({ name }) => name === declaration.name);
    return argument ? flowing(outer, argument.value, call.forEach, seen) : [];
  }
  const output =
    declaration?.kind === "call" &&
    extra === 1 &&
    !declaration.count &&
    !declaration.forEach &&
    declaration.module.outputs.get(String(reference.steps[1]));
  return output
    ? once(below(site, declaration), output, seen, () =>
        flowing(below(site, declaration), output.value, undefined, seen),
      )
    : [];
}

/** Looks into a declaration once, and later, since a chain of locals can be thousands long. */
function once(site: Site, { kind, name, range }: Declaration, seen: Seen, find: () => Found[]): Found[] {
  const key = `${site.prefix}${kind}.${name}@${range.start}`;
  if (!seen.has(key)) seen.set(key, find);
  return [];
}

/** All the resources whose values always flow into a resource. */
function sourcesOf(site: Site, resource: Resource): Found[] {
  const seen: Seen = new Map();
  const found = inResource(site, resource, seen);
  for (const find of seen.values()) found.push(...find());
  return found;
}

function inBody(site: Site, body: ConfigBody, each: Expression | undefined, seen: Seen): Found[] {
  return body.items.flatMap((item) =>
    item.kind === "attribute"
      ? flowing(site, item.value, each, seen)
      : item.kind === "block"
        ? inBody(site, item.body, each, seen)
        : [],
  );
}

function inResource(site: Site, resource: Resource, seen: Seen): Found[] {
  const named = deployedBehind(site.module, resource.dependsOn).filter(isManaged) as Resource[];
  return [...inBody(site, resource.body, resource.forEach, seen), ...named.map((other): Found => [site, other])];
}

/** The resources of its own module that a resource surely depends on. */
export function firmDeclarations(module: Module, resource: Resource): Set<Declaration> {
  return new Set(
    sourcesOf({ module, prefix: "" }, resource).flatMap(([site, other]) => (site.prefix === "" ? [other] : [])),
  );
}

export function firmEdges(root: Module): Map<string, Set<string>> {
  const edges = new Map<string, Set<string>>();
  const sites: Site[] = [{ module: root, prefix: "" }];
  for (const site of sites) {
    sites.push(...Array.from(site.module.calls.values(), (call) => below(site, call)));
    for (const resource of site.module.resources.values()) {
      if (!isManaged(resource)) continue;
      edges.set(
        site.prefix + resource.address,
        new Set(sourcesOf(site, resource).map(([at, other]) => at.prefix + other.address)),
      );
    }
  }
  return edges;
}
