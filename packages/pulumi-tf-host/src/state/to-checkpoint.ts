import { randomUUID } from "node:crypto";
import { formatAddress, type Instance, type ModuleStep, type ProviderSchemas } from "@iac-interop/core-resources";
import {
  child,
  children,
  isKnown,
  nullValue,
  objectValue,
  type Path,
  type Value,
  ValueError,
} from "@iac-interop/core-values";
import {
  type CheckpointResource,
  migratedInputs,
  objectToOutputs,
  type PackageLayout,
  packageLayout,
  propertyPath,
  providerToken,
  toWire,
} from "@iac-interop/pulumi-adapter/state";
import { encodeParameter, type HostedProviderId, packageName, PLUGIN_NAME, PLUGIN_VERSION } from "../identity.ts";
import { MODULE_TYPE, moduleUrn, type ProviderName, providerUrn, resourceUrn, type StackName } from "./names.ts";

/** One provider resource of the program. */
export interface ProviderEntry extends HostedProviderId, Omit<ProviderName, "package"> {
  readonly schemas: ProviderSchemas;
  /** Its settings under Terraform's names, with their secret marks. A refresh configures the provider with them. */
  readonly config: Value;
  /** The resources that its settings come from. */
  readonly dependencies?: readonly ResourceEntry[];
}

/** One managed instance, and what the program says of it. */
export interface ResourceEntry {
  readonly instance: Instance;
  readonly provider: ProviderEntry;
  /** Its arguments under Terraform's names, with their secret marks. For one that is unknown, state's value is stored. */
  readonly config: Value;
  readonly dependencies?: readonly ResourceEntry[];
  /** Those of `dependencies` that each top-level argument comes from. Pulumi orders a replacement's deletes by them. */
  readonly argumentDependencies?: ReadonlyMap<string, readonly ResourceEntry[]>;
  readonly protect?: boolean;
  readonly ignoreChanges?: readonly Path[] | "all";
  /** What the program passes to `stackOutput` for the option of this name. */
  readonly replacementTrigger?: Value;
}

export interface StackContents extends StackName {
  readonly providers: readonly ProviderEntry[];
  readonly resources: readonly ResourceEntry[];
  /** Module instances that hold nothing. Those around a provider or resource need not be listed. */
  readonly modules?: readonly (readonly ModuleStep[])[];
  readonly outputs: ReadonlyMap<string, Value>;
}

const urnOfProvider = (stack: StackName, entry: ProviderEntry): string =>
  providerUrn(stack, { ...entry, package: packageName(entry.source) });

const urnOfResource = (stack: StackName, { instance, provider }: ResourceEntry): string =>
  resourceUrn(stack, packageName(provider.source), instance.address);

/** State cannot hold an unknown, such as what `timestamp()` gives in a plan. */
function settled(config: Value, state: Value | undefined): Value {
  if (isKnown(config)) return config;
  return objectValue(
    children(config).map(([name, item]) => [
      name as string,
      isKnown(item) ? item : ((state && child(state, name)) ?? nullValue()),
    ]),
  );
}

function providerFields(entry: ProviderEntry, layout: PackageLayout): Partial<CheckpointResource> {
  const settings = migratedInputs(settled(entry.config, undefined), entry.schemas.provider.block, layout.config);
  const __internal = { name: PLUGIN_NAME, version: PLUGIN_VERSION, parameterization: encodeParameter(entry) };
  return {
    type: providerToken(layout.name),
    id: randomUUID(),
    inputs: { ...settings, version: entry.version, __internal },
  };
}

