import { type Block, hasSensitive } from "@iac-interop/core-values/internal";
import { bodyReferences } from "@iac-interop/hcl";
import { type Condition, type Declaration, inConditions, referencesIn, type Resource } from "@iac-interop/hcl/internal";
import { propertyPath } from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import * as js from "../../tree/build.ts";
import type { Expr, Property, Statement, Sym } from "../../tree/nodes.ts";
import { type Code, named } from "../code.ts";
import { firmDeclarations } from "../edges.ts";
import { compileCondition } from "../expression/conditional.ts";
import { groupOption } from "../module/components.ts";
import { type Binding, generatedBinding } from "../providers/binding.ts";
import { officialBinding } from "../providers/official.ts";
import { bind, note, refuse, type Scope } from "../scope.ts";
import { ANY, holdsOutputs, instanceOf } from "../shape/shape.ts";
import {
  boundCondition,
  type BoundCondition,
  compileGuards,
  conditionStatement,
  validationsBehind,
} from "./conditions.ts";
import { dependencyList } from "./depends-on.ts";
import { declare, type EmittedResource, expand } from "./expansion.ts";
import { installedProvider, isHosted, isRemoteState, providerType } from "./installed.ts";
import { aliasOption } from "./moved.ts";
import { parentOption, providerCode, providerKey } from "./provider.ts";
import { compileHooks } from "./provisioner.ts";
import { declarationOf, deployedBehind, inProvisioners, isManaged } from "./references.ts";
import { compileRemoteState } from "./remote-state.ts";
import { deleteBeforeReplace } from "./replacement-order.ts";
import { placeTimeouts } from "./timeouts.ts";
import { triggerOption } from "./trigger.ts";

/** A resource or a data source. */
export function compileResource(scope: Scope, resource: Resource): Statement[] {
  if (isRemoteState(resource)) return compileRemoteState(scope, resource);
  const block = schemaOf(scope, resource);
  const binding = block && bindingOf(scope, resource, block);
  if (!binding) return declare(scope, resource.address, { node: js.literal(null), shape: ANY });
  const { preconditions, postconditions } = resource.lifecycle;
  const { mapping } = binding;
  const onDelete = compileHooks(scope, resource, mapping, "destroy");
  const made = expand(scope, resource, (inner, name) => {
    const onCreate = compileHooks(inner, resource, mapping, "create", name);
    const bindings = Object.entries({ afterCreate: onCreate, beforeDelete: onDelete }).flatMap(([event, { names }]) =>
      names.length > 0 ? js.property(event, js.array(...names.map(js.ref))) : [],
    );
    const hooks = bindings.length > 0 ? [js.property("hooks", js.object(bindings))] : [];
    const { statements, names } = compileGuards(inner, preconditions, "precondition");
    const guards = [...validationsBehind(inner), ...names];
    const instance =
      resource.mode === "managed"
        ? construct(inner, resource, block, binding, name, hooks, guards)
        : read(inner, resource, block, binding, guards);
    const checked = withPostconditions(inner, resource, instance, postconditions);
    return { ...checked, before: [...statements, ...onCreate.statements] };
  });
  return declare(scope, resource.address, { ...made, before: [...onDelete.statements, ...(made.before ?? [])] });
}

/** Undefined, with a refusal, where the provider's package has nothing for the block. */
function bindingOf(scope: Scope, resource: Resource, block: Block): Binding | undefined {
  const pkg = providerType(scope.unit.module, resource.provider.name);
  const plugin = scope.unit.compilation.options.plugins?.get(pkg);
  if (!plugin || resource.mode !== "ephemeral")
    return (plugin?.kind === "official" ? officialBinding : generatedBinding)(scope, resource, pkg, block);
  refuse(
    scope,
    resource.range,
    "not-in-package",
    "Pulumi's own providers have no ephemeral resources.",
    "Use --providers hosted.",
  );
  return undefined;
}

