export { inspect, type InspectOptions } from "./commands/inspect.ts";
export { migrate } from "./commands/migrate.ts";
export { addSdk, type SdkOptions, type SdkResult } from "./commands/sdk.ts";
export { upgrade, type UpgradeOptions, type UpgradeResult } from "./commands/upgrade.ts";
export { verify, type VerifyOptions } from "./commands/verify.ts";
export type { Diagnostic } from "./model/diagnostic.ts";
export type { MigrateOptions } from "./model/options.ts";
export type { Check, CheckName, Report, ResourceReport } from "./model/report.ts";
