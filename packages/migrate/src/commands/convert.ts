import { basename, resolve } from "node:path";
import { compileProgram } from "@iac-interop/hcl-to-pulumi";
import { readUndeployed } from "../engines/terraform/undeployed.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { RunOptions } from "../model/options.ts";
import { portablePath } from "../run/files.ts";
import { checkOut, claimOut } from "../run/out-dir.ts";
import { withRun } from "../run/run.ts";
import { nameStack } from "../targets/pulumi/names.ts";
import { keepProviders, restoreRunners } from "../targets/pulumi/providers/choose.ts";
import { NOTHING_DEPLOYED } from "../targets/pulumi/translate.ts";
import { planProjectCopies, writeProject } from "../targets/pulumi/write.ts";
import { fromRemark, note } from "../text/diagnostics.ts";

export interface ConvertOptions extends RunOptions {
  /** The folder of a root module, which need not be deployed or initialised. */
  readonly dir: string;
  /** A new or empty folder. */
  readonly out: string;
}

export interface ConvertResult {
  /** The config keys that a stack must set: the variables that have no default, and the secrets that the code held. */
  readonly config: readonly { readonly key: string; readonly secret: boolean }[];
  readonly diagnostics: readonly Diagnostic[];
}

const HELD_SECRETS =
  "The source's code holds secrets, which the program reads from config and which were not written anywhere.";

/** Writes the Pulumi program for a Terraform configuration, with no stack. It needs no state, backend or variable. */
export function convert(options: ConvertOptions): Promise<ConvertResult> {
  return withRun(options, async (run) => {
    const [dir, out] = [resolve(options.dir), resolve(options.out)];
    await checkOut(out, dir);
    run.progress(`Reading ${options.dir}`);
    const project = await readUndeployed(run, dir);
    const compiled = await compileProgram({
      ...NOTHING_DEPLOYED,
      ...project,
      sourceDir: dir,
      wayToSource: portablePath(out, dir),
    });
    const program = { ...compiled, config: [] };
    const stack = { ...nameStack(basename(dir), "dev"), runners: await restoreRunners(out, project.providers, {}) };
    const { copies, notes } = planProjectCopies(project, program, stack);

    run.progress(`Writing the project to ${options.out}`);
    const backend = { url: undefined, inProject: false };
    await writeProject(await claimOut(run, out), out, {
      project,
      program,
      stack,
      backend,
      copies,
      lockDir: project.lockDir,
      generated: [],
    });
    await keepProviders(run, stack.runners);

    const held = compiled.config.filter(({ secret }) => secret).map(({ key }) => ({ key, secret: true }));
    const required = [...project.configuration.root.variables.values()].filter((variable) => !variable.default);
    return {
      config: [
        ...required.map(({ name }) => ({ key: name, secret: compiled.secretVariables.includes(name) })),
        ...held,
      ],
      diagnostics: [
        ...compiled.notes.map((each) => fromRemark(each)),
        ...notes,
        ...(held.length > 0 ? [note("unset-variables", HELD_SECRETS)] : []),
      ],
    };
  });
}
