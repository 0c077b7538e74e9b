import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { readStateFile } from "@iac-interop/tf-bridge/internal";
import { isPulumiProject } from "./project.ts";

/**
 * Whether a file is, or was meant to be, a checkpoint. Terraform's state has neither key at its top, and has a lineage.
 * A damaged file goes to the reader that the command `leans` to, which says what is wrong with it.
 */
async function isCheckpointFile(file: string, leans: boolean): Promise<boolean> {
  const text = await readStateFile(file).catch(() => "");
  return /^\s*\{[^{]*"(deployment|checkpoint)"\s*:/.test(text) || (leans && !/"lineage"\s*:/.test(text));
}

/**
 * Whether a path is a Pulumi project or a checkpoint, or comes with one. A folder that has Terraform's files too is
 * Terraform's, unless the command `leans` the other way.
 */
export async function isPulumi(path: string, leans: boolean, state?: string): Promise<boolean> {
  if (isPulumiProject(path)) return leans || !(await readdir(path)).some((name) => /\.(tf|tofu)(\.json)?$/.test(name));
  const file = state ?? path;
  // A pipe can be read only once.
  return statSync(file, { throwIfNoEntry: false })?.isFile() === true && isCheckpointFile(file, leans);
}
