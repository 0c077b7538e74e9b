import type { Snapshot } from "@iac-interop/core-resources";
import { formatAddress, formatProviderAddress, type Instance } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import {
  type Attribute,
  type Block,
  mapChildren,
  markPaths,
  markSecret,
  markSensitive,
  secretSteps,
} from "@iac-interop/core-values/internal";
import type { EvaluatedConfiguration } from "@iac-interop/hcl";
import { isCredential } from "@iac-interop/hcl-to-pulumi/internal";
import type { EvaluatedInstance } from "@iac-interop/hcl/internal";
import { type EvaluatedProject, isManaged, type KnownSecrets, providerType, schemaOf } from "../model/project.ts";
import { gatherSecrets, type Holder, markKnown } from "./known.ts";

export function markAttributes(
  value: Value,
  block: Block,
  test: (name: string, attribute: Attribute) => boolean,
): Value {
  return mapChildren(value, (item, name) => {
    const attribute = block.attributes.get(name as string);
    if (item.isNull || (attribute && test(name as string, attribute))) return markSecret(item, !item.isNull);
    const nested = attribute?.nested ?? block.blocks.get(name as string);
    if (!nested) return item;
    const inside = (member: Value): Value => markAttributes(member, nested.block, test);
    return nested.nesting === "single" || nested.nesting === "group" ? inside(item) : mapChildren(item, inside);
  });
}

export function namesIn({ attributes, blocks }: Block): string[] {
  const nested = [...blocks.values(), ...[...attributes.values()].flatMap((attribute) => attribute.nested ?? [])];
  return [...attributes.keys(), ...blocks.keys(), ...nested.flatMap(({ block }) => namesIn(block))];
}

interface Unmarked extends Pick<EvaluatedProject, "snapshot" | "providers" | "variables"> {
  readonly evaluated: EvaluatedConfiguration;
}

/** Marks a value as secret if the schema, the state, an expression that feeds it or a known secret's text says so. */
export function markSecrets({
  snapshot,
  providers,
  variables,
  evaluated,
}: Unmarked): Pick<EvaluatedProject, "snapshot" | "evaluated" | "secrets"> {
  const blocks = new Set<Block>();
  const configured = new Map<string, EvaluatedInstance>();
  for (const instance of evaluated.instances) {
    const block = schemaOf(providers, instance.provider.source, instance.address)!.block;
    const config = markAttributes(
      markSensitive(instance.config, block),
      block,
      (_, { writeOnly }) => writeOnly === true,
    );
    blocks.add(block);
    configured.set(formatAddress(instance.address), { ...instance, config });
  }
  const settings = evaluated.providers.map((provider) => {
    const { block } = providers.get(providerType(provider.address.source))!.schemas.provider;
    blocks.add(block);
    return { ...provider, config: markAttributes(provider.config, block, isCredential) };
  });
  const instances = snapshot.instances.map((instance): Instance & Holder => {
    const name = formatAddress(instance.address);
    const { value, config } = configured.get(name) ?? {};
    const marked = value && !instance.raw ? markPaths(instance.value, secretSteps(value)) : instance.value;
    return { ...instance, name, value: marked, config, managed: isManaged(instance) };
  });

  const holders: Holder[] = [
    ...Array.from(variables, ([name, value]) => ({ name: `var.${name}`, value, declared: true })),
    ...settings.map(({ address, config }) => ({ name: formatProviderAddress(address), value: config, declared: true })),
    ...Array.from(snapshot.outputs, ([name, value]) => ({ name: `output.${name}`, value })),
    ...[...configured].flatMap(([name, { value, config }]) => (value ? [] : [{ name, value: config }])),
  ];
  const words = [...[...instances, ...holders].map(({ name }) => name), ...[...blocks].flatMap(namesIn)].join("\n");
  const secrets: KnownSecrets = gatherSecrets(holders, instances, words);
  const mark = (value: Value): Value => markKnown(value, secrets);
  // An attribute's name is never a secret, so an instance is not marked as a whole.
  const markEach = (value: Value): Value => mapChildren(value, mark);

  return {
    secrets,
    snapshot: {
      ...snapshot,
      outputs: new Map(Array.from(snapshot.outputs, ([name, value]) => [name, mark(value)])),
      instances: snapshot.instances.map((instance, i) => ({
        ...instance,
        value: markEach(instances[i]!.value),
        ...(instance.identity && { identity: { ...instance.identity, value: markEach(instance.identity.value) } }),
      })),
    } satisfies Snapshot,
    evaluated: {
      ...evaluated,
      instances: Array.from(configured.values(), (instance) => ({ ...instance, config: markEach(instance.config) })),
      providers: settings.map((provider) => ({ ...provider, config: markEach(provider.config) })),
    },
  };
}

/** For a state that is read with no configuration. */
export function markState(snapshot: Snapshot): Snapshot {
  const evaluated = { instances: [], providers: [], modules: [], outputs: new Map() };
  return markSecrets({ snapshot, providers: new Map(), variables: new Map(), evaluated }).snapshot;
}
