import type {
  Condition,
  ConfigBody,
  Configuration,
  Local,
  Module,
  ModuleCall,
  Output,
  ProviderConfig,
  Resource,
  Variable,
} from "../config/model.ts";
import type { Expression, Reference } from "../syntax/ast.ts";
import { Problems } from "../syntax/error.ts";
import { references } from "../syntax/references.ts";
import { findProvider, type Placed } from "./provider-lookup.ts";
import { referent } from "./referent.ts";

export interface ResourceDependencies {
  readonly resource: Resource;
  /** The resources and data sources that it reaches without passing through another. */
  readonly direct: ReadonlySet<string>;
  /** All that it depends on, however indirectly: what state records. */
  readonly all: ReadonlySet<string>;
  /** As written, or forced because something with that order depends on it. */
  readonly createBeforeDestroy: boolean;
}

type Declaration = Variable | Local | Output | Resource | ProviderConfig;

/** A module at one place in the tree of calls, whatever its instances. */
class Site implements Placed<Site> {
  readonly module: Module;
  readonly caller: Placed<Site>["caller"];
  readonly prefix: string;
  readonly children = new Map<ModuleCall, Site>();
  readonly nodes = new Map<Declaration, Node>();
  /** Everything in the module waits for this: its caller's `count`, `for_each` and `depends_on`. */
  readonly start: Node = { edges: [] };
  /** This waits for everything in the module. A reference that names no single output leads here. */
  readonly end: Node = { edges: [this.start] };

  constructor(module: Module, caller: Site["caller"]) {
    this.module = module;
    this.caller = caller;
    this.prefix = caller ? `${caller.parent.prefix}module.${caller.call.name}.` : "";
    for (const declarations of [module.variables, module.locals, module.outputs, module.resources, module.providers]) {
      for (const declaration of declarations.values()) {
        const address = declaration.kind === "resource" ? this.prefix + declaration.address : undefined;
        this.nodes.set(declaration, { edges: [this.start], address });
      }
    }
    for (const call of module.calls.values()) this.children.set(call, new Site(call.module, { parent: this, call }));
    this.end.edges.push(...this.nodes.values(), ...Array.from(this.children.values(), (child) => child.end));
  }
}

interface Node {
  readonly edges: Node[];
  /** Only a resource has one. */
  readonly address?: string | undefined;
}

/**
 * What each resource block depends on, by configuration address, such as `module.app.aws_subnet.public`. As in Terraform,
 * every reference counts, even one whose value is not used. Throws an HclErrors that lists the references to nothing.
 */
export function dependencyGraph(
  { root }: Configuration,
  registry = "registry.opentofu.org",
): Map<string, ResourceDependencies> {
  const problems = new Problems();
  const targets = (site: Site, found: readonly Reference[]): Node[] =>
    found.flatMap((reference) => problems.attempt(() => target(site, reference)) ?? []);
  const resources = new Map<Node, Resource>();
  const sites = [new Site(root, undefined)];
  for (const site of sites) {
    sites.push(...site.children.values());
    const { parent, call } = site.caller ?? {};
    if (parent && call) {
      const keys = call.providers?.map((passed) => passed.parent.key) ?? [];
      site.start.edges.push(
        parent.start,
        ...targets(parent, [...referencesIn(call.count, call.forEach, call.enabled, ...keys), ...call.dependsOn]),
      );
    }
    for (const [declaration, node] of site.nodes) {
      node.edges.push(...targets(site, ownReferences(site.module, declaration)));
      if (declaration.kind === "variable" && parent) {
        node.edges.push(
          ...targets(parent, referencesIn(call!.arguments.find(({ name }) => name === declaration.name)?.value)),
        );
      } else if (declaration.kind === "resource") {
        resources.set(node, declaration);
        const provider = problems.attempt(() => findProvider(site, declaration.provider, registry));
        if (provider?.block) node.edges.push(provider.site.nodes.get(provider.block)!);
      }
    }
  }
  problems.throwIfAny();

  const reached = Array.from(resources, ([node, resource]) => ({
    node,
    resource,
    direct: reach(node, false),
    all: reach(node, true),
  }));
  const forced = new Set(
    reached.flatMap(({ node, resource, all }) =>
      resource.lifecycle.createBeforeDestroy ? [node.address, ...all] : [],
    ),
  );
  return new Map(
    reached.map(({ node: { address }, ...rest }) => [
      address!,
      { ...rest, createBeforeDestroy: rest.resource.mode === "managed" && forced.has(address) },
    ]),
  );
}

