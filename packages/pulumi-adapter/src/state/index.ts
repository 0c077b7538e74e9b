// Nothing here loads Pulumi's SDK.
export { resourceMapping } from "./mapping.ts";
export { openPulumi, PulumiError } from "./cli.ts";
