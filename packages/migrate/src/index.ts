export { inspect, type InspectOptions } from "./commands/inspect.ts";
export { migrate } from "./commands/migrate.ts";
export type { MigrateOptions } from "./model/options.ts";
export { addSdk, type SdkOptions, type SdkResult } from "./commands/sdk.ts";
export { upgrade, type UpgradeOptions, type UpgradeResult } from "./commands/upgrade.ts";
export { verify, type VerifyOptions } from "./commands/verify.ts";
export type { Check, CheckName } from "./checks/check.ts";
export type { Report, ResourceReport } from "./report/report.ts";
