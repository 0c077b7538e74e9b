import { randomUUID } from "node:crypto";
import {
  formatAddress,
  type Instance,
  type ModuleStep,
  type ProviderSchemas,
} from "@iac-interop/core-resources/internal";
import { isKnown, type Value, ValueError } from "@iac-interop/core-values";
import { child, children, nullValue, objectValue, type Path } from "@iac-interop/core-values/internal";
import {
  bridgedInputs,
  type CheckpointResource,
  DECLARED,
  type FileHash,
  generatedNames,
  migratedInputs,
  objectToBridged,
  objectToOutputs,
  type PackageLayout,
  pluginLayout,
  type PulumiPlugin,
  propertyPath,
  providerToken,
  type Provisioner,
  provisionersToWire,
  toWire,
  type TypeLayout,
} from "@iac-interop/pulumi-adapter/internal/state";
import { basePlugin, type HostedProviderId, packageName } from "../identity.ts";
import { MODULE_TYPE, moduleUrn, type ProviderName, providerUrn, resourceUrn, type StackName } from "./names.ts";

/** One provider resource of the program. */
export interface ProviderEntry extends HostedProviderId, Omit<ProviderName, "package"> {
  readonly schemas: ProviderSchemas;
  /** The plugin of Pulumi's own that runs it. The default is our host. */
  readonly plugin?: PulumiPlugin | undefined;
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
  readonly retainOnDelete?: boolean;
  readonly ignoreChanges?: readonly Path[] | "all";
  /** Its destroy-time provisioners, which our host runs from state. */
  readonly onDestroy?: readonly Provisioner[] | undefined;
  /** What the program passes to `stackOutput` for the option of this name. */
  readonly replacementTrigger?: Value;
}

export interface StackContents extends StackName {
  readonly providers: readonly ProviderEntry[];
  readonly resources: readonly ResourceEntry[];
  /** Module instances that hold nothing. Those around a provider or resource need not be listed. */
  readonly modules?: readonly (readonly ModuleStep[])[];
  readonly outputs: ReadonlyMap<string, Value>;
  /** Needed where an official package takes a file as an asset. */
  readonly hashOf?: FileHash;
}

const layouts = new WeakMap<ProviderEntry, PackageLayout>();

function layoutOf(entry: ProviderEntry): PackageLayout {
  if (!layouts.has(entry)) layouts.set(entry, pluginLayout(packageName(entry.source), entry.schemas, entry.plugin));
  return layouts.get(entry)!;
}

const urnOfProvider = (stack: StackName, entry: ProviderEntry): string =>
  providerUrn(stack, { ...entry, package: packageName(entry.source) }, providerToken(layoutOf(entry).name));

const urnOfResource = (stack: StackName, { instance, provider }: ResourceEntry): string =>
  resourceUrn(
    stack,
    packageName(provider.source),
    instance.address,
    layoutOf(provider).resources.byType(instance.address.type).token,
  );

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
  const { plugin, schemas, config } = entry;
  const settings = (plugin ? bridgedInputs : migratedInputs)(
    settled(config, undefined),
    schemas.provider.block,
    layout.config,
  );
  const base = plugin?.kind !== "official" && { __internal: basePlugin({ ...entry, bridge: plugin?.version }) };
  return {
    type: providerToken(layout.name),
    id: randomUUID(),
    // The engine gives a parameterized provider its plugin's version, and the bridge takes any other for a change.
    inputs: { ...settings, version: plugin?.version ?? entry.version, ...base },
  };
}

const noFiles: FileHash = () => {
  throw new ValueError("missing", "an asset needs the hash of its file");
};

function storedFields(
  { instance, provider: { plugin }, config: given, onDestroy = [] }: ResourceEntry,
  layout: TypeLayout,
  hashOf: FileHash,
): Pick<CheckpointResource, "id" | "inputs" | "outputs"> {
  const config = settled(given, instance.raw ? undefined : instance.value);
  if (plugin) {
    const kept = generatedNames(instance.value, config, layout, plugin.kind === "official");
    return objectToBridged(instance, config, layout, { kept, hashOf });
  }
  const inputs = { ...migratedInputs(config, layout.schema.block, layout.mapping), [DECLARED]: { version: 1 } };
  const notes = { onDestroy: instance.status === "tainted" ? undefined : provisionersToWire(onDestroy) };
  // A taint is the engine's own, which `pulumi state untaint` can lift.
  return { inputs, ...objectToOutputs({ ...instance, status: "ready" }, layout, inputs, notes) };
}

function resourceFields(
  stack: StackContents,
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
  const byProperty = [...argumentDependencies].map(([name, from]) => [
    propertyPath([name], mapping),
    from.map((each) => urnOfResource(stack, each)),
  ]);
  if (!entry.provider.plugin && entry.dependencies?.length)
    byProperty.push([DECLARED, [...new Set(entry.dependencies.map((each) => urnOfResource(stack, each)))]]);
  const ignored = ignoreChanges === "all" ? ["*"] : ignoreChanges.map((path) => propertyPath(path, mapping));
  return {
    type: layout.token,
    ...storedFields(entry, layout, stack.hashOf ?? noFiles),
    ...(instance.status === "tainted" && { taint: true }),
    ...(byProperty.length > 0 && { propertyDependencies: Object.fromEntries(byProperty) as Record<string, string[]> }),
    ...(entry.protect && { protect: true }),
    ...(entry.retainOnDelete && { retainOnDelete: true }),
    ...(ignored.length > 0 && { ignoreChanges: ignored }),
    ...(replacementTrigger && { replacementTrigger: toWire(replacementTrigger, replacementTrigger.type) }),
  };
}

/** The entries of a checkpoint for a stack, each after all that it needs. */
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
  const refusals: string[] = [];

  function addModule(module: readonly ModuleStep[]): string {
    const urn = moduleUrn(contents, module);
    if (!entries.has(urn)) entries.set(urn, { urn, type: MODULE_TYPE, parent: addModule(module.slice(0, -1)) });
    return urn;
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
      if (!(error instanceof ValueError)) throw error;
      const advice = (isResource ? entry.provider : entry).plugin ? ". --providers hosted can carry it." : "";
      refusals.push(`${label}: ${error.message}${advice}`);
      entries.set(urn, { urn, type: "" });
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
  if (refusals.length > 0) throw new Error(refusals.join("\n"));
  return [...entries.values()];
}
