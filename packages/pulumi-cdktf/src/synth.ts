import { join } from "node:path";
import { type Json, parseJson } from "@iac-interop/core-values";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { entriesAt, itemsAt, textAt } from "./json.ts";

/** cdktn kept cdktf's file names. */
export const APP_FILE = "cdktf.json";
export const STACK_FILE = "cdk.tf.json";

/** The environment variables with which cdktf's CLI runs the command of the app in `dir`. `settings` is its `cdktf.json`. */
export function synthVariables(dir: string, settings: Json, outdir: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const localModules = itemsAt(settings, "terraformModules").filter((entry) =>
    /^\.\.?\//.test(textAt(entry) ?? textAt(entry, "source") ?? ""),
  );
  const context = new Map<string, Json>([
    ["cdktfJsonPath", join(dir, APP_FILE)],
    ...(localModules.length > 0 ? [["cdktfRelativeModules", localModules] as [string, Json]] : []),
    ...entriesAt(settings, "context"),
    ...entriesAt(parseJson(env.CDKTF_CONTEXT_JSON || "{}")),
  ]);
  const fixed = { SYNTH_HCL_OUTPUT: "false", CHECKPOINT_DISABLE: "1" };
  return { ...fixed, CDKTF_OUTDIR: outdir, CDKTF_CONTEXT_JSON: stringifyJson(context), PWD: dir };
}
