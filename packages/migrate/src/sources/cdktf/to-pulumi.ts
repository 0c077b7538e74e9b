import { basename, dirname, resolve } from "node:path";
import type { Instance } from "@iac-interop/core-resources/internal";
import { type Configuration, nodeFileSystem } from "@iac-interop/hcl";
import type { FileSystem } from "@iac-interop/hcl/internal";
import { firmEdges } from "@iac-interop/hcl-to-pulumi/internal";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { loadModules } from "../../engines/terraform/read.ts";
import { providerType, type EvaluatedProject } from "../../model/project.ts";
import { nameStack, urnOf, type StackId } from "../../targets/pulumi/names.ts";
import { compile, translateState, type Translation } from "../../targets/pulumi/translate.ts";
import { isSynthesized } from "./detect.ts";
import { renamer } from "./names.ts";
import type { AppStack } from "./read-app.ts";
import { outputName, renameSource, renameText } from "./rename.ts";
import { printFiles, rewriteStack } from "./rewrite.ts";

/** Each project is named after the app's folder and its stack. They share one stack name, by which they find each other. */
export function stackIds(dir: string, stacks: readonly AppStack[], reference: string): Map<string, StackId> {
  const app = basename(isSynthesized(dir) ? dirname(dir) : dir).slice(0, 40);
  const ids = new Map(stacks.map(({ name }) => [name, nameStack(`${app}-${name}`, reference)]));
  if (new Set(Array.from(ids.values(), ({ project }) => project)).size === ids.size) return ids;
  throw new Error(
    "Two stacks would become one Pulumi project. Give --stack no project, as in dev or acme/dev, and give the stacks distinct names.",
  );
}

/** The rewritten stack, loaded as if its files stood in place of `cdk.tf.json`. */
function rewrittenConfiguration(stack: AppStack): Promise<Configuration> {
  const { dir, names, project, source } = stack;
  const files = printFiles(rewriteStack(stack, false));
  const texts = new Map(Array.from(files, ([name, text]) => [resolve(dir, name), text]));
  const fs: FileSystem = {
    kind: (path) => (texts.has(path) ? "file" : nodeFileSystem.kind(path)),
    read: (path) => (texts.has(path) ? Buffer.from(texts.get(path)!) : nodeFileSystem.read(path)),
    list: (path) => (path === resolve(dir) ? [...files.keys()] : nodeFileSystem.list(path)),
  };
  const calls = new Map(
    [...names].flatMap(([was, { flat }]) => (was.startsWith("module.") ? [[flat, was.slice("module.".length)]] : [])),
  );
  return loadModules(project, source.providers, fs, (key) => key.replace(/^[^.]+/, (name) => calls.get(name) ?? name));
}

/** A stack in the terms of its Pulumi project, where each construct is a module. */
export async function pulumiSource(stack: AppStack): Promise<EvaluatedProject> {
  const source = renameSource(stack.source, stack.names, renamer(stack.names, "nested"));
  const configuration = await rewrittenConfiguration(stack);
  // A stack reference needs no provider.
  const needsBuiltIn = configuration.modules.some(({ resources }) =>
    [...resources.values()].some(({ type }) => type === "terraform_data"),
  );
  const providers = source.evaluated.providers.filter(
    ({ address, block }) => needsBuiltIn || block || providerType(address.source) !== "terraform",
  );
  return { ...source, configuration, evaluated: { ...source.evaluated, providers } };
}

export const urnIn =
  ({ names }: AppStack, id: StackId) =>
  (instance: Instance): string =>
    urnOf(id, { ...instance, address: renamer(names, "nested")(instance.address) });

/** Step 2. It touches no file. */
export async function translateStack(
  stack: AppStack,
  source: EvaluatedProject,
  ids: ReadonlyMap<string, StackId>,
  notes: readonly string[],
): Promise<Translation> {
  const { names, producers } = stack;
  const flatAddress = (was: string): string => was.replace(/[^.]+$/, names.get(was)!.flat);
  const stackReferences = new Map(
    Array.from(producers, ([id, producer]) => {
      const outputs = Array.from(
        producer.source.snapshot.outputs,
        ([name, { type, secret }]) => [outputName(producer.names, name), { type, secret }] as const,
      );
      return [
        flatAddress(`data.${REMOTE_STATE}.${id}`),
        { project: ids.get(producer.name)!.project, outputs: new Map(outputs) },
      ];
    }),
  );
  const placed = [...names].filter(([was]) => !/^(data|local|output)\./.test(was));
  const grouping = new Map(
    placed.map(([was, { constructs, own }]) => [flatAddress(was), { groups: constructs, name: own }]),
  );
  const compiled = await compile(source, { stackReferences, grouping, plugins: ids.get(stack.name)!.plugins }, notes);

  // These come from cdktf's own configuration, so that an edge that the rewriting lost fails the check of the graph.
  const nested = renameText(renamer(names, "nested"));
  const firm = firmEdges(stack.source.configuration.root);
  const program = {
    ...compiled,
    firmEdges: new Map(Array.from(firm, ([from, to]) => [nested(from), new Set(Array.from(to, nested))])),
  };
  return { program, resources: translateState(source, ids.get(stack.name)!, program.impliedProviders) };
}
