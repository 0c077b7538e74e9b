import type { Json } from "@iac-interop/core-values";
import { JsonNumber, stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { evaluate } from "@iac-interop/hcl";
import type { ConfigBody, Module } from "@iac-interop/hcl/internal";
import type { Remark } from "../program.ts";
import type { Compilation } from "./compilation.ts";
import { providerType } from "./declaration/installed.ts";

// A module's `provider_meta` goes into a file that the host reads. The host finds a resource's entry by its URN.

const FILE = "provider-meta.json";

/** Terraform allows only constants here. A nested block is a list of objects. */
function bodyJson({ items }: ConfigBody): Json {
  const json = new Map<string, Json>();
  for (const item of items) {
    if (item.kind === "attribute") json.set(item.name, valueToJson(evaluate(item.value)));
    else json.set(item.type, [...((json.get(item.type) ?? []) as Json[]), bodyJson(item.body)]);
  }
  return json;
}

/** The file, unless it would be empty, and a note if some `provider_meta` is left unsent. */
export function compileProviderMeta({ options, configuration }: Compilation): {
  files: [string, string][];
  notes: Remark[];
} {
  const providers = new Map<string, Map<string, Json>>();
  const unsent: ConfigBody[] = [];
  function visit(module: Module, path: readonly string[]): void {
    for (const [name, body] of module.providerMeta) {
      const type = providerType(module, name);
      const users = [...module.resources.values()].filter(
        ({ provider }) => providerType(module, provider.name) === type,
      );
      const isHosted = !options.plugins?.has(type);
      if (users.some(({ mode }) => mode === "data" || !isHosted)) unsent.push(body);
      if (isHosted && users.some(({ mode }) => mode === "managed"))
        providers.set(type, (providers.get(type) ?? new Map<string, Json>()).set(path.join("."), bodyJson(body)));
    }
    for (const call of module.calls.values()) visit(call.module, [...path, call.name]);
  }
  visit(configuration.root, []);

  const document = new Map<string, Json>([
    ["format", new JsonNumber("1")],
    ["providers", providers],
  ]);
  const message =
    "provider_meta is sent only with resources on hosted providers, and not with data sources, here or in any other module. Providers use it to count a module's users.";
  return {
    files: providers.size > 0 ? [[FILE, `${stringifyJson(document, "  ")}\n`]] : [],
    notes: unsent.slice(0, 1).map(({ range }) => ({ code: "provider-meta", message, range })),
  };
}
