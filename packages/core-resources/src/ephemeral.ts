import { leasesOn } from "./leases.ts";
import type { Provider, ProviderSchemas } from "./provider.ts";

// For a tool that has no ephemeral resources: each is offered as a data source, whose result the tool keeps secret.

/** `random_password` is read as `random_ephemeral_password`. */
export const ephemeralDataSource = (type: string): string => type.replace(/^[^_]*/, "$&_ephemeral");

type Readable = Pick<ProviderSchemas, "dataSources" | "ephemerals">;

function ephemeralTypes({ ephemerals, dataSources }: Readable): Map<string, string> {
  const named = Array.from(ephemerals?.keys() ?? [], (type) => [ephemeralDataSource(type), type] as const);
  return new Map(named.filter(([name]) => !dataSources.has(name)));
}

export function schemasWithEphemerals<S extends Readable>(schemas: S): S {
  const { dataSources, ephemerals } = schemas;
  const types = ephemeralTypes(schemas);
  return {
    ...schemas,
    dataSources: {
      get: (name) => (types.has(name) ? ephemerals!.get(types.get(name)!) : dataSources.get(name)),
      has: (name) => types.has(name) || dataSources.has(name),
      keys: () => [...dataSources.keys(), ...types.keys()],
    },
  };
}

/** The provider with its ephemeral resources as data sources. They stay open, and are renewed, until it is closed. */
export async function withEphemerals<P extends Provider>(provider: P): Promise<P> {
  const { ephemeral } = provider;
  if (!ephemeral) return provider;
  const own = await provider.schemas();
  const [types, schemas, leases] = [ephemeralTypes(own), schemasWithEphemerals(own), leasesOn(ephemeral)];
  const overrides: Partial<Provider> = {
    schemas: async () => schemas,
    validateDataSource: ({ type, config }) =>
      types.has(type)
        ? ephemeral.validate({ type: types.get(type)!, config })
        : provider.validateDataSource({ type, config }),
    readDataSource: ({ type, config }) =>
      types.has(type) ? leases.open({ type: types.get(type)!, config }) : provider.readDataSource({ type, config }),
    close: () => leases.close().then(() => provider.close()),
  };
  return { ...provider, ...overrides };
}
