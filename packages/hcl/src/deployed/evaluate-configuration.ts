import { unknown, type Value } from "@iac-interop/core-values";
import { emptyBlock, objectValue } from "@iac-interop/core-values/internal";
import type { ConfigBody, ProviderConfig } from "../config/model.ts";
import { evaluate } from "../eval/evaluate.ts";
import type { Range } from "../syntax/ast.ts";
import { HclError, Problems } from "../syntax/error.ts";
import { references } from "../syntax/references.ts";
import { decodeBody, withVariable } from "./decode-body.ts";
import { expand } from "./expand.ts";
import type {
  EvaluatedConfiguration,
  EvaluatedInstance,
  EvaluatedModule,
  EvaluatedProvider,
  EvaluationOptions,
} from "./model.ts";
import { ModuleInstance } from "./module-instance.ts";
import { findProvider } from "./provider-lookup.ts";

/** Evaluates a whole configuration against what is deployed. Throws an HclErrors that lists every fault. */
export function evaluateConfiguration(options: EvaluationOptions): EvaluatedConfiguration {
  const problems = new Problems();
  const instances: EvaluatedInstance[] = [];
  const providers: EvaluatedProvider[] = [];
  const modules: EvaluatedModule[] = [];

  function values<Key>(declarations: ReadonlyMap<string, Key>, valueOf: (key: Key) => Value): Map<string, Value> {
    return new Map(
      Array.from(declarations, ([name, key]) => [name, problems.attempt(() => valueOf(key)) ?? unknown()]),
    );
  }

  const sites = [new ModuleInstance(options)];
  for (const site of sites) {
    const { module, path } = site;
    modules.push({
      path,
      module,
      variables: values(module.variables, site.variable),
      outputs: values(module.outputs, site.output),
    });
    values(module.locals, site.local);
    for (const block of module.providers.values())
      problems.attempt(() => providers.push(...configure(site, block, options)));
    for (const resource of module.resources.values()) {
      if (resource.mode === "ephemeral") continue;
      for (const { instance, scope } of problems.attempt(() => site.instances(resource)) ?? []) {
        // They are not run, so a fault does not count. A caller that watches `fs` learns of the files that they read.
        const withSelf = withVariable(scope, "self", instance.value ?? unknown());
        const settings = ({ items }: ConfigBody): Value =>
          objectValue(
            items.flatMap((item) =>
              item.kind === "attribute"
                ? [[item.name, new Problems().attempt(() => evaluate(item.value, withSelf)) ?? unknown()] as const]
                : [],
            ),
          );
        instances.push({ ...instance, provisioners: resource.provisioners.map(({ body }) => settings(body)) });
      }
    }
    for (const call of module.calls.values())
      for (const child of problems.attempt(() => site.children(call)) ?? []) sites.push(child);
  }

  const configured = new Set(providers.map(({ address }) => JSON.stringify(address)));
  for (const { provider: address, resource } of problems.count > 0 ? [] : instances) {
    if (configured.has(JSON.stringify(address))) continue;
    configured.add(JSON.stringify(address));
    problems.attempt(() => {
      if (address.alias !== undefined)
        throw new HclError("the provider has no instance with this key", resource.provider.range);
      const config = emptyBlock(providerSchema(address.source, resource.range, options));
      providers.push({ address, block: undefined, config, literals: [] });
    });
  }
  problems.throwIfAny();
  return { instances, providers, modules, outputs: modules[0]!.outputs };
}

function providerSchema(source: string, range: Range, options: EvaluationOptions) {
  const schema = options.providerSchema(source);
  if (!schema) throw new HclError(`the provider ${source} is not installed`, range);
  return schema;
}

function configure(site: ModuleInstance, block: ProviderConfig, options: EvaluationOptions): EvaluatedProvider[] {
  const { source, site: owner } = findProvider(site, block, options.registry);
  // An empty block in a child module only stands in for the configuration that its caller passes.
  if (owner !== site) return [];
  const schema = providerSchema(source, block.range, options);
  return expand(block, site.scope).map(({ key, scope }) => ({
    address: site.providerAddress(source, block.alias, key),
    block,
    config: decodeBody(block.body.items, schema, scope),
    literals: [...new Set(literalArguments(block.body))],
  }));
}

function literalArguments(body: ConfigBody): string[] {
  return body.items.flatMap((item) => {
    if (item.kind === "attribute") return references(item.value).length === 0 ? [item.name] : [];
    return literalArguments(item.body).map((name) => `${item.type}.${name}`);
  });
}
