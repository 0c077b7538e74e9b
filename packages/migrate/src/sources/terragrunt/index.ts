import { existsSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { children, stepKey } from "@iac-interop/core-values/internal";
import { deploymentOf, listState, refuseDeposed } from "../../engines/terraform/deployment.ts";
import { evaluateProject, loadProject, openWith, readOptions } from "../../engines/terraform/read.ts";
import { encryptionText } from "../../engines/terraform/remote-secrets.ts";
import { stateStoreOf } from "../../engines/terraform/store.ts";
import { flagsAmong, namesInIgnoredFiles } from "../../engines/terraform/variables.ts";
import { type ListedUnit, type TerragruntTree, treeOf, UNIT_FILE, unitIn } from "../../engines/terragrunt/tree.ts";
import { moduleOfUnit, prepareUnit, type RenderedUnit, renderUnit } from "../../engines/terragrunt/unit.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { ConfigurationCode, Root } from "../../model/estate.ts";
import type { VariableFlag } from "../../model/options.ts";
import type { Run, Source, SourceGuide, SourceRequest } from "../../model/ports.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { diagnosticsOf, note } from "../../text/diagnostics.ts";
import { some } from "../../text/words.ts";
import { codeOfUnit, refuseFrozen, withSuppliedSecrets } from "./code.ts";
import { ignoredOrigins, privateNames } from "./privacy.ts";

/** The variables and the environment that a unit's `extra_arguments` give to a plan. */
function planArguments(
  { terraform }: RenderedUnit,
  dir: string,
): { flags: VariableFlag[]; env: Record<string, string> } {
  const own = Object.values(terraform?.extra_arguments ?? {}).filter(({ commands }) => commands?.includes("plan"));
  const flags = own.flatMap((each) => {
    const optional = each.optional_var_files?.filter((file) => existsSync(resolve(dir, file))) ?? [];
    const files = [...(each.required_var_files ?? []), ...optional].map((file) => ({ varFile: resolve(dir, file) }));
    return [...flagsAmong(each.arguments ?? [], dir), ...files];
  });
  return { flags, env: Object.assign({}, ...own.map((each) => each.env_vars)) as Record<string, string> };
}

/** Makes a unit's folder, and gives the run and the options with which its CLI reads that. */
async function enter(run: Run, unit: string, request: SourceRequest, isMarked: boolean) {
  const rendered = await renderUnit(run, await treeOf(run, unit, true, request.repository), unit);
  const { dir, env } = await prepareUnit(run, await treeOf(run, unit, isMarked, request.repository), unit);
  const extra = planArguments(rendered, dir);
  const { recorded, state } = readOptions(request, "");
  const options = { workspace: "default", flags: extra.flags, recorded, state };
  return {
    rendered,
    dir,
    options,
    extraNames: Object.keys(extra.env),
    inner: { ...run, env: { ...env, ...extra.env } },
  };
}

function unitNotes(
  tree: TerragruntTree,
  unit: ListedUnit,
  rendered: RenderedUnit,
  variables: readonly string[],
): Diagnostic[] {
  const hooks = unit.files.flatMap((file) => tree.hooks.get(file) ?? []);
  const settings = [
    ...(rendered.iam_role ? ["the role in iam_role"] : []),
    ...variables.filter((name) => !name.startsWith("TF_VAR_")),
  ];
  const tied = Object.entries(rendered.inputs ?? {}).filter(([, input]) =>
    JSON.stringify(input).includes(JSON.stringify(tree.base + sep).slice(1, -1)),
  );
  return [
    hooks.length > 0 &&
      note(
        "terragrunt-hooks",
        `These hooks were not run, and the program does not run them: ${some(hooks)}.`,
        "Run them from your pipeline.",
      ),
    settings.length > 0 &&
      note("terragrunt-environment", `Terragrunt gave Terraform ${some(settings)}.`, "Give Pulumi the same."),
    tied.length > 0 &&
      note(
        "path-into-source",
        `These inputs name a path in the source, which has to stay there until you change them: ${some(tied.map(([name]) => name))}.`,
      ),
  ].filter((each) => each !== false);
}

async function readUnit(run: Run, unitDir: string, request: SourceRequest): Promise<Root<ConfigurationCode>> {
  const tree = await treeOf(run, unitDir, true, request.repository);
  const unit = unitIn(tree, unitDir);
  const { rendered, dir, options, extraNames, inner } = await enter(run, unitDir, request, false);
  const loaded = await loadProject(inner, dir, options);
  const code = await codeOfUnit(inner, tree, unitDir, loaded);
  const evaluated = evaluateProject(inner, {
    ...loaded,
    configuration: withSuppliedSecrets(loaded.configuration, code),
  });
  if (!request.recorded) refuseDeposed(evaluated.snapshot, "terragrunt apply");
  const isUsers = (name: string): boolean =>
    run.env[`TF_VAR_${name}`] !== undefined || options.recorded?.has(name) === true;
  const inputs = Object.entries(inner.env).filter(
    ([name]) => !isUsers(name.slice("TF_VAR_".length)) && !extraNames.includes(name),
  );
  refuseFrozen(rendered, code, evaluated, Object.fromEntries(inputs));

  const givenVariables = new Map([...evaluated.givenVariables].filter(([name]) => isUsers(name)));
  const variables = new Map([...evaluated.variables, ...code.variables]);
  const credentials = [...code.variables].filter(
    ([name, value]) =>
      name.endsWith("_backend_config") &&
      children(value).some(
        ([key]) => /key$|token|password|conn_str|credentials/.test(String(stepKey(key))) && stepKey(key) !== "key",
      ),
  );
  const fromFiles = namesInIgnoredFiles(unit.dir, options);
  const origins = [unit.dir, moduleOfUnit(rendered, unit.dir)];
  const project: EvaluatedProject = {
    ...evaluated,
    givenVariables,
    privateVariables: new Set([
      ...givenVariables.keys(),
      ...fromFiles,
      ...privateNames(tree, unit, variables),
      ...credentials.map(([name]) => name),
    ]),
    ignoredAmong: (files) => ignoredOrigins(tree.base, dir, origins, files),
  };
  return {
    folder: "",
    name: basename(unitDir),
    engine: project.engine.name,
    code: {
      project,
      compiled: { configuration: code.configuration, variables },
      statesStart: tree.base,
      wiring: code.wiring,
    },
    deployment: deploymentOf(project, unitDir),
    links: new Map(),
    remoteStates: code.remoteStates,
    encryption: encryptionText(project.configuration.root, project.variables),
    notes: [...project.notes, ...unitNotes(tree, unit, rendered, extraNames)],
  };
}

/** One Terragrunt unit. It moves as a stack of a repository, which `commands/repository.ts` arranges. */
export const terragruntSource: Source = {
  title: "a Terragrunt unit",
  detect: async (path) => existsSync(join(path, UNIT_FILE)),
  async openStates(run, unit, request) {
    // The marked copy needs no other state, so this works after the unit's dependencies have been retired.
    const { dir, options, inner } = await enter(run, unit, request, true);
    return new Map([["", stateStoreOf(run, await openWith(inner, dir, options))]]);
  },
  read: {
    configuration: async (run, dir, request) => ({
      dir,
      selection: {},
      roots: [await readUnit(run, dir, request)],
      guide: terraformLikeGuide,
    }),
  },
  async inspect(run, dir, request, assess) {
    const { code, deployment, notes } = await readUnit(run, dir, request);
    const assessed = await assess({ ...code.project, ...code.compiled }).catch(diagnosticsOf);
    return { source: deployment.origin, ...listState(deployment.snapshot), diagnostics: [...notes, ...assessed] };
  },
};

const terraformLikeGuide = (): SourceGuide => ({
  subject: "from Terragrunt",
  origin: "Terragrunt",
  remarks: "",
  heading: "Source address",
});
