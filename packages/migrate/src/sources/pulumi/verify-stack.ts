import { resolve } from "node:path";
import { sourceDirOf, type StackManifest } from "../../record/manifest.ts";
import { readMappings } from "../../engines/pulumi/mappings.ts";
import type { Report } from "../../report/report.ts";
import type { Run } from "../../run/run.ts";
import { parseProviderSources } from "./backing.ts";
import { departureReport, judge, startSourcePlan } from "./outcome.ts";
import { recoverStack } from "./recover.ts";
import { readStack } from "./stack.ts";
import { surveyStack } from "./survey.ts";
import { readProject, withVariables } from "./target.ts";
import { translateStack } from "./translate.ts";

/** Reads the stack and the project afresh, and runs the checks. It writes nothing. */
export async function verifyStack(run: Run, out: string, manifest: StackManifest): Promise<Report> {
  const { stateFile, backend, providerSources } = manifest.source;
  const dir = sourceDirOf(out, manifest);
  run.progress(`Reading ${dir}`);
  const mappings = await readMappings(manifest.source.mappings.map((file) => resolve(dir, file)));
  const stack = await readStack(run, dir, {
    stack: manifest.source.stack,
    state: stateFile && resolve(dir, stateFile),
    backend,
  });
  const survey = await surveyStack(run, stack, { mappings, sources: parseProviderSources(providerSources) });
  if (survey.refusals.length > 0) {
    const cause = stack.hash === manifest.source.hash ? "" : "It has been updated since it was migrated. ";
    throw new Error([`The stack can no longer be compared. ${cause}`.trim(), ...survey.refusals].join("\n"));
  }

  run.progress("Verifying: a dry run of the source, and one of the target");
  const planFor = startSourcePlan(run, stack);
  const deployed = await readProject(run, out, manifest.target.tool);
  const recovered = await recoverStack(
    run,
    stack,
    survey,
    { ...deployed.project, providers: deployed.providers },
    manifest.addresses,
  );
  const translation = translateStack(recovered, stack.secretConfig, new Set());
  const departure = { out, manifest, stack, recovered, translation };
  return departureReport(
    run,
    departure,
    await judge(run, departure, withVariables(deployed, translation), planFor(recovered)),
  );
}