/** Whatever depends on an instance waits for its postconditions. */
function withPostconditions(
  scope: Scope,
  { mode }: Resource,
  made: EmittedResource,
  conditions: readonly Condition[],
): EmittedResource {
  if (conditions.length === 0) return made;
  const about = (self: Code): BoundCondition[] =>
    conditions.map((each) => boundCondition(bind(scope, "self", self), each));
  if (mode !== "managed" && !made.promised) {
    const self = named(scope.names.take("self", "self"), made.shape);
    const items = about(self).map(({ args, comments }) => js.item(js.helper("guard", ...args), { comments }));
    return { ...made, node: js.helper("ensured", made, js.arrow([self], { kind: "array", items })) };
  }
  const statement = (self: Code, each: BoundCondition): Statement =>
    mode === "managed" ? conditionStatement("ensure", each, self) : conditionStatement("assert", each);
  return { ...made, after: (self) => about(self).map((each) => statement(self, each)) };
}

/** The schema, unless something about the block is refused outright. */
function schemaOf(scope: Scope, resource: Resource): Block | undefined {
  const { mode, type, range, provider } = resource;
  if (mode === "ephemeral") {
    note(
      scope,
      range,
      "ephemeral-stored",
      "This ephemeral resource is now a secret that is read on each run. A provider's setting that it feeds is stored, encrypted.",
    );
  }
  const installed = installedProvider(scope, providerType(scope.unit.module, provider.name), range);
  const schema =
    installed?.schemas[({ managed: "resources", data: "dataSources", ephemeral: "ephemerals" } as const)[mode]]?.get(
      type,
    );
  if (installed && !schema)
    refuse(
      scope,
      range,
      "unknown-type",
      `${installed.address} ${installed.version} has no ${mode === "data" ? "data source" : "resource type"} ${type}.`,
    );
  return schema?.block;
}

/** An option, if it has a value. */
const option = (name: string, value: Expr | false | undefined): Property[] => (value ? [js.property(name, value)] : []);

function placement(scope: Scope, resource: Resource): Property[] {
  const provider = providerCode(scope, providerKey(scope.unit.module, resource.provider), resource.provider.key);
  return [...parentOption(scope.unit), ...groupOption(scope), ...option("provider", provider)];
}

function construct(
  scope: Scope,
  resource: Resource,
  block: Block,
  binding: Binding,
  name: Expr,
  hooks: readonly Property[],
  guards: readonly Sym[],
): EmittedResource {
  const { mapping } = binding;
  for (const item of isHosted(scope, resource) ? [] : resource.body.items) {
    if (item.kind !== "attribute" || !block.attributes.get(item.name)?.writeOnly || item.value.kind === "null")
      continue;
    note(
      scope,
      item.range,
      "write-only-stored",
      `${item.name} is write-only, and Terraform did not store it. Pulumi stores it, as a secret input.`,
    );
  }
  const timeouts = placeTimeouts(scope, resource, block, mapping);
  const args = binding.compileArguments(scope, timeouts.body);
  const dependsOn = dependencyList(scope, dependencies(scope, resource), guards);
  const options = [
    ...placement(scope, resource),
    ...option("dependsOn", dependsOn),
    ...aliasOption(scope, resource, name),
    ...lifecycleOptions(scope, resource, binding),
    ...secretsOption(scope, resource, mapping),
    ...timeouts.options,
    ...triggerOption(scope, resource),
    ...hooks,
  ];
  return {
    node: js.withOptions(
      { ...js.call(binding.callee(), name, args), isNew: true, takesUndefined: binding.isGenerated },
      options,
    ),
    shape: instanceOf(binding.instance),
  };
}

