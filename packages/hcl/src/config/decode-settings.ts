import { asString, stringType } from "@iac-interop/core-values/internal";
import type { Attribute, Block, Expression } from "../syntax/ast.ts";
import { HclError, Problems } from "../syntax/error.ts";
import { listItems, typedConstant, BlockReader } from "./block-reader.ts";
import { providerRef, remainingBody } from "./decode-resource.ts";
import type { ConfigBody, Module, ProviderSource, RequiredProvider } from "./model.ts";

/** What the `terraform` blocks of a module say. */
export interface Settings {
  readonly requiredProviders: Map<string, RequiredProvider>;
  readonly providerMeta: Map<string, ConfigBody>;
  requiredVersions: string[];
  backend: Module["backend"];
  encryption: Module["encryption"];
}

export function impliedProvider(name: string): RequiredProvider {
  const source =
    name === "terraform"
      ? { host: "terraform.io", namespace: "builtin", type: name }
      : { host: undefined, namespace: "hashicorp", type: name };
  return { name, source, version: undefined, configurationAliases: [] };
}

const text = (node: Expression, what: string): string => asString(typedConstant(node, stringType, what));

function providerSource(node: Expression): ProviderSource {
  const parts = text(node, "source").toLowerCase().split("/");
  if (parts.length > 3 || parts.includes("")) {
    throw new HclError('a provider\'s source is written "namespace/type" or "host/namespace/type"', node.range);
  }
  return { host: parts.at(-3), namespace: parts.at(-2) ?? "hashicorp", type: parts.at(-1)! };
}

function requiredProvider({ name, value }: Attribute): RequiredProvider {
  let provider = impliedProvider(name);
  if (value.kind !== "object") return { ...provider, version: text(value, "the version") };
  for (const item of value.items) {
    const key = text(item.key, "the key");
    if (key === "source") provider = { ...provider, source: providerSource(item.value) };
    else if (key === "version") provider = { ...provider, version: text(item.value, key) };
    else if (key === "configuration_aliases") {
      const configurationAliases = listItems(item.value, key).flatMap((entry) => providerRef(entry).alias ?? []);
      provider = { ...provider, configurationAliases };
    } else throw new HclError(`a required provider has no setting "${key}"`, item.key.range);
  }
  return provider;
}

/** Where each local name of a provider leads. A fault in these blocks is reported when they are decoded. */
export function providerSources(settings: readonly Block[]): (name: string) => ProviderSource {
  const ignored = new Problems();
  const declared = settings
    .flatMap((block) => new BlockReader(block, ignored).blocks("required_providers", 0, (inner) => inner.rest().items))
    .flat();
  return (name) => {
    const item = declared.findLast((one): one is Attribute => one.kind === "attribute" && one.name === name);
    return ((item && ignored.attempt(() => requiredProvider(item))) ?? impliedProvider(name)).source;
  };
}

/** Adds one `terraform` block to the settings. One from an override file replaces what it repeats. */
export function decodeSettings(reader: BlockReader, settings: Settings, override: boolean): void {
  const { problems } = reader;
  const version = reader.string("required_version");
  if (version !== undefined) settings.requiredVersions = [...(override ? [] : settings.requiredVersions), version];
  reader.expression("experiments");
  reader.expression("language");
  reader.blocks("required_providers", 0, (inner) => {
    for (const item of inner.rest().items) {
      if (item.kind === "block") problems.add(`write this as an argument: ${item.type} = { ... }`, item.range);
      else problems.attempt(() => settings.requiredProviders.set(item.name, requiredProvider(item)));
    }
  });
  reader.blocks("provider_meta", 1, (inner) => settings.providerMeta.set(inner.block.labels[0]!, remainingBody(inner)));
  const backend = (inner: BlockReader): void => {
    const { labels, range } = inner.block;
    if (settings.backend && !override) problems.add("a module can have only one backend or cloud block", range);
    settings.backend = { type: labels[0] ?? "cloud", body: inner.rest(), range };
  };
  reader.blocks("backend", 1, backend);
  reader.blocks("cloud", 0, backend);
  reader.blocks("encryption", 0, (inner) => (settings.encryption = inner.rest()));
}
