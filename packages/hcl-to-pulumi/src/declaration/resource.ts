import { ephemeralDataSource } from "@iac-interop/core-resources";
import { type Block, hasSensitive } from "@iac-interop/core-values";
import type { Declaration, Resource } from "@iac-interop/hcl";
import { blockMapping, propertyPath, resourceMapping, type Mapping } from "@iac-interop/pulumi-adapter/state";
import { callWithOptions } from "../code/layout.ts";
import { property, quote } from "../code/text.ts";
import { firmDeclarations } from "../project/edges.ts";
import { bind, note, refuse, type Scope } from "../scope.ts";
import { dataSourceNames, resourceNames } from "../sdk/index.ts";
import { ANY, holdsOutputs, instanceOf } from "../shape/shape.ts";
import { compileArguments } from "./arguments.ts";
import { attributesOf } from "./attributes.ts";
import { compileConditions } from "./conditions.ts";
import { dependencyList } from "./depends-on.ts";
import { declare, expand, type Made } from "./expansion.ts";
import { installedProvider, parentOption, providerCode, providerKey, providerType } from "./provider.ts";
import { compileHooks } from "./provisioner.ts";
import { triggerOption } from "./trigger.ts";
import { deployedBehind, inProvisioners, isManaged, referencesOf, within } from "./references.ts";
import { groupOption } from "../project/components.ts";
import { compileRemoteState, isRemoteState } from "./remote-state.ts";

/** A resource or a data source. */
export function compileResource(scope: Scope, resource: Resource): string {
  if (isRemoteState(resource)) return compileRemoteState(scope, resource);
  const block = schemaOf(scope, resource);
  if (!block) return declare(scope, resource.address, { text: "null", shape: ANY });
  const { preconditions, postconditions } = resource.lifecycle;
  const mapping = resourceMapping(providerType(scope.unit.module, resource.provider.name), resource.type, block);
  const onDelete = compileHooks(scope, resource, mapping, "destroy");
  const made = expand(scope, resource, (inner, name) => {
    const onCreate = compileHooks(inner, resource, mapping, "create", name);
    const bindings = Object.entries({ afterCreate: onCreate, beforeDelete: onDelete }).flatMap(([event, { names }]) =>
      names.length > 0 ? [`${event}: [${names.join(", ")}]`] : [],
    );
    const hooks = bindings.length > 0 ? [`hooks: { ${bindings.join(", ")} }`] : [];
    return {
      ...(resource.mode === "managed"
        ? construct(inner, resource, { block, mapping }, name, hooks)
        : read(inner, resource, block)),
      before: [...compileConditions(inner, preconditions), ...onCreate.statements],
      after:
        postconditions.length > 0 ? (self) => compileConditions(bind(inner, "self", self), postconditions) : undefined,
    };
  });
  return declare(scope, resource.address, { ...made, before: [...onDelete.statements, ...(made.before ?? [])] });
}

/** The schema, unless something about the block is refused outright. */
function schemaOf(scope: Scope, resource: Resource): Block | undefined {
  const { mode, type, range, provider } = resource;
  if (mode === "ephemeral") {
    note(
      scope,
      range,
      "This ephemeral resource is now a secret that is read on each run, and is not renewed during one. What it feeds is stored, encrypted.",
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
  { block, mapping }: { block: Block; mapping: Mapping },
  name: string,
  hooks: readonly string[],
): Made {
  const { compilation, module } = scope.unit;
  const pkg = providerType(module, resource.provider.name);
  const typeName = `${compilation.sdk(pkg)}.${resourceNames(pkg, resource.type).class}`;
  for (const item of resource.body.items) {
    if (item.kind !== "attribute" || !block.attributes.get(item.name)?.writeOnly || item.value.kind === "null")
      continue;
    note(
      scope,
      item.range,
      `${item.name} is write-only, and Terraform did not store it. Pulumi stores it, as a secret input.`,
    );
  }
  const args = compileArguments(scope, resource.body, block, mapping);
  const dependsOn = dependencyList(scope, dependencies(scope, resource));
  const options = [
    ...placement(scope, resource),
    ...(dependsOn ? [`dependsOn: ${dependsOn}`] : []),
    ...lifecycleOptions(scope, resource, mapping),
    ...triggerOption(scope, resource),
    ...hooks,
  ];
  return {
    text: callWithOptions(`new ${typeName}`, [name], args.text, options),
    shape: instanceOf(attributesOf(typeName, block, mapping, true)),
  };
}

/** What `depends_on` names, and the resources that the block needs without passing on any value of theirs. */
function dependencies({ unit: { module } }: Scope, resource: Resource): Declaration[] {
  const carried = firmDeclarations(module, resource);
  const deciding = deployedBehind(module, [
    ...within(resource.count, resource.forEach, resource.enabled, ...resource.lifecycle.replaceTriggeredBy),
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
      `${resource.address} is made create_before_destroy by what depends on it in one call of this module, and not in another. Set create_before_destroy on it, and apply.`,
    );
  }
  return [
    ...(preventDestroy ? ["protect: true"] : []),
    ...(ignored.length > 0 ? [`ignoreChanges: [${ignored.map(quote).join(", ")}]`] : []),
    ...(orders.includes(true) ? ["deleteBeforeReplace: false"] : []),
  ];
}

/** A data source that waits for nothing and holds no secret is awaited, and its result is plain. */
function read(scope: Scope, resource: Resource, block: Block): Made {
  const { compilation, module } = scope.unit;
  const pkg = providerType(module, resource.provider.name);
  const sdk = compilation.sdk(pkg);
  const isEphemeral = resource.mode === "ephemeral";
  const names = dataSourceNames(pkg, isEphemeral ? ephemeralDataSource(resource.type) : resource.type);
  const mapping = blockMapping(block);
  const args = compileArguments(scope, resource.body, block, mapping);
  const dependsOn = dependencyList(scope, deployedBehind(module, resource.dependsOn));
  const late =
    isEphemeral ||
    holdsOutputs(args.shape) ||
    dependsOn !== undefined ||
    hasSensitive(block) ||
    compilation.interfaces.get(module)?.waits ||
    isConfiguredLate(scope, pkg);
  const options = [...placement(scope, resource), ...(dependsOn ? [`dependsOn: ${dependsOn}`] : [])];
  const call = callWithOptions(`${sdk}.${late ? names.readOutput : names.read}`, [], args.text, options);
  return {
    text: isEphemeral ? `tf.sensitive(${call})` : call,
    shape: instanceOf(attributesOf(`${sdk}.${names.result}`, block, mapping, false), late ? "output" : "now"),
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