/** Our host finds the copies of a secret among a resource's attributes, and Pulumi's own providers must be told. */
function secretsOption({ unit }: Scope, { address, type, name }: Resource, mapping: Mapping): Property[] {
  const { secretAttributes, grouping } = unit.compilation.options;
  const own = (unit.isRoot && grouping?.get(address)?.name) || name;
  const names = secretAttributes?.get(`${type}.${own}`)?.map((each) => js.literal(mapping.fields.get(each)!.name));
  return option("additionalSecretOutputs", names && js.array(...names));
}

/** What `depends_on` names, and the resources that the block needs without passing on any value of theirs. */
function dependencies({ unit: { module } }: Scope, resource: Resource): Declaration[] {
  const carried = firmDeclarations(module, resource);
  const deciding = deployedBehind(module, [
    ...referencesIn(resource.count, resource.forEach, resource.enabled, ...resource.lifecycle.replaceTriggeredBy),
    ...inProvisioners(resource),
  ]);
  return [
    ...deployedBehind(module, resource.dependsOn),
    ...deciding.filter((other) => isManaged(other) && !carried.has(other)),
  ];
}

function lifecycleOptions(scope: Scope, resource: Resource, { mapping, isGenerated }: Binding): Property[] {
  const { preventDestroy, preventDestroyIf, ignoreChanges, destroy } = resource.lifecycle;
  const ignored = ignoreChanges === "all" ? ["*"] : ignoreChanges.map((path) => propertyPath(path, mapping));
  const protect = preventDestroyIf && compileCondition(scope, preventDestroyIf);
  if (protect && protect.shape.timing !== "now")
    refuse(
      scope,
      preventDestroyIf.range,
      "late-value",
      "Pulumi needs prevent_destroy at once.",
      "Derive it from plain variables.",
    );
  return [
    ...option("protect", protect?.node ?? (preventDestroy && js.literal(true))),
    ...option("retainOnDelete", !destroy && js.literal(true)),
    ...option("ignoreChanges", ignored.length > 0 && js.array(...ignored.map(js.literal))),
    ...option("deleteBeforeReplace", deleteBeforeReplace(scope.unit, resource, isGenerated)),
  ];
}

/** A data source that waits for nothing and holds no secret is awaited, and its result is plain. */
function read(
  scope: Scope,
  resource: Resource,
  block: Block,
  binding: Binding,
  guards: readonly Sym[],
): EmittedResource {
  const { compilation, module } = scope.unit;
  const pkg = providerType(module, resource.provider.name);
  const isEphemeral = resource.mode === "ephemeral";
  const args = binding.compileArguments(scope, resource.body);
  const waits = compilation.interfaces.get(module)?.waits ?? false;
  // Terraform puts off the read while a resource that the block names itself has a change to come.
  const direct = bodyReferences(resource.body).flatMap((reference) => declarationOf(module, reference) ?? []);
  const checked = inConditions(resource.lifecycle.postconditions);
  const needed = [...deployedBehind(module, [...resource.dependsOn, ...checked]), ...direct.filter(isManaged)];
  const dependsOn = dependencyList(scope, needed, guards);
  const late =
    isEphemeral ||
    holdsOutputs(args.shape) ||
    dependsOn !== undefined ||
    hasSensitive(block) ||
    waits ||
    compilation.lateProviders.has(pkg);
  const options = [...placement(scope, resource), ...option("dependsOn", dependsOn)];
  const plain = {
    ...js.call(binding.callee(late), ...(binding.takesArguments ? [args] : [])),
    takesUndefined: binding.isGenerated,
  };
  const call =
    waits && !binding.isGenerated
      ? { ...plain, args: [...plain.args, js.helper("inModule", js.object(options))] }
      : js.withOptions(plain, options);
  // Pulumi's own providers give a data source's secrets in clear.
  const isSecret = isEphemeral || (compilation.options.plugins?.has(pkg) && hasSensitive(block));
  return {
    node: isSecret ? js.helper("sensitive", call) : call,
    shape: instanceOf(binding.instance, late ? "output" : "now"),
    promised: !late,
  };
}
