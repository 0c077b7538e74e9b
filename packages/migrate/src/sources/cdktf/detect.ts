import { existsSync } from "node:fs";
import { join } from "node:path";

/** cdktn kept cdktf's file names. */
export const APP_FILE = "cdktf.json";

export const isSynthesized = (dir: string): boolean =>
  existsSync(join(dir, "manifest.json")) && existsSync(join(dir, "stacks"));

/** Whether a folder is a cdktf or cdktn app, or what one synthesized. */
export const isCdktf = (dir: string): boolean => existsSync(join(dir, APP_FILE)) || isSynthesized(dir);
