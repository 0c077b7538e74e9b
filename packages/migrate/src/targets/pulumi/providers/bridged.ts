// What Pulumi's own providers must be told, or cannot keep, that our host sees to by itself.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { configAddress, formatAddress, markBySchema, type Instance } from "@iac-interop/core-resources/internal";
import { hasSecret, reveal, ValueError, type Value } from "@iac-interop/core-values";
import { child, children, mapChildren, nullValue, objectValue } from "@iac-interop/core-values/internal";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import {
  generatedNames,
  pluginLayout,
  type FileHash,
  type TypeLayout,
} from "@iac-interop/pulumi-adapter/internal/state";
import { some } from "../../../checks/check.ts";
import { madePlain } from "../../../model/compare.ts";
import { providerType, type EvaluatedProject } from "../../../model/project.ts";
import type { WrittenFile } from "../../../model/observation.ts";
import { LOCAL_STATE } from "../../../engines/pulumi/backend.ts";
import { exposureNotes } from "./exposure.ts";
import type { Plugins } from "./choose.ts";

/** An instance on one of Pulumi's own providers. */
interface Bridged {
  readonly instance: Instance;
  readonly config: Value;
  readonly mapping: Mapping;
  readonly hasGeneratedName: boolean;
  /** Its value with only the secrets that the schema declares. */
  readonly declared: Value;
}

/** Gives a managed instance's layout if such a plugin has it. The compiler refuses a type that its package lacks. */
function layoutsOf({ providers }: EvaluatedProject, plugins: Plugins) {
  const packages = new Map(
    Array.from(plugins, ([type, plugin]) => [type, pluginLayout(type, providers.get(type)!.schemas, plugin)]),
  );
  return ({ address: { mode, type }, provider }: Pick<Instance, "address" | "provider">): TypeLayout | undefined => {
    const pkg = providerType(provider.source);
    const plugin = plugins.get(pkg);
    if (mode !== "managed" || (plugin?.kind === "official" && !plugin.mapping.resource(type))) return undefined;
    return packages.get(pkg)?.resources.byType(type);
  };
}

function bridgedInstances(source: EvaluatedProject, plugins: Plugins): Bridged[] {
  const configs = new Map(source.evaluated.instances.map(({ address, config }) => [formatAddress(address), config]));
  const layouts = layoutsOf(source, plugins);
  return source.snapshot.instances.flatMap((instance) => {
    const layout = layouts(instance);
    if (!layout) return [];
    const config = configs.get(formatAddress(instance.address)) ?? objectValue([]);
    const isStatic = plugins.get(providerType(instance.provider.source))!.kind === "official";
    return {
      instance,
      config,
      mapping: layout.mapping,
      hasGeneratedName: generatedNames(instance.value, config, layout, isStatic).length > 0,
      declared: markBySchema(layout.schemas, layout.type, reveal(instance.value)),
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

function notesOn(all: readonly Bridged[], source: EvaluatedProject): string[] {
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
      ({ hasGeneratedName }) => hasGeneratedName,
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
  source: EvaluatedProject,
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
  return {
    plugins,
    secretAttributes,
    defaults,
    notes: [...notesOn(all, source), ...exposureNotes(source, (type) => plugins.has(type))],
  };
}

export const fileHash =
  ({ dir }: EvaluatedProject): FileHash =>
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

/** The bridge cannot store a `timeouts` block in which some are not set: each refresh of the resource would fail. */
function withoutPartialTimeouts(value: Value, { mapping }: TypeLayout): Value {
  if (mapping.fields.get("timeouts")?.absent) return value;
  return mapChildren(value, (item, name) =>
    name === "timeouts" && children(item).some(([, each]) => each.isNull) ? nullValue(item.type) : item,
  );
}

/** The source as these plugins can hold it. The notes tell of each difference. */
export function heldBy(source: EvaluatedProject, plugins: Plugins): EvaluatedProject {
  if (plugins.size === 0) return source;
  const { snapshot, evaluated } = source;
  const layouts = layoutsOf(source, plugins);
  const stored = snapshot.instances.map((each) => {
    const layout = layouts(each);
    return layout ? { ...each, identity: undefined, value: withoutPartialTimeouts(each.value, layout) } : each;
  });
  const configured = evaluated.instances.map((each) => {
    const layout = layouts(each);
    return layout ? { ...each, config: withoutPartialTimeouts(each.config, layout) } : each;
  });
  return {
    ...source,
    snapshot: { ...snapshot, instances: stored },
    evaluated: { ...evaluated, instances: configured },
  };
}

/** The files as the search for secrets sees them. An ID in the state cannot be hidden, and a note tells of it. */
export async function* withoutIds(
  files: AsyncIterable<WrittenFile>,
  { snapshot }: EvaluatedProject,
  plugins: Plugins,
): AsyncGenerator<WrittenFile> {
  const entries = snapshot.instances.flatMap(({ provider, value }) => {
    const id = plugins.has(providerType(provider.source)) ? child(value, "id") : undefined;
    return id?.secret ? ["", " "].map((space) => `"id":${space}${JSON.stringify(id.data)}`) : [];
  });
  for await (const file of files) {
    const isState = file.path.startsWith(`${LOCAL_STATE}/`);
    yield isState ? { ...file, text: entries.reduce((text, entry) => text.replaceAll(entry, ""), file.text) } : file;
  }
}
