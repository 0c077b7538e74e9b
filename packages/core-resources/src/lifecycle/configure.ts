import { reveal, type Value } from "@iac-interop/core-values";
import type { Diagnosed } from "../diagnostics.ts";
import type { ConfigRequest, Provider } from "../provider.ts";
import { begin } from "./step.ts";

export async function validateProviderConfig(provider: Provider, config: Value): Promise<Diagnosed> {
  const step = await begin(provider, "provider");
  step.check(await provider.validateConfig(reveal(step.conform(config))));
  return { diagnostics: step.diagnostics };
}

/** Validates a provider's configuration, and then gives it to the provider. */
export async function configureProvider(provider: Provider, config: Value): Promise<Diagnosed> {
  const step = await begin(provider, "provider");
  const plain = reveal(step.conform(config));
  step.check(await provider.validateConfig(plain));
  step.check(await provider.configure(plain));
  return { diagnostics: step.diagnostics };
}

export async function validateResource(provider: Provider, { type, config }: ConfigRequest): Promise<Diagnosed> {
  const step = await begin(provider, "resources", type);
  step.check(await provider.validateResource({ type, config: reveal(step.conform(config)) }));
  return { diagnostics: step.diagnostics };
}
