import { realpathSync } from "node:fs";
import type { Snapshot } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { type Json, parseJson } from "@iac-interop/core-values";
import { child, stringifyJson } from "@iac-interop/core-values/internal";
import { at } from "@iac-interop/pulumi-cdktf/internal";
import { readState, type TerraformProject } from "@iac-interop/tf-bridge";
import type { Backend } from "@iac-interop/tf-bridge/internal";
import type { Run, StateStore, StoredState } from "../../model/ports.ts";
import { placeOfState } from "./place.ts";

/** The settings of each backend that say where a state is. Any other may be a credential, and is not recorded. */
const PLACE_SETTINGS =
  `path workspace_dir bucket key prefix region workspace_key_prefix profile endpoint endpoints use_path_style
  dynamodb_table use_lockfile storage_account_name container_name resource_group_name subscription_id address lock_address
  unlock_address schema_name secret_suffix namespace hostname organization workspaces`.split(/\s+/);

/** What finds a state again, whatever the project is initialised with later. A URL with a password or a query is left out. */
export function placeOf(backend: Backend | undefined): Backend | undefined {
  const isSafe = ([name, value]: [string, unknown]): boolean =>
    PLACE_SETTINGS.includes(name) && !/:\/\/[^"]*[@?]/.test(JSON.stringify(value));
  return backend && { type: backend.type, config: Object.fromEntries(Object.entries(backend.config).filter(isSafe)) };
}

/** The one resource of a retired state. No provider has its schema version, so a plan fails, and the error shows this name. */
const GUARD = "retired_by_iac_interop__see_MIGRATION_md";

function retiredState({ lineage, serial }: Snapshot, backup: string, outputs: Json = new Map()): string {
  const guard = {
    mode: "managed",
    type: "terraform_data",
    name: GUARD,
    provider: `provider["${TERRAFORM_PROVIDER_SOURCE}"]`,
  };
  const resources = [{ ...guard, instances: [{ schema_version: 9999, attributes: { id: backup } }] }];
  const state = JSON.stringify({ version: 4, terraform_version: "1.0.0", serial: serial + 1, lineage, resources });
  return stringifyJson((parseJson(state) as Map<string, Json>).set("outputs", outputs));
}

/** `init` records each setting that was not given as a null. */
const withoutNulls = (config: object): Record<string, unknown> =>
  JSON.parse(JSON.stringify(config, (_, item: unknown) => item ?? undefined)) as Record<string, unknown>;

/**
 * A project's state in its backend. Each write has the next serial, and the engine compares that under the backend's
 * lock. So a write fails if anyone has applied since the state was read.
 */
export function stateStoreOf(run: Run, project: TerraformProject): StateStore {
  const { workspace, backend } = project;
  const place = ["path", "bucket", "key", "prefix"].flatMap(
    (name) => (backend?.config[name] as string | undefined) ?? [],
  );
  const parsed = ({ text }: Pick<StoredState, "text">): Snapshot => readState(/\S/.test(text) ? text : '{"version":4}');
  return {
    title: `the workspace "${workspace}" in the ${backend?.type ?? "local"} backend${place.length > 0 ? ` (${place.join("/")})` : ""}`,
    async read() {
      const text = await run.engine(project.pullState());
      const { lineage, serial, instances, outputs } = parsed({ text });
      const guard = instances.find(({ address }) => address.name === GUARD);
      const backup = guard && String(child(guard.value, "id")!.data);
      return { text, revision: { lineage, serial }, backup, isMirrored: backup !== undefined && outputs.size > 0 };
    },
    get access() {
      const { type = "local", config = {} } = backend ?? {};
      const engine = project.engine.name;
      if (type !== "local") return { engine, backend: type, config: withoutNulls(config), workspace };
      const path = realpathSync(placeOfState(type, config, workspace, project.dir)!);
      return { engine, backend: type, config: { path }, workspace: "default" };
    },
    retire(current, backup, keepsOutputs) {
      const outputs = keepsOutputs ? at(parseJson(current.text), "outputs") : undefined;
      return run.engine(project.pushState(retiredState(parsed(current), backup, outputs)));
    },
    restore: (current, text) =>
      run.engine(project.pushState(text.replace(/"serial":\s*\d+/, `"serial": ${parsed(current).serial + 1}`))),
  };
}
