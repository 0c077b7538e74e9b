// Two backends' settings can name one state in different words. A place is one text for each state.
import { resolve } from "node:path";

type Settings = Readonly<Record<string, unknown>>;

/** Stands for a setting that the files do not tell. */
export const UNTOLD: unique symbol = Symbol();

export function localStatePath(dir: string, settings: Settings, workspace: string): string {
  if (workspace === "default") return resolve(dir, String(settings.path ?? "terraform.tfstate"));
  return resolve(dir, String(settings.workspace_dir ?? "terraform.tfstate.d"), workspace, "terraform.tfstate");
}

/** For each backend, the parts of a state's address. */
function partsOf(type: string, settings: Settings, workspace: string): unknown[] {
  const { bucket, key, prefix = "", workspaces } = settings;
  const suffix = workspace === "default" ? [] : [workspace];
  switch (type) {
    case "s3":
      return [bucket, ...(suffix.length > 0 ? [settings.workspace_key_prefix ?? "env:", workspace] : []), key];
    case "gcs":
      return [bucket, prefix, workspace];
    case "azurerm":
      return [settings.storage_account_name, settings.container_name, key, ...suffix];
    case "cloud":
    case "remote": {
      const { name, prefix: start = "" } = ([workspaces].flat()[0] ?? {}) as Settings;
      return [settings.organization, name ?? (suffix.length > 0 ? `${String(start ?? "")}${workspace}` : undefined)];
    }
    case "http":
      return [typeof settings.address === "string" ? settings.address.replace(/\/\/[^/]*@|\?.*/g, "") : undefined];
    case "pg":
      return [settings.schema_name, workspace];
    default:
      return [bucket ?? settings.namespace ?? "", prefix, key ?? settings.path ?? settings.secret_suffix, ...suffix];
  }
}

/**
 * The place of a workspace's state, or undefined if a setting that decides it is missing. A local path starts at `dir`,
 * and its place is absolute.
 */
export function placeOfState(type: string, given: Settings, workspace: string, dir: string): string | undefined {
  const settings = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  if (type === "local")
    return [settings.path, settings.workspace_dir].includes(UNTOLD)
      ? undefined
      : localStatePath(dir, settings, workspace);
  const parts = partsOf(type, settings, workspace);
  if (!parts.every((part) => typeof part === "string")) return undefined;
  return `${type === "cloud" ? "remote" : type}://${parts.join("/").replace(/\/+/g, "/").replace(/^\//, "")}`;
}
