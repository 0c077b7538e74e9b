import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { type Json, reveal, type Value } from "@iac-interop/core-values";
import { asString, child, stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { readOptional } from "../install/optional-file.ts";
import { readState } from "../state/read.ts";
import { TerraformError } from "./engine.ts";
import { openProject, type ProjectOptions } from "./project.ts";

function setting(from: Value | undefined, name: string): string | undefined {
  const value = from && child(from, name);
  return value && !value.isNull ? asString(value) : undefined;
}

function localPath(config: Value | undefined, workspace: string): string {
  if (workspace === "default") return setting(config, "path") ?? "terraform.tfstate";
  return join(setting(config, "workspace_dir") ?? "terraform.tfstate.d", workspace, "terraform.tfstate");
}

/** Any backend answers through the CLI, from a private project that has nothing else in it. */
async function pull(backend: string, config: Value | undefined, options: ProjectOptions): Promise<string> {
  const { path: dir, remove } = await makePrivateDir("remote");
  try {
    const settings = config && !config.isNull ? valueToJson(config) : new Map();
    const json = ["terraform", "backend", backend].reduceRight<Json>((inner, key) => new Map([[key, inner]]), settings);
    await writeFile(join(dir, "main.tf.json"), stringifyJson(json), { mode: 0o600 });
    const project = await openProject(dir, {
      ...options,
      env: { ...(options.env ?? process.env), TF_DATA_DIR: undefined },
    });
    return await project.pullState().finally(() => project.close());
  } finally {
    await remove();
  }
}

/**
 * The outputs of the state that a `terraform_remote_state` names by its `backend`, `config` and `workspace`. Unlike
 * that data source, it keeps their marks. A local path starts at `dir`, and needs no CLI.
 */
export async function readRemoteOutputs(
  given: Value,
  dir: string,
  options: Pick<ProjectOptions, "env" | "signal"> = {},
): Promise<ReadonlyMap<string, Value>> {
  const settings = reveal(given);
  const [backend, workspace] = [setting(settings, "backend") ?? "local", setting(settings, "workspace") ?? "default"];
  const config = child(settings, "config");
  const text =
    backend === "local"
      ? await readOptional(resolve(dir, localPath(config, workspace)))
      : await pull(backend, config, { ...options, workspace });
  if (!text?.trim())
    throw new TerraformError(
      `There is no state for the workspace "${workspace}" in that ${backend} backend. Check the settings of terraform_remote_state.`,
    );
  return readState(text).outputs;
}
