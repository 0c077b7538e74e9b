export { inspect, type InspectOptions } from "./inspect.ts";
export { migrate } from "./migrate.ts";
export type { MigrateOptions } from "./options.ts";
export { addSdk, type SdkOptions, type SdkResult } from "./target/pulumi/sdk.ts";
export { upgrade, type UpgradeOptions, type UpgradeResult } from "./target/pulumi/upgrade.ts";
export { verify, type VerifyOptions } from "./verify.ts";
export type { Check, CheckName } from "./checks/check.ts";
export type { Report, ResourceReport } from "./report/report.ts";
