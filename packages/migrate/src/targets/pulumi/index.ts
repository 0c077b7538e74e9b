import { dirname, join } from "node:path";
import { compileProgram } from "@iac-interop/hcl-to-pulumi";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi/internal";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { chooseBackend, sharedBackend } from "../../engines/pulumi/backend.ts";
import type { ConfigurationCode, Root } from "../../model/estate.ts";
import type { TargetRecord } from "../../model/manifest.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { Run, Target, Translation, Translator } from "../../model/ports.ts";
import { refusal } from "../../text/diagnostics.ts";
import { stackToAdd } from "./add-stack.ts";
import { appFolder, constructsNotes, constructsProgram, copyApp, equipProject } from "./constructs.ts";
import { pulumiTargetGuide } from "./guide.ts";
import { ignoring } from "./import.ts";
import { setMirror } from "./mirror.ts";
import { nameStack } from "./names.ts";
import { keepProviders, restoreRunners, runnerChooser } from "./providers/choose.ts";
import { homeOf } from "./sdks.ts";
import { migratedStack, type Placement, translate } from "./stack.ts";
import { compileOptions } from "./translate.ts";
import { openWorkspace } from "./workspace.ts";
import { install, isInstalled } from "./write.ts";

type Code = Root<ConfigurationCode>;

/** The stack references of a root. The projects of an estate share one stack name, by which they find each other. */
function stackReferences({ links }: Root, reference: string): CompileOptions["stackReferences"] {
  return new Map(
    Array.from(links, ([address, { name, deployment }]) => [
      address,
      { project: nameStack(name, reference).project, outputs: deployment.snapshot.outputs },
    ]),
  );
}

async function compileAndTranslate(
  run: Run,
  root: Code,
  place: Placement,
  options: MigrateOptions,
  roots: readonly Root[] = [root],
): Promise<Translation> {
  const { dir, stack } = place;
  const given = {
    ...compileOptions(root, stack.runners, dir),
    stackReferences: stackReferences(root, stack.reference),
  };
  const [program, { app }] = [await compileProgram(given), root.code];
  if (!app) return translate(run, root, program, place, options);
  const [folder, isFirst] = [appFolder(roots.map((each) => each.folder)), root === roots[0]];
  const notes = [...place.notes, ...(isFirst ? constructsNotes(app, folder) : [])];
  const flat = await translate(
    run,
    root,
    constructsProgram(program, root, roots, stack.reference),
    { ...place, notes },
    options,
  );
  return {
    ...flat,
    async write(tx) {
      await flat.write(tx);
      await equipProject(tx, dir, app);
      if (isFirst) await copyApp(tx, dirname(dir), app, folder);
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
      return compileAndTranslate(
        run,
        root,
        { dir: join(out, root.folder), stack, backend, notes, isShared: false },
        options,
        roots,
      );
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
      return compileAndTranslate(
        run,
        root,
        { dir, stack: { ...named, runners }, backend, notes: [], isShared: true },
        options,
      );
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
  openWorkspace,
  mirror: (run, dir, record, state) => setMirror(run, dir, referenceOf(record), state),

  async open(run, dir, root, record) {
    const { project, plugins = {} } = record;
    const reference = referenceOf(record);
    const cli = await run.engine(openPulumi({ cwd: dir, env: run.env, signal: run.signal }));
    const runners = await restoreRunners(dir, root.code.project.providers, plugins);
    await keepProviders(run, runners);
    if (!isInstalled(dir)) {
      run.progress("Installing the program's dependencies");
      await install(run, homeOf(dir));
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
