// Nothing here loads Pulumi's SDK.
export { resourceMapping } from "./mapping.ts";
export { openPulumi, PulumiError } from "./cli.ts";

// What the functions above return.
export type { PulumiCli } from "./cli.ts";
export type { Mapping } from "./mapping.ts";
