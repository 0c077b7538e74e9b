// Pulumi's bridge and its official packages share code that stores less than Terraform does. This file makes up for that.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { configAddress, formatAddress, type Instance, markBySchema } from "@iac-interop/core-resources/internal";
import { hasSecret, reveal, type Value, ValueError } from "@iac-interop/core-values";
import { child, children, mapChildren, nullValue, objectValue } from "@iac-interop/core-values/internal";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi/internal";
import type { FileHash, TypeLayout } from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import { LOCAL_STATE } from "../../../engines/pulumi/backend.ts";
import { madePlain } from "../../../model/compare.ts";
import type { Diagnostic } from "../../../model/diagnostic.ts";
import type { WrittenFile } from "../../../model/observation.ts";
import { type EvaluatedProject, isManaged, providerType, usesBuiltIn } from "../../../model/project.ts";
import { note } from "../../../text/diagnostics.ts";
import { some } from "../../../text/words.ts";
import { exposureNotes } from "./exposure.ts";
import { pluginsOf, runnerOf, type Runners } from "./runner.ts";

/** An instance on one of Pulumi's own providers. */
interface Bridged {
  readonly instance: Instance;
  readonly config: Value;
  readonly mapping: Mapping;
  readonly hasGeneratedName: boolean;
  /** Its value with only the secrets that the schema declares. */
  readonly declared: Value;
}

/** The layout of a managed instance, if Pulumi's bridge code stores it. */
const layoutOf = (runners: Runners, instance: Pick<Instance, "address" | "provider">): TypeLayout | undefined =>
  isManaged(instance) ? runnerOf(runners, instance).bridgedLayout(instance.address.type) : undefined;

function bridgedInstances(source: EvaluatedProject, runners: Runners): Bridged[] {
  const configs = new Map(source.evaluated.instances.map(({ address, config }) => [formatAddress(address), config]));
  return source.snapshot.instances.flatMap((instance) => {
    const layout = layoutOf(runners, instance);
    if (!layout) return [];
    const config = configs.get(formatAddress(instance.address)) ?? objectValue([]);
    return {
      instance,
      config,
      mapping: layout.mapping,
      hasGeneratedName: runnerOf(runners, instance).hasGeneratedName(instance.value, config, layout),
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

function notesOn(all: readonly Bridged[], { configuration }: EvaluatedProject): Diagnostic[] {
  const notes: Diagnostic[] = [];
  /** Adds a note if any instance passes the test. The names of their blocks go in place of `%`. */
  function about(code: string, test: (each: Bridged) => boolean, text: string): void {
    const blocks = [...new Set(all.filter(test).map(({ instance }) => configAddress(instance.address)))];
    if (blocks.length > 0)
      notes.push(
        note(
          code,
          text.replace("%", () => some(blocks)),
        ),
      );
  }
  const hasAsset = ({ instance, mapping }: Bridged): boolean =>
    [...mapping.fields.values()].some(({ asset, terraform }) => asset && child(instance.value, terraform)?.data);
  if (usesBuiltIn(configuration))
    notes.push(
      note("stays-on-host", "No plugin of Pulumi's has terraform_data, so that still runs on iac-interop's host."),
    );
  about(
    "generated-name",
    ({ hasGeneratedName }) => hasGeneratedName,
    "The generated name of % is kept in the stack's state. If one is replaced, Pulumi may name the new one.",
  );
  about(
    "identity-left-out",
    ({ instance }) => instance.identity !== undefined,
    "Pulumi's providers store no identity, so that of % is not moved. A provider reads it again from the resource.",
  );
  about(
    "secret-id",
    ({ instance }) => child(instance.value, "id")?.secret === true,
    "The id of % is secret, and Pulumi's providers store it in clear.",
  );
  about(
    "asset",
    hasAsset,
    "A file or text of % is now an asset. Pulumi updates the resource when its contents change.",
  );
  about(
    "package-defaults",
    (each) => providerDefaults(each).length > 0,
    "The package of % has defaults of its own, so the program states the Terraform provider's.",
  );
  return notes;
}

/** What the compiler needs to know of the deployment for these plugins, and the notes on it. */
export function bridgedOptions(
  source: EvaluatedProject,
  runners: Runners,
): Pick<CompileOptions, "plugins" | "secretAttributes" | "defaults"> & { notes: Diagnostic[] } {
  const plugins = pluginsOf(runners);
  if (plugins.size === 0) return { notes: [] };
  const all = bridgedInstances(source, runners);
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

/** The project as far as its plugins can store it. The notes tell of each difference. */
export function storable(source: EvaluatedProject, runners: Runners): EvaluatedProject {
  const { snapshot, evaluated } = source;
  const stored = snapshot.instances.map((each) => {
    const layout = layoutOf(runners, each);
    return layout ? { ...each, identity: undefined, value: withoutPartialTimeouts(each.value, layout) } : each;
  });
  const configured = evaluated.instances.map((each) => {
    const layout = layoutOf(runners, each);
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
  runners: Runners,
): AsyncGenerator<WrittenFile> {
  const entries = snapshot.instances.flatMap(({ provider, value }) => {
    const id = runners.get(providerType(provider.source))?.plugin ? child(value, "id") : undefined;
    return id?.secret ? ["", " "].map((space) => `"id":${space}${JSON.stringify(id.data)}`) : [];
  });
  for await (const file of files) {
    const isState = file.path.startsWith(`${LOCAL_STATE}/`);
    yield isState ? { ...file, text: entries.reduce((text, entry) => text.replaceAll(entry, ""), file.text) } : file;
  }
}
