import type { Snapshot } from "@iac-interop/core-resources";
import type { Instance } from "@iac-interop/core-resources/internal";
import { reveal } from "@iac-interop/core-values";
import { asEntries, markSecret, objectValue } from "@iac-interop/core-values/internal";
import { parseExpression } from "@iac-interop/hcl";
import { attribute, block, text, withArguments } from "@iac-interop/hcl/internal/build";
import { withJsonencode } from "../../engines/terraform/hcl/policies.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { HclCode, PlacedBlock } from "../../model/estate.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { refusal } from "../../text/diagnostics.ts";
import { carryFiles } from "./files.ts";
import { flatAddress, renamer } from "./names.ts";
import type { AppStack } from "./read-app.ts";
import { outputName, renameProject, renameSnapshot } from "./rename.ts";
import { rewriteStack } from "./rewrite.ts";
import { liftSecrets } from "./secrets.ts";

function movedBlocks({ names }: AppStack): PlacedBlock[] {
  const moves = [...names.keys()].filter(
    (was) => !/^(data|local|output)\./.test(was) && flatAddress(names, was) !== was,
  );
  return moves.map((was) => {
    const ends = [attribute("from", parseExpression(was)), attribute("to", parseExpression(flatAddress(names, was)))];
    return { block: block("moved", [], ends), file: "moved.tf" };
  });
}

/** Gives what a `terraform_remote_state` last read the names that those outputs now have. */
function withNewOutputs(instance: Instance, { producers }: AppStack): Instance {
  const { module, type, name } = instance.address;
  const producer = module.length === 0 && type === REMOTE_STATE ? producers.get(name) : undefined;
  if (!producer) return instance;
  const attributes = new Map(asEntries(instance.value));
  const outputs = Array.from(
    asEntries(attributes.get("outputs")!),
    ([output, value]) => [outputName(producer.names, output), value] as const,
  );
  return { ...instance, value: objectValue(attributes.set("outputs", objectValue(outputs))) };
}

/** The state under cdktf's names. Its resources have the marks that they were stored with, and its outputs all that are known. */
function storedState(stack: AppStack): Snapshot {
  const { stored, source } = stack;
  const outputs = Array.from(
    stored.outputs,
    ([name, value]) => [name, markSecret(reveal(value), source.snapshot.outputs.get(name)!.secret)] as const,
  );
  return {
    ...stored,
    outputs: new Map(outputs),
    instances: stored.instances.map((each) => withNewOutputs(each, stack)),
  };
}

/** A stack as readable HCL. Each block gets a flat name from its construct path, and each literal secret a variable. */
export async function asHcl(
  stack: AppStack,
): Promise<{ code: HclCode; project: EvaluatedProject; notes: readonly Diagnostic[] }> {
  const { source, names, producers, dir } = stack;
  if (source.workspace !== "default") {
    const summary = `--to terraform is not supported yet for the workspace "${source.workspace}": the new project has only the default one.`;
    throw refusal("other-workspace", summary);
  }
  const { copies, sources, notes } = carryFiles(source, (call) => names.get(`module.${call}`)!.flat);
  const relocated = rewriteStack(stack, true).map((each) => {
    const [, id = ""] = /([^.]+)$/.exec(each.was) ?? [];
    const folder = each.was === `module.${id}` ? sources.get(id) : undefined;
    // The target says where a linked state now is. The old settings, which may hold credentials, stay behind.
    if (each.was === `data.${REMOTE_STATE}.${id}` && producers.has(id))
      return {
        ...each,
        block: withArguments(each.block, { backend: undefined, workspace: undefined, config: undefined }),
      };
    return folder ? { ...each, block: withArguments(each.block, { source: text(folder) }) } : each;
  });
  const { placed, variables } = liftSecrets(relocated, source);
  const blocks = [...placed.map((each) => ({ ...each, block: withJsonencode(each.block) })), ...movedBlocks(stack)];
  const rename = renamer(names, "flat");
  const state = renameSnapshot(storedState(stack), names, rename);
  const code = { blocks, variables, copies, assets: new Map(), providersDir: dir, state };
  return { code, project: renameProject(source, names, rename), notes };
}
