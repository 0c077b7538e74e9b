import { resolve } from "node:path";
import { type Configuration, nodeFileSystem } from "@iac-interop/hcl";
import { firmEdges } from "@iac-interop/hcl-to-pulumi/internal";
import type { FileSystem } from "@iac-interop/hcl/internal";
import { printFiles } from "../../engines/terraform/hcl/arrange.ts";
import { loadModules } from "../../engines/terraform/read.ts";
import { edgesOf } from "../../model/edges.ts";
import type { ConfigurationCode } from "../../model/estate.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { flatAddress, renamer } from "./names.ts";
import type { AppStack } from "./read-app.ts";
import { renameProject, renameText } from "./rename.ts";
import { rewriteStack } from "./rewrite.ts";

/** Loads the rewritten stack as if its files stood in place of `cdk.tf.json`. */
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

/** A stack for a target that compiles it. Each construct becomes a module in the resources' addresses. */
export async function asConfiguration(
  stack: AppStack,
): Promise<{ code: ConfigurationCode; project: EvaluatedProject }> {
  const { names, source } = stack;
  const rename = renamer(names, "nested");
  const renamed = renameProject(source, names, rename);
  const configuration = await rewrittenConfiguration(stack);
  const project = { ...renamed, configuration };
  const placed = [...names].filter(([was]) => !/^(data|local|output)\./.test(was));
  const grouping = new Map(
    placed.map(([was, { constructs, own }]) => [flatAddress(names, was), { groups: constructs, name: own }]),
  );
  // These come from cdktf's own configuration, so that a dependency which the rewriting lost fails the `graph` check.
  const nested = renameText(rename);
  const firm = Array.from(
    firmEdges(source.configuration.root),
    ([from, to]) => [nested(from), Array.from(to, nested)] as const,
  );
  return { project, code: { project, grouping, firmEdges: edgesOf(firm) } };
}
