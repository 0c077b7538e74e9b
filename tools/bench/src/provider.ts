import { randomUUID } from "node:crypto";
import { defineProvider, defineResource } from "@iac-interop/core-resources";
import { t } from "@iac-interop/core-values";

/** The same schema as `null_resource`. */
const resource = defineResource({
  inputs: { triggers: t.map(t.string()).optional() },
  create: () => ({ id: randomUUID() }),
});

export default defineProvider({ name: "bench", version: "1.0.0", resources: { resource } });
