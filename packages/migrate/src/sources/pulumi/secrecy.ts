import { secretTexts } from "@iac-interop/core-resources/internal";
import { hasSecret, reveal, type Value } from "@iac-interop/core-values";
import {
  child,
  children,
  isPrimitiveType,
  mapChildren,
  markPaths,
  markSecret,
  markSensitive,
  type Path,
  secretSteps,
  stringValue,
} from "@iac-interop/core-values/internal";
import { isCredential } from "@iac-interop/hcl-to-pulumi/internal";
import { gatherSecrets, type Holder, markKnown } from "../../secrets/known.ts";
import { markAttributes, namesIn } from "../../secrets/mark.ts";
import { note } from "../../text/diagnostics.ts";
import { some } from "../../text/words.ts";
import { shortUrn } from "./entries.ts";
import type { RecoveredProvider, RecoveredResource, RecoveredStack } from "./recovered.ts";

const UNMARKED =
  "Terraform cannot mark an attribute that the provider computes and does not call sensitive, so a plan can show these, which Pulumi hid";

/** The paths of the strings, numbers and bools that are secret, by their own marks or by one around them. */
function secretLeaves(value: Value, path: Path = []): Path[] {
  if (value.isNull || !hasSecret(value)) return [];
  if (isPrimitiveType(value.type)) return [path];
  return children(value).flatMap(([step]) => secretLeaves(child(value, step)!, [...path, step]));
}

/** An output can be secret where its input is not, as by `additionalSecretOutputs`. Terraform goes by the argument. */
function markArguments({ config, block, instance }: RecoveredResource): Value {
  const flagged = markAttributes(markSensitive(config, block), block, (_, { writeOnly }) => writeOnly === true);
  return mapChildren(flagged, (item, name) =>
    item.isNull || secretTexts(item).length > 0 ? item : markPaths(item, secretSteps(child(instance.value, name)!)),
  );
}

/**
 * Marks a value as secret if Pulumi, the schema or a known secret's text says so. Terraform keeps only the marks of
 * schemas and arguments, and plans an update for any other, so each instance is left with those, and a note.
 */
export function markRecovered(
  { providers, resources, outputs, assets }: Omit<RecoveredStack, "secrets" | "notes">,
  secretConfig: ReadonlyMap<string, string>,
): RecoveredStack {
  const instances = Array.from(resources.values(), (each) => ({
    name: shortUrn(each.entry.urn),
    value: each.instance.value,
    config: markArguments(each),
    managed: true,
  }));
  const settings = providers.map(({ entry, config, block }) => ({
    name: shortUrn(entry.urn),
    value: markAttributes(config, block, isCredential),
    declared: true,
  }));
  const holders: Holder[] = [
    ...settings,
    ...Array.from(secretConfig, ([key, text]) => ({
      name: `the config ${key}`,
      value: markSecret(stringValue(text)),
      declared: true,
    })),
    ...Array.from(outputs, ([name, value]) => ({ name: `the output ${name}`, value })),
  ];
  const blocks = new Set([...providers, ...resources.values()].map(({ block }) => block));
  const words = [
    ...[...providers, ...resources.values()].map(({ entry }) => entry.urn),
    ...resources.keys(),
    ...assets.keys(),
    ...holders.map(({ name }) => name),
    ...[...blocks].flatMap(namesIn),
  ];
  const secrets = gatherSecrets(holders, instances, words.join("\n"));
  // An attribute's name is never a secret, so an object is not marked as a whole.
  const markEach = (value: Value): Value => mapChildren(value, (item) => markKnown(item, secrets));

  const marked = new Map<RecoveredProvider, RecoveredProvider>(
    providers.map((provider, index) => [provider, { ...provider, config: markEach(settings[index]!.value) }]),
  );
  const shown: string[] = [];
  const recovered = Array.from(resources, ([address, resource], index): [string, RecoveredResource] => {
    const { instance, block, provider } = resource;
    const config = markEach(instances[index]!.config);
    const value = markPaths(markSensitive(reveal(instance.value), block), secretLeaves(config));
    for (const [name, item] of children(instance.value))
      if (secretTexts(item).length > 0 && !hasSecret(child(value, name)!)) shown.push(`${address}.${String(name)}`);
    const all = markEach(markPaths(instance.value, secretSteps(value)));
    return [
      address,
      { ...resource, config, provider: marked.get(provider)!, instance: { ...instance, value }, marked: all },
    ];
  });
  return {
    secrets,
    assets,
    providers: [...marked.values()],
    resources: new Map(recovered),
    outputs: new Map(Array.from(outputs, ([name, value]) => [name, markKnown(value, secrets)])),
    notes: shown.length > 0 ? [note("unmarked-secret", `${UNMARKED}: ${some(shown, 20)}.`)] : [],
  };
}
