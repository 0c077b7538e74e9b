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

export async function withEphemerals(provider: Provider): Promise<Provider> {
  const own = await provider.schemas();
  const [types, schemas] = [ephemeralTypes(own), schemasWithEphemerals(own)];
  return {
    ...provider,
    schemas: async () => schemas,
    // Opening validates too.
    validateDataSource: async (request) =>
      types.has(request.type) ? { diagnostics: [] } : provider.validateDataSource(request),
    readDataSource: ({ type, config }) =>
      types.has(type)
        ? provider.openEphemeral!({ type: types.get(type)!, config })
        : provider.readDataSource({ type, config }),
  };
}