function resourceFields(
  stack: StackName,
  entry: ResourceEntry,
  { resources }: PackageLayout,
): Partial<CheckpointResource> {
  const {
    instance,
    ignoreChanges = [],
    replacementTrigger,
    argumentDependencies = new Map<string, ResourceEntry[]>(),
  } = entry;
  if (instance.deposed)
    throw new Error(`${formatAddress(instance.address)} has a deposed object. Run \`apply\` to delete it first.`);
  const layout = resources.byType(instance.address.type);
  const { mapping } = layout;
  const inputs = migratedInputs(
    settled(entry.config, instance.raw ? undefined : instance.value),
    layout.schema.block,
    mapping,
  );
  const byProperty = [...argumentDependencies].map(([name, from]) => [
    propertyPath([name], mapping),
    from.map((each) => urnOfResource(stack, each)),
  ]);
  const ignored = ignoreChanges === "all" ? ["*"] : ignoreChanges.map((path) => propertyPath(path, mapping));
  return {
    type: layout.token,
    inputs,
    // The engine's own taint, which `pulumi state untaint` can lift.
    ...objectToOutputs({ ...instance, status: "ready" }, layout, inputs),
    ...(instance.status === "tainted" && { taint: true }),
    ...(byProperty.length > 0 && { propertyDependencies: Object.fromEntries(byProperty) as Record<string, string[]> }),
    ...(entry.protect && { protect: true }),
    ...(ignored.length > 0 && { ignoreChanges: ignored }),
    ...(replacementTrigger && { replacementTrigger: toWire(replacementTrigger, replacementTrigger.type) }),
  };
}

/** The entries of a checkpoint for a stack on the host, each after all that it needs. */
export function toCheckpointResources(contents: StackContents): CheckpointResource[] {
  const root = moduleUrn(contents, []);
  const outputs = objectValue(contents.outputs);
  const stack = {
    urn: root,
    type: "pulumi:pulumi:Stack",
    outputs: toWire(outputs, outputs.type),
  } as CheckpointResource;
  const entries = new Map([[root, stack]]);
  const entered = new Set<string>();
  const layouts = new Map<ProviderSchemas, PackageLayout>();

  function addModule(module: readonly ModuleStep[]): string {
    const urn = moduleUrn(contents, module);
    if (!entries.has(urn)) entries.set(urn, { urn, type: MODULE_TYPE, parent: addModule(module.slice(0, -1)) });
    return urn;
  }

  function layoutOf({ source, schemas }: ProviderEntry): PackageLayout {
    if (!layouts.has(schemas)) layouts.set(schemas, packageLayout(packageName(source), schemas));
    return layouts.get(schemas)!;
  }

  function add(entry: ProviderEntry | ResourceEntry): CheckpointResource {
    const isResource = "instance" in entry;
    const urn = isResource ? urnOfResource(contents, entry) : urnOfProvider(contents, entry);
    const label = isResource ? formatAddress(entry.instance.address) : `the provider ${entry.source}`;
    if (entries.has(urn)) return entries.get(urn)!;
    if (entered.has(urn)) throw new Error(`${label} depends on itself, through other resources`);
    entered.add(urn);
    const parent = addModule(isResource ? entry.instance.address.module : entry.module);
    const needed = [
      ...(entry.dependencies ?? []),
      ...(isResource ? [...(entry.argumentDependencies?.values() ?? [])].flat() : []),
    ];
    const dependencies = [...new Set(needed.map((each) => add(each).urn))];
    const provider = isResource && add(entry.provider);
    try {
      const fields = isResource
        ? resourceFields(contents, entry, layoutOf(entry.provider))
        : providerFields(entry, layoutOf(entry));
      const links = { parent, dependencies, ...(provider && { provider: `${provider.urn}::${provider.id}` }) };
      entries.set(urn, { urn, custom: true, ...fields, ...links } as CheckpointResource);
    } catch (error) {
      throw error instanceof ValueError ? new Error(`${label}: ${error.message}`, { cause: error }) : error;
    }
    return entries.get(urn)!;
  }

  const urns = [
    ...contents.providers.map((each) => urnOfProvider(contents, each)),
    ...contents.resources.map((each) => urnOfResource(contents, each)),
  ];
  const distinct = new Set<string>();
  const repeated = urns.find((urn) => distinct.size === distinct.add(urn).size);
  if (repeated) throw new Error(`Two objects would have the URN ${repeated}. Rename one of them in the source first.`);

  for (const module of contents.modules ?? []) addModule(module);
  for (const entry of [...contents.providers, ...contents.resources]) add(entry);
  return [...entries.values()];
}
