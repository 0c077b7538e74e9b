import { join } from "node:path";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi/internal";
import { openPulumi, type PulumiCli } from "@iac-interop/pulumi-adapter/state";
import { type Backend, chooseBackend, sharedBackend } from "../../engines/pulumi/backend.ts";
import type { Previewed } from "../../engines/pulumi/steps.ts";
import { archivePaths } from "../../engines/terraform/dry-run.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { ConfigurationCode, Root } from "../../model/estate.ts";
import type { TargetRecord } from "../../model/manifest.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { MigratedStack, Run, Target, Translation, Translator } from "../../model/ports.ts";
import { portablePath } from "../../run/files.ts";
import { attempt } from "../../run/run.ts";
import { note, refusal } from "../../text/diagnostics.ts";
import { stackToAdd } from "./add-stack.ts";
import { completeState } from "./complete-state.ts";
import { pulumiTargetGuide } from "./guide.ts";
import { ignoring, importStack } from "./import.ts";
import { writtenFiles } from "./literals.ts";
import { nameStack, type StackId, urnOf } from "./names.ts";
import { dryRunOf, stateOf } from "./observe.ts";
import { previewOf } from "./preview.ts";
import { storable, withoutIds } from "./providers/bridged.ts";
import { keepProviders, recordPlugins, restoreRunners, runnerChooser } from "./providers/choose.ts";
import { compile, translateState } from "./translate.ts";
import { typeErrors } from "./type-check.ts";
import { install, isInstalled, planProjectCopies, writeProject, writeStack } from "./write.ts";

type Code = Root<ConfigurationCode>;

/** A project that has its state. `started` has the checks' work that the import has already begun. */
function migratedStack(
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
        files: withoutIds(writtenFiles(dir, root.folder !== ""), project, stack.runners),
        typeErrors: errors,
      };
    },
  };
}

/** The stack references of a root. The projects of an estate share one stack name, by which they find each other. */
function stackReferences({ links }: Root, reference: string): CompileOptions["stackReferences"] {
  return new Map(
    Array.from(links, ([address, { name, deployment }]) => [
      address,
      { project: nameStack(name, reference).project, outputs: deployment.snapshot.outputs },
    ]),
  );
}

const INCOMPLETE = note(
  "state-incomplete",
  "The program could not run, so the state lacks what only a run tells: triggers and hooks on Pulumi's own plugins, and which argument each dependency feeds.",
  "`iac-interop verify` says whether that matters here.",
);

/** What differs between writing a new project and adding a stack to one. */
interface Placement {
  readonly dir: string;
  readonly stack: StackId;
  readonly backend: Backend;
  readonly notes: readonly Diagnostic[];
  /** The project has other stacks, and its owner's code. */
  readonly isShared: boolean;
}

async function translate(
  run: Run,
  root: Code,
  place: Placement,
  { secretsProvider, verify = true }: MigrateOptions,
): Promise<Translation> {
  const { dir, stack, backend, isShared } = place;
  const { runners, reference } = stack;
  const { project, grouping, firmEdges } = root.code;
  const { program: plain, notes } = await compile(project, runners, {
    grouping,
    wayToSource: root.folder ? undefined : portablePath(dir, project.dir),
    stackReferences: stackReferences(root, reference),
  });
  // The program reads encrypted config as it reads any other.
  const config = plain.config.map((each) => ({
    ...each,
    secret: each.secret || project.privateVariables.has(each.key),
  }));
  const program = { ...plain, config };
  const resources = translateState(project, stack, program.impliedProviders);
  const { copies, notes: copied } = planProjectCopies(project, program, stack);
  const contents = { project, program, stack, backend, copies, lockDir: project.dir, generated: archivePaths(project) };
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
    write: (tx) => (isShared ? writeStack : writeProject)(tx, dir, contents),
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

async function begin(run: Run, out: string, options: MigrateOptions): Promise<Translator<ConfigurationCode>> {
  const { stack: reference = "dev" } = options;
  nameStack("", reference);
  const chooseRunners = await runnerChooser(run, options);
  const chosen = await chooseBackend(options.backend, run.env);
  const opening = run.engine(openPulumi({ cwd: process.cwd(), env: run.env, signal: run.signal }));
  return {
    async translate(root, { roots }) {
      if (new Set(roots.map(({ name }) => nameStack(name, reference).project)).size < roots.length) {
        const advice = "Give --stack no project, as in dev or acme/dev, and give the stacks distinct names.";
        throw refusal("name-taken", "Two stacks would become one Pulumi project.", advice);
      }
      const { runners, notes } = await chooseRunners(await opening, root.code.project);
      const stack = { ...nameStack(root.name, reference), runners };
      const backend = root.folder ? sharedBackend(chosen) : chosen;
      return translate(run, root, { dir: join(out, root.folder), stack, backend, notes, isShared: false }, options);
    },
    guide: (report, remarks) => pulumiTargetGuide(report, remarks, chosen.inProject),
  };
}

async function addStack(
  run: Run,
  dir: string,
  options: MigrateOptions,
  record: TargetRecord,
): Promise<Translator<ConfigurationCode>> {
  const { named, backend } = await stackToAdd(run, dir, options, record);
  return {
    async translate(root) {
      const runners = await restoreRunners(dir, root.code.project.providers, record.plugins ?? {});
      return translate(run, root, { dir, stack: { ...named, runners }, backend, notes: [], isShared: true }, options);
    },
    guide: (report, remarks) => pulumiTargetGuide(report, remarks, false),
  };
}

/** The stack's full name, if it has an owner. A bare name would mean a stack of each user's own default organization. */
const referenceOf = ({ owner, project, stack }: TargetRecord): string =>
  owner ? `${owner}/${project}/${stack.split("/").at(-1)}` : stack;

/** A Pulumi TypeScript project with one stack. */
export const pulumiTarget: Target<"configuration"> = {
  title: "Pulumi",
  form: "configuration",
  begin,
  addStack,

  async open(run, dir, root, record) {
    const { project, plugins = {} } = record;
    const reference = referenceOf(record);
    const cli = await run.engine(openPulumi({ cwd: dir, env: run.env, signal: run.signal }));
    const runners = await restoreRunners(dir, root.code.project.providers, plugins);
    await keepProviders(run, runners);
    if (!isInstalled(dir)) {
      run.progress("Installing the program's dependencies");
      await install(run, dir);
    }
    return migratedStack(run, cli, dir, root, { ...nameStack(project, reference), project, runners });
  },

  async forgetting(run, dir, record) {
    const stack = referenceOf(record);
    const cli = await run.engine(openPulumi({ cwd: dir, env: run.env, shielded: true }));
    const exists = await run.engine(cli.exportStack(stack)).catch(ignoring("no-stack"));
    return exists && (() => run.engine(cli.removeStack(stack, ["--force", "--preserve-config"])));
  },

  async readSecrets(run, dir, { variables, target }, names) {
    const values = new Map<string, string>();
    if (names.length === 0) return values;
    const cli = await run.engine(openPulumi({ cwd: dir, env: run.env, signal: run.signal }));
    for (const name of names) {
      const { config, text } = variables[name] as { config: string; text: boolean };
      const json = await run
        .engine(cli.run(["config", "get", `--stack=${referenceOf(target)}`, "--json", "--", config]))
        .catch(ignoring("no-stack"));
      if (json === undefined) continue;
      const { value = "" } = JSON.parse(json) as { value?: string };
      values.set(name, text ? JSON.stringify(value) : value);
    }
    return values;
  },
};
