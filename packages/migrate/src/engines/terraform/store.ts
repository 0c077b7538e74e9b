import type { Snapshot } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { child } from "@iac-interop/core-values/internal";
import { readState, type TerraformProject } from "@iac-interop/tf-bridge";
import type { Backend } from "@iac-interop/tf-bridge/internal";
import type { Run, StateStore, StoredState } from "../../model/ports.ts";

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

function retiredState({ lineage, serial }: Snapshot, backup: string): string {
  const guard = {
    mode: "managed",
    type: "terraform_data",
    name: GUARD,
    provider: `provider["${TERRAFORM_PROVIDER_SOURCE}"]`,
  };
  const resources = [{ ...guard, instances: [{ schema_version: 9999, attributes: { id: backup } }] }];
  return JSON.stringify({
    version: 4,
    terraform_version: "1.0.0",
    serial: serial + 1,
    lineage,
    outputs: {},
    resources,
  });
}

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
      const { lineage, serial, instances } = parsed({ text });
      const guard = instances.find(({ address }) => address.name === GUARD);
      return { text, revision: { lineage, serial }, backup: guard && String(child(guard.value, "id")!.data) };
    },
    retire: (current, backup) => run.engine(project.pushState(retiredState(parsed(current), backup))),
    restore: (current, text) =>
      run.engine(project.pushState(text.replace(/"serial":\s*\d+/, `"serial": ${parsed(current).serial + 1}`))),
  };
}
