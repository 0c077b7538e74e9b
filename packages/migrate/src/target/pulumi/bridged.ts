// What Pulumi's own providers must be told, or cannot keep, that our host sees to by itself.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { configAddress, formatAddress, markBySchema, type Instance } from "@iac-interop/core-resources";
import { child, hasSecret, objectValue, reveal, ValueError, type Value } from "@iac-interop/core-values";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi";
import { generatedNames, pluginLayout, type FileHash, type Mapping } from "@iac-interop/pulumi-adapter/state";
import { some } from "../../checks/check.ts";
import { madePlain } from "../../checks/compare.ts";
import { managedInstances, providerType, type Source } from "../../source/source.ts";
import type { Plugins } from "./plugins.ts";

/** An instance on one of Pulumi's own providers. */
interface Bridged {
  readonly instance: Instance;
  readonly config: Value;
  readonly mapping: Mapping;
  readonly isStatic: boolean;
  /** Its value with only the secrets that the schema declares. */
  readonly declared: Value;
}

function bridgedInstances({ snapshot, evaluated, providers }: Source, plugins: Plugins): Bridged[] {
  const configs = new Map(evaluated.instances.map(({ address, config }) => [formatAddress(address), config]));
  const layouts = new Map(
    Array.from(plugins, ([type, plugin]) => [type, pluginLayout(type, providers.get(type)!.schemas, plugin)]),
  );
  return managedInstances(snapshot).flatMap((instance) => {
    const [pkg, { type }] = [providerType(instance.provider.source), instance.address];
    const [plugin, layout] = [plugins.get(pkg), layouts.get(pkg)];
    // The compiler refuses a type that the package lacks, with its place in the source.
    if (!layout || (plugin?.kind === "official" && !plugin.mapping.resource(type))) return [];
    return {
      instance,
      config: configs.get(formatAddress(instance.address)) ?? objectValue([]),
      mapping: layout.resources.byType(type).mapping,
      isStatic: plugin?.kind === "official",
      declared: markBySchema(layout.schemas, type, reveal(instance.value)),
    };
  });
}

/** The engine keeps an output secret only if the schema says so, or if the input of that name is. */
function undeclaredSecrets({ instance: { value }, config, mapping, declared }: Bridged): string[] {
  return [...mapping.fields.values()].flatMap(({ terraform, name, absent }) => {
    const [stored, input] = [child(value, terraform)!, child(config, terraform)];
    const isCovered = [child(declared, terraform), input].some(
      (each) => each && madePlain(stored, each).length === 0 && hasSecret(each),
    );
    return absent || name === "id" || isCovered || madePlain(stored, reveal(stored)).length === 0 ? [] : terraform;
  });
}

/** What the provider filled in for an argument that was not set, where the package would fill in something else. */
function providerDefaults({ instance: { value }, config, mapping }: Bridged): [string, string | number | boolean][] {
  return [...mapping.fields.values()].flatMap(
    ({ terraform, name, fallback }): [string, string | number | boolean][] => {
      const { data, secret } = child(value, terraform)!;
      const isPlain = !secret && (typeof data === "string" || typeof data === "number" || typeof data === "boolean");
      const isUnset = child(config, terraform)?.isNull ?? true;
      return fallback !== undefined && isUnset && isPlain && data !== fallback ? [[name, data]] : [];
    },
  );
}

function notesOn(all: readonly Bridged[], source: Source): string[] {
  const about = (test: (each: Bridged) => boolean, say: (blocks: string) => string): string[] => {
    const blocks = [...new Set(all.filter(test).map(({ instance }) => configAddress(instance.address)))];
    return blocks.length > 0 ? [say(some(blocks))] : [];
  };
  const hasAsset = ({ instance, mapping }: Bridged): boolean =>
    [...mapping.fields.values()].some(({ asset, terraform }) => asset && child(instance.value, terraform)?.data);
  const isBuiltIn = source.configuration.modules.some(({ resources }) =>
    [...resources.values()].some(({ type }) => type === "terraform_data"),
  );
  return [
    ...(isBuiltIn ? ["No plugin of Pulumi's has terraform_data, so that still runs on iac-interop's host."] : []),
    ...about(
      ({ instance, config, mapping, isStatic }) => generatedNames(instance.value, config, mapping, isStatic).length > 0,
      (blocks) =>
        `The generated name of ${blocks} is kept in the stack's state. If one is replaced, Pulumi may name the new one.`,
    ),
    ...about(
      ({ instance }) => instance.identity !== undefined,
      (blocks) =>
        `Pulumi's providers store no identity, so that of ${blocks} is not moved. A provider reads it again from the resource.`,
    ),
    ...about(
      ({ instance }) => child(instance.value, "id")?.secret === true,
      (blocks) => `The id of ${blocks} is secret, and Pulumi's providers store it in clear.`,
    ),
    ...about(
      hasAsset,
      (blocks) => `A file or text of ${blocks} is now an asset. Pulumi updates the resource when its contents change.`,
    ),
    ...about(
      (each) => providerDefaults(each).length > 0,
      (blocks) => `The package of ${blocks} has defaults of its own, so the program states the Terraform provider's.`,
    ),
  ];
}

/** What the compiler needs to know of the deployment for these plugins, and the notes on it. */
export function bridgedOptions(
  source: Source,
  plugins: Plugins,
): Pick<CompileOptions, "plugins" | "secretAttributes" | "defaults"> & { notes: string[] } {
  if (plugins.size === 0) return { notes: [] };
  const all = bridgedInstances(source, plugins);
  const secretAttributes = new Map<string, string[]>();
  const defaults = new Map<string, Record<string, string | number | boolean>>();
  for (const each of all) {
    const { type, name } = each.instance.address;
    const [key, secrets, own] = [`${type}.${name}`, undeclaredSecrets(each), providerDefaults(each)];
    if (secrets.length > 0) secretAttributes.set(key, [...new Set([...(secretAttributes.get(key) ?? []), ...secrets])]);
    if (own.length > 0) defaults.set(type, { ...defaults.get(type), ...Object.fromEntries(own) });
  }
  return { plugins, secretAttributes, defaults, notes: notesOn(all, source) };
}

export const fileHash =
  ({ dir }: Source): FileHash =>
  (path) => {
    try {
      return createHash("sha256")
        .update(readFileSync(resolve(dir, path)))
        .digest("hex");
    } catch {
      throw new ValueError(
        "missing",
        "Pulumi's provider takes a file of this resource as an asset, and it cannot be read",
      );
    }
  };

/** The source as such a target can hold it. The notes tell of the difference. */
export function withoutIdentities(source: Source, plugins: Plugins): Source {
  if (plugins.size === 0) return source;
  const instances = source.snapshot.instances.map((each) =>
    plugins.has(providerType(each.provider.source)) ? { ...each, identity: undefined } : each,
  );
  return { ...source, snapshot: { ...source.snapshot, instances } };
}
