// One stack of a Pulumi project: its config, its import, and how it is observed.
import type { Program } from "@iac-interop/hcl-to-pulumi";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import type { Backend } from "../../engines/pulumi/backend.ts";
import type { Previewed } from "../../engines/pulumi/steps.ts";
import { archivePaths } from "../../engines/terraform/dry-run.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { ConfigurationCode, Root } from "../../model/estate.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { MigratedStack, Run, Translation } from "../../model/ports.ts";
import { attempt } from "../../run/run.ts";
import { fromRemark, note } from "../../text/diagnostics.ts";
import { completeState } from "./complete-state.ts";
import { importStack } from "./import.ts";
import { writtenFiles } from "./literals.ts";
import { type StackId, urnOf } from "./names.ts";
import { dryRunOf, stateOf } from "./observe.ts";
import { previewOf } from "./preview.ts";
import { bridgedOptions, storable, withoutIds } from "./providers/bridged.ts";
import { keepProviders, recordPlugins } from "./providers/choose.ts";
import { translateState } from "./translate.ts";
import { CDKTF_PACKAGE } from "./vendor.ts";
import { typeErrors } from "./type-check.ts";
import { install, isInstalled, planProjectCopies, writeProject, writeStack } from "./write.ts";

type Code = Root<ConfigurationCode>;

/** A project that has its state. `started` has the checks' work that the import has already begun. */
export function migratedStack(
  run: Run,
  cli: PulumiCli,
  dir: string,
  root: Code,
  stack: StackId,
  started?: { readonly previewed: Previewed | Error; readonly types: Promise<string[]> },
): MigratedStack {
  const { project } = root.code;
  return {
    notes: [],
    nameOf: (instance) => urnOf(stack, instance),
    async observe(options) {
      const previewing = options?.stateOnly
        ? new Error("There was no dry run.")
        : (started?.previewed ?? attempt(run, run.engine(previewOf(cli, stack.reference))));
      const checking = options?.stateOnly ? undefined : (started?.types ?? typeErrors(run, dir));
      const exporting = run.engine(cli.exportStack(stack.reference));
      const [checkpoint, result, errors] = await Promise.all([exporting, previewing, checking]);
      return {
        expected: storable(project, stack.runners).snapshot,
        state: stateOf(checkpoint, project, stack.runners),
        dryRun: result instanceof Error ? result : dryRunOf(result, checkpoint, project, stack),
        files: withoutIds(writtenFiles(dir, root.folder !== "", stack), project, stack.runners),
        typeErrors: errors,
      };
    },
  };
}

const INCOMPLETE = note(
  "state-incomplete",
  "The program could not run, so the state lacks what only a run tells: triggers and hooks on Pulumi's own plugins, and which argument each dependency feeds.",
  "`iac-interop verify` says whether that matters here.",
);

/** What differs between writing a new project and adding a stack to one. */
export interface Placement {
  readonly dir: string;
  readonly stack: StackId;
  readonly backend: Backend;
  readonly notes: readonly Diagnostic[];
  /** The project has other stacks, and its owner's code. */
  readonly isShared: boolean;
}

/** A root's translation, given its program with this stack's settings. */
export async function translate(
  run: Run,
  root: Code,
  plain: Program,
  place: Placement,
  { secretsProvider, verify = true }: MigrateOptions,
): Promise<Translation> {
  const { dir, stack, backend, isShared } = place;
  const { runners, reference } = stack;
  const { project, firmEdges } = root.code;
  const notes = [...bridgedOptions(project, runners).notes, ...plain.notes.map((each) => fromRemark(each))];
  // The program reads encrypted config as it reads any other.
  const config = plain.config.map((each) => ({
    ...each,
    secret: each.secret || project.privateVariables.has(each.key),
  }));
  const program = { ...plain, config };
  const resources = translateState(project, stack, program.impliedProviders);
  // An app brings its own files.
  const { copies, notes: copied } = root.code.app
    ? { copies: [], notes: [] }
    : planProjectCopies(project, program, stack);
  const contents = {
    project,
    program,
    stack,
    backend,
    copies,
    lockDir: project.dir,
    generated: archivePaths(project),
    runtime: root.code.app && CDKTF_PACKAGE,
  };
  return {
    record: {
      tool: "pulumi",
      project: stack.project,
      stack: reference,
      backend: backend.url,
      plugins: recordPlugins(runners),
    },
    notes: [...place.notes, ...notes, ...copied],
    secretVariables: new Map(config.flatMap(({ key, value, secret }) => (secret ? [[key, value]] : []))),
    firmEdges: firmEdges ?? program.firmEdges,
    write: (tx) => (isShared ? writeStack(run, tx, dir, contents) : writeProject(tx, dir, contents)),
    async importState(tx) {
      const request = {
        dir,
        folder: root.folder,
        stack,
        backend,
        secretsProvider,
        config,
        resources,
        select: !isShared,
      };
      const installing = run.engine(isShared && isInstalled(dir) ? Promise.resolve() : install(run, dir));
      const types = verify ? run.engine(installing.then(() => typeErrors(run, dir))) : undefined;
      const others = [installing, run.engine(keepProviders(run, runners))];
      const [imported] = await Promise.all([run.engine(importStack(run, tx, request)), ...others]);
      const previewed = await completeState(run, imported, request, verify);
      const migrated = migratedStack(
        run,
        imported.cli,
        dir,
        root,
        stack,
        types && { previewed: previewed.first, types },
      );
      return { ...migrated, owner: imported.owner, notes: previewed.isComplete ? [] : [INCOMPLETE] };
    },
  };
}
