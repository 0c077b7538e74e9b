import { type Block, hasSensitive } from "@iac-interop/core-values/internal";
import { bodyReferences } from "@iac-interop/hcl";
import { inConditions, referencesIn, type Condition, type Declaration, type Resource } from "@iac-interop/hcl/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import { propertyPath } from "@iac-interop/pulumi-adapter/internal/state";
import { named, type Code } from "../code/code.ts";
import { callWithOptions } from "../code/layout.ts";
import { arrow, property, quote } from "../code/text.ts";
import { firmDeclarations } from "../project/edges.ts";
import { bind, note, refuse, type Scope } from "../scope.ts";
import { ANY, holdsOutputs, instanceOf } from "../shape/shape.ts";
import { bindingOf, type Binding } from "./binding.ts";
import { compiled, type Compiled, compileGuards, validationsBehind } from "./conditions.ts";
import { dependencyList } from "./depends-on.ts";
import { declare, expand, type EmittedResource } from "./expansion.ts";
import { installedProvider, providerType } from "./installed.ts";
import { isHosted, parentOption, providerCode, providerKey } from "./provider.ts";
import { compileHooks } from "./provisioner.ts";
import { placeTimeouts } from "./timeouts.ts";
import { triggerOption } from "./trigger.ts";
import { declarationOf, deployedBehind, inProvisioners, isManaged, referencesOf } from "./references.ts";
import { groupOption } from "../project/components.ts";
import { compileRemoteState, isRemoteState } from "./remote-state.ts";