function reach(from: Node, throughResources: boolean): Set<string> {
  const addresses = new Set<string>();
  const seen = new Set([from]);
  for (const node of seen) {
    if (node !== from && node.address !== undefined) {
      addresses.add(node.address);
      if (!throughResources) continue;
    }
    for (const next of node.edges) seen.add(next);
  }
  return addresses;
}

function target(site: Site, reference: Reference): Node | undefined {
  const declaration = referent(site.module, reference)?.declaration;
  if (declaration?.kind !== "call") return declaration && site.nodes.get(declaration);
  const child = site.children.get(declaration)!;
  const name = reference.steps[declaration.count || declaration.forEach ? 2 : 1];
  const output = typeof name === "string" ? child.module.outputs.get(name) : undefined;
  return output ? child.nodes.get(output) : child.end;
}

/** The references in all of these expressions that are present. */
export function referencesIn(...expressions: (Expression | undefined)[]): Reference[] {
  return expressions.flatMap((expression) => (expression ? references(expression) : []));
}

export function inConditions(conditions: readonly Condition[]): Reference[] {
  return conditions.flatMap(({ condition, errorMessage }) => referencesIn(condition, errorMessage));
}

/**
 * The free references in a body. The names of its dynamic blocks' iterators are not free. Of those in a dynamic block's
 * content, it gives the ones that `counts` accepts.
 */
export function bodyReferences(
  body: ConfigBody | undefined,
  bound: readonly string[] = [],
  counts: (reference: Reference) => boolean = () => true,
): Reference[] {
  return (body?.items ?? []).flatMap((item) => {
    if (item.kind === "attribute") return references(item.value, bound);
    if (item.kind === "block") return bodyReferences(item.body, bound, counts);
    const inner = [...bound, item.iterator];
    return [
      ...references(item.forEach, bound),
      ...(item.labels ? references(item.labels, inner) : []),
      ...bodyReferences(item.body, inner).filter(counts),
    ];
  });
}

function ownReferences(module: Module, declaration: Declaration): Reference[] {
  // Terraform reads a dynamic block's content only if it has an instance, so a name that is wrong there may do no harm.
  const inBody = (body: ConfigBody | undefined): Reference[] =>
    bodyReferences(body, [], (reference) => new Problems().attempt(() => referent(module, reference)) !== undefined);
  switch (declaration.kind) {
    case "variable":
      return inConditions(declaration.validations);
    case "local":
      return referencesIn(declaration.value);
    case "output":
      return [...referencesIn(declaration.value), ...declaration.dependsOn, ...inConditions(declaration.preconditions)];
    case "provider":
      return [...referencesIn(declaration.forEach), ...inBody(declaration.body)];
    case "resource": {
      const { count, forEach, enabled, provider, dependsOn, lifecycle, provisioners, connection, body } = declaration;
      const onCreate = provisioners.filter(({ when }) => when === "create");
      const bodies = [
        body,
        ...onCreate.flatMap((provisioner) => [connection, provisioner.connection, provisioner.body]),
      ];
      return [
        ...referencesIn(
          count,
          forEach,
          enabled,
          provider.key,
          lifecycle.preventDestroyIf,
          ...lifecycle.replaceTriggeredBy,
        ),
        ...dependsOn,
        ...inConditions([...lifecycle.preconditions, ...lifecycle.postconditions]),
        ...bodies.flatMap(inBody),
      ];
    }
  }
}
