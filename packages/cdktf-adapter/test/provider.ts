import { defineDataSource, defineProvider, defineResource, type Context } from "@iac-interop/core-resources";
import { t } from "@iac-interop/core-values";

export default defineProvider({
  name: "depot",
  version: "1.0.0",
  config: { idPrefix: t.string() },
  resources: {
    storageBox: defineResource({
      inputs: {
        boxSize: t.number(),
        labels: t.dynamic().optional(),
        accessRules: t.blocks({ fromPort: t.number() }).optional(),
        owners: t.map(t.object({ fullName: t.string() })).optional(),
      },
      outputs: { seenInputs: t.string(), doubled: t.number(), apiKey: t.string().secret() },
      replaceOn: ["boxSize", "labels", "accessRules", "owners"],
      create: (inputs, { config }: Context<{ idPrefix: string }>) => ({
        id: `${config.idPrefix}-1`,
        seenInputs: JSON.stringify(inputs),
        doubled: inputs.boxSize * 2,
        apiKey: "k3y-of-the-box",
      }),
    }),
  },
  dataSources: {
    shout: defineDataSource({
      inputs: { text: t.string() },
      outputs: { loudText: t.string() },
      read: ({ text }) => ({ loudText: text.toUpperCase() }),
    }),
  },
});
