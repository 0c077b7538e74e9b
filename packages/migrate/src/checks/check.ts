import type { Diagnostic } from "../model/diagnostic.ts";
import type { CheckName } from "../model/report.ts";

/** What each check shows when it passes. */
export const claims: Readonly<Record<CheckName, string>> = {
  "source-clean": "The source's own dry run has no change that the target lacks",
  complete: "The source's resources and the target's match one to one",
  state: "The target's state has the same values, and is at least as secret",
  outputs: "The outputs have the same names and values, and are at least as secret",
  graph: "Each resource has the same dependencies and lifecycle options",
  "no-changes": "The target's dry run, with refresh, has no change that the source lacks",
  "no-leaks": "No known secret is in a written file",
  "source-unmoved": "The source has not been applied since it was read",
  types: "The program passes `tsc`",
};

/** What one check found. It passes if there are no problems. Neither list ever holds a value. */
export interface Findings {
  readonly problems: readonly string[];
  readonly notes?: readonly Diagnostic[];
}
