import type { Estate, Forms } from "../model/estate.ts";
import type { Run, Source, SourceRequest, Target } from "../model/ports.ts";
import type { ProjectFiles } from "../model/project.ts";

/** A source and a target, with the names that `--from` and `--to` have for them. */
export interface Route<F extends keyof Forms = keyof Forms> {
  readonly from: string;
  readonly to: string;
  /** The source's reader for the form that the target takes. */
  readonly read: (run: Run, dir: string, request: SourceRequest) => Promise<Estate<Forms[F]>>;
  readonly openStates: Source["openStates"];
  readonly readCode: (run: Run, dir: string, request: SourceRequest) => Promise<ProjectFiles>;
  readonly target: Target<F>;
}
