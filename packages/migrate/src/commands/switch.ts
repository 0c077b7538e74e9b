import { resolve } from "node:path";
import { retireEstate, rollBackEstate, type SwitchOptions, type SwitchResult } from "../pipeline/switch.ts";
import { readManifest } from "../record/manifest.ts";
import { checkFinished } from "../run/out-dir.ts";
import { withRun } from "../run/run.ts";
import { routeOf } from "./routes.ts";

function switching(job: typeof retireEstate, options: SwitchOptions): Promise<SwitchResult> {
  return withRun(options, async (run) => {
    const out = resolve(options.out);
    checkFinished(out);
    const manifest = await readManifest(out);
    return job(run, routeOf(manifest.from, manifest.to), out, manifest, options);
  });
}

/** Makes the source of a migration forget its resources, if the checks pass. Its state is saved first. No resource is deleted. */
export const retire = (options: SwitchOptions): Promise<SwitchResult> => switching(retireEstate, options);

/** Gives the resources back to the source, unless the target has changed one. No resource is deleted. */
export const rollback = (options: SwitchOptions): Promise<SwitchResult> => switching(rollBackEstate, options);
