// For this project's own packages. Any release may change these names.

export type { Parameterize, PulumiPackage } from "./serve.ts";
export type { PluginOptions } from "./bundle.ts";
export { pulumiSchema } from "./schema.ts";
