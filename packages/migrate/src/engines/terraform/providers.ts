import { type Provider, terraformProvider } from "@iac-interop/core-resources";
import { type ProviderSchemas, TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { type Attribute, dynamicType, type Schema, stringType } from "@iac-interop/core-values/internal";
import type { Schemas } from "@iac-interop/hcl/internal";
import {
  findProvider,
  type FoundProvider,
  launchProvider,
  type LockedProvider,
  readLockFile,
  type TerraformProject,
} from "@iac-interop/tf-bridge";
import type { Run } from "../../model/ports.ts";
import { type InstalledProvider, type Providers, providerType, schemaOf } from "../../model/project.ts";
import { refusal } from "../../text/diagnostics.ts";

export const REMOTE_STATE = "terraform_remote_state";

/** Only Terraform can read this data source. Its schema is enough to follow what a configuration does with the result. */
const remoteState: Schema = {
  version: 0,
  block: {
    blocks: new Map(),
    attributes: new Map<string, Attribute>([
      ["backend", { type: stringType, required: true }],
      ["config", { type: dynamicType, optional: true }],
      ["defaults", { type: dynamicType, optional: true }],
      ["outputs", { type: dynamicType, computed: true }],
      ["workspace", { type: stringType, optional: true }],
    ]),
  },
};

export async function builtInProvider(): Promise<InstalledProvider> {
  const schemas = { ...(await terraformProvider.schemas()), dataSources: new Map([[REMOTE_STATE, remoteState]]) };
  return { address: TERRAFORM_PROVIDER_SOURCE, version: "1.0.0", schemas };
}

/** Runs a provider, unconfigured, for as long as `use` takes. */
export function withProvider<T>(
  run: Run,
  found: FoundProvider | undefined,
  use: (provider: Provider) => Promise<T>,
): Promise<T> {
  async function work(): Promise<T> {
    run.signal.throwIfAborted();
    const provider = found
      ? await launchProvider(found.binary, { env: run.env, hash: found.hash, signal: run.signal })
      : terraformProvider;
    try {
      return await use(provider);
    } finally {
      await provider.close();
    }
  }
  return run.engine(work());
}

/** Asks a provider's binary for its schemas, once in a command. */
export async function describeProvider(
  run: Run,
  { source, version }: LockedProvider,
  found: FoundProvider,
): Promise<InstalledProvider> {
  const asking = (outer: Run): Promise<ProviderSchemas> => withProvider(outer, found, (provider) => provider.schemas());
  return { address: source, version, found, schemas: await run.once(`schemas ${found.hash}`, asking) };
}

/** The built-in provider and each locked one, by type. */
export async function loadProviders(
  run: Run,
  { dir, dataDir, engine: { platform } }: TerraformProject,
): Promise<Map<string, InstalledProvider>> {
  const loading = (await readLockFile(dir)).map(async (locked) =>
    describeProvider(run, locked, await findProvider(locked, { projectDir: dir, dataDir, platform, env: run.env })),
  );
  const providers = new Map<string, InstalledProvider>();
  for (const provider of await Promise.all([builtInProvider(), ...loading])) {
    const other = providers.get(providerType(provider.address));
    if (other)
      throw refusal(
        "provider-name-clash",
        `${other.address} and ${provider.address} have the same name, and a target can hold only one.`,
        "Use one of them.",
      );
    providers.set(providerType(provider.address), provider);
  }
  return providers;
}

/** What files in JSON syntax need, to tell a block from an argument. */
export function schemasForJson(providers: Providers): Schemas {
  return ({ type: provider }, kind, type) => {
    if (kind === "provider") return providers.get(provider)?.schemas.provider.block;
    return kind === "ephemeral" ? undefined : schemaOf(providers, provider, { mode: kind, type })?.block;
  };
}
