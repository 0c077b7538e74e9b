import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { fromJs, type Json, reveal, type Value } from "@iac-interop/core-values";
import { asString, child, stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { readOptional } from "../install/optional-file.ts";
import { readState } from "../state/read.ts";
import { TerraformError } from "./engine.ts";
import { openProject, type ProjectOptions, type TerraformProject } from "./project.ts";
import { encryptionFor } from "./remote-encryption.ts";

function setting(from: Value | undefined, name: string): string | undefined {
  const value = from && child(from, name);
  return value && !value.isNull ? asString(value) : undefined;
}

function localPath(config: Value | undefined, workspace: string): string {
  if (workspace === "default") return setting(config, "path") ?? "terraform.tfstate";
  return join(setting(config, "workspace_dir") ?? "terraform.tfstate.d", workspace, "terraform.tfstate");
}

/** Any backend answers through the CLI, from a private project that has nothing else in it. */
export async function withBackend<T>(
  backend: string,
  config: Value | undefined,
  encryption: readonly string[] | undefined,
  options: ProjectOptions,
  use: (project: TerraformProject) => Promise<T>,
): Promise<T> {
  const { path: dir, remove } = await makePrivateDir("remote");
  try {
    const settings = config && !config.isNull ? valueToJson(config) : new Map();
    const json = ["terraform", "backend", backend].reduceRight<Json>((inner, key) => new Map([[key, inner]]), settings);
    await writeFile(join(dir, "main.tf.json"), stringifyJson(json), { mode: 0o600 });
    const [written, fromEnv] = encryption ?? [];
    if (written)
      await writeFile(join(dir, "keys.tofu"), `terraform {\nencryption {\n${written}}\n}\n`, { mode: 0o600 });
    const own = { TF_DATA_DIR: undefined, TF_CLI_ARGS_init: undefined, TF_ENCRYPTION: fromEnv };
    const project = await openProject(dir, {
      ...options,
      stateOnly: true,
      env: { ...(options.env ?? process.env), ...own },
    });
    return await use(project).finally(() => project.close());
  } finally {
    await remove();
  }
}

const pull = (project: TerraformProject): Promise<string> => project.pullState();

/**
 * The outputs of the state that a `terraform_remote_state` names by its `backend`, `config` and `workspace`. Unlike
 * that data source, it keeps their marks. A local path starts at `dir`, and needs no CLI unless the state is encrypted.
 * `encryption` is the body of the root's block of that name, in which `name` stands for the data source.
 */
export async function readRemoteOutputs(
  given: Value,
  dir: string,
  options: Pick<ProjectOptions, "env" | "signal"> = {},
): Promise<ReadonlyMap<string, Value>> {
  const settings = reveal(given);
  const [backend, workspace] = [setting(settings, "backend") ?? "local", setting(settings, "workspace") ?? "default"];
  const config = child(settings, "config");
  const keys = [setting(settings, "encryption") ?? "", (options.env ?? process.env).TF_ENCRYPTION ?? ""];
  const encryption = await encryptionFor(setting(settings, "name") ?? "", keys);
  const path = backend === "local" ? resolve(dir, localPath(config, workspace)) : undefined;
  const text = !path
    ? await withBackend(backend, config, encryption, { ...options, workspace }, pull)
    : encryption
      ? await withBackend(backend, fromJs({ path }), encryption, options, pull)
      : await readOptional(path);
  if (!text?.trim())
    throw new TerraformError(
      `There is no state for the workspace "${workspace}" in that ${backend} backend. Check the settings of terraform_remote_state.`,
    );
  return readState(text).outputs;
}