/** A resource or a data source. */
export function compileResource(scope: Scope, resource: Resource): string {
  if (isRemoteState(resource)) return compileRemoteState(scope, resource);
  const block = schemaOf(scope, resource);
  const binding = block && bindingOf(scope, resource, providerType(scope.unit.module, resource.provider.name), block);
  if (!binding) return declare(scope, resource.address, { text: "null", shape: ANY });
  const { preconditions, postconditions } = resource.lifecycle;
  const { mapping } = binding;
  const onDelete = compileHooks(scope, resource, mapping, "destroy");
  const made = expand(scope, resource, (inner, name) => {
    const onCreate = compileHooks(inner, resource, mapping, "create", name);
    const bindings = Object.entries({ afterCreate: onCreate, beforeDelete: onDelete }).flatMap(([event, { names }]) =>
      names.length > 0 ? [`${event}: [${names.join(", ")}]`] : [],
    );
    const hooks = bindings.length > 0 ? [`hooks: { ${bindings.join(", ")} }`] : [];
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

/** Whatever depends on an instance waits for its postconditions. */
function withPostconditions(
  scope: Scope,
  { mode }: Resource,
  made: EmittedResource,
  conditions: readonly Condition[],
): EmittedResource {
  if (conditions.length === 0) return made;
  const about = (self: Code): Compiled[] => conditions.map((each) => compiled(bind(scope, "self", self), each));
  if (mode !== "managed" && !made.promised) {
    const self = named(scope.names.take("self", "self"), made.shape);
    const list = about(self).map(({ args, commented }) => commented(`tf.guard(${args}),`));
    return { ...made, text: `tf.ensured(${made.text}, ${arrow([self.text], `[\n${list.join("\n")}\n]`)})` };
  }
  const call = (self: Code, args: string): string =>
    mode === "managed" ? `tf.ensure(${self.text}, ${args});` : `tf.assert(${args});`;
  return { ...made, after: (self) => about(self).map(({ args, commented }) => commented(call(self, args))) };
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

function placement(scope: Scope, resource: Resource): string[] {
  const provider = providerCode(scope, providerKey(scope.unit.module, resource.provider), resource.provider.key);
  return [...parentOption(scope.unit), ...groupOption(scope), ...(provider ? [property("provider", provider)] : [])];
}

function construct(
  scope: Scope,
  resource: Resource,
  block: Block,
  binding: Binding,
  name: string,
  hooks: readonly string[],
  guards: readonly string[],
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
    ...(dependsOn ? [`dependsOn: ${dependsOn}`] : []),
    ...lifecycleOptions(scope, resource, mapping),
    ...secretsOption(scope, resource, mapping),
    ...timeouts.options,
    ...triggerOption(scope, resource),
    ...hooks,
  ];
  return {
    text: callWithOptions(`new ${binding.callee}`, [name], args.text, options),
    shape: instanceOf(binding.instance),
  };
}

/** Our host finds the copies of a secret among a resource's attributes, and Pulumi's own providers must be told. */
function secretsOption({ unit }: Scope, { address, type, name }: Resource, mapping: Mapping): string[] {
  const { secretAttributes, grouping } = unit.compilation.options;
  const own = (unit.isRoot && grouping?.get(address)?.name) || name;
  const names = secretAttributes?.get(`${type}.${own}`)?.map((each) => quote(mapping.fields.get(each)!.name));
  return names ? [`additionalSecretOutputs: [${names.join(", ")}]`] : [];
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

function lifecycleOptions(scope: Scope, resource: Resource, mapping: Mapping): string[] {
  const { preventDestroy, ignoreChanges } = resource.lifecycle;
  const ignored = ignoreChanges === "all" ? ["*"] : ignoreChanges.map((path) => propertyPath(path, mapping));
  const orders = scope.unit.compilation.createsFirst.get(resource) ?? [];
  if (orders.includes(true) && orders.includes(false)) {
    refuse(
      scope,
      resource.range,
      "unsupported",
      `${resource.address} is made create_before_destroy by what depends on it in one call of this module, and not in another.`,
      "Set create_before_destroy on it, and apply.",
    );
  }
  // A generated class deletes first by itself.
  const isOfficial = scope.unit.compilation.official(providerType(scope.unit.module, resource.provider.name));
  return [
    ...(preventDestroy ? ["protect: true"] : []),
    ...(ignored.length > 0 ? [`ignoreChanges: [${ignored.map(quote).join(", ")}]`] : []),
    ...(orders.includes(true) ? ["deleteBeforeReplace: false"] : isOfficial ? ["deleteBeforeReplace: true"] : []),
  ];
}

/** A data source that waits for nothing and holds no secret is awaited, and its result is plain. */
function read(
  scope: Scope,
  resource: Resource,
  block: Block,
  binding: Binding,
  guards: readonly string[],
): EmittedResource {
  const { compilation, module } = scope.unit;
  const pkg = providerType(module, resource.provider.name);
  const isEphemeral = resource.mode === "ephemeral";
  const args = binding.compileArguments(scope, resource.body);
  const waits = compilation.interfaces.get(module)?.waits;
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
    isConfiguredLate(scope, pkg);
  const options = [...placement(scope, resource), ...(dependsOn ? [`dependsOn: ${dependsOn}`] : [])];
  const callee = binding.callee + (late ? "Output" : "");
  const [given, settings] = [binding.takesArguments ? [args.text] : [], `{ ${options.join(", ")} }`];
  const call =
    waits && compilation.official(pkg)
      ? `${callee}(${[...given, `tf.inModule(${settings})`].join(", ")})`
      : binding.takesArguments
        ? callWithOptions(callee, [], args.text, options)
        : `${callee}(${settings})`;
  // Pulumi's own providers give a data source's secrets in clear.
  const isSecret = isEphemeral || (compilation.options.plugins?.has(pkg) && hasSensitive(block));
  return {
    text: isSecret ? `tf.sensitive(${call})` : call,
    shape: instanceOf(binding.instance, late ? "output" : "now"),
    promised: !late,
  };
}

/** Whether any configuration of a provider takes a value from a resource. */
function isConfiguredLate({ unit }: Scope, type: string): boolean {
  return unit.compilation.options.configuration.modules.some((module) =>
    [...module.providers.values()].some(
      (block) => providerType(module, block.name) === type && deployedBehind(module, referencesOf(block)).length > 0,
    ),
  );
}
