import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Estate } from "../model/estate.ts";
import { type Manifest, MANIFEST_FILE, manifestSchema } from "../model/manifest.ts";
import type { SourceRequest } from "../model/ports.ts";
import { isSetting, portablePath } from "../run/files.ts";
import { refusal } from "../text/diagnostics.ts";
import { damagedManifest, fromFormat1, readManifestJson } from "./format-1.ts";

export const manifestText = (manifest: Manifest): string => `${JSON.stringify(manifest, null, 2)}\n`;

/** Reads the manifest of a migrated folder, in any format that a release has written. */
export async function readManifest(out: string): Promise<Manifest> {
  const file = join(out, MANIFEST_FILE);
  if (!existsSync(file)) {
    const summary = `${out} is not a migrated project: it has no ${MANIFEST_FILE}.`;
    const above = existsSync(join(out, "..", MANIFEST_FILE))
      ? ` That is ${dirname(out)}, where --only names a part.`
      : "";
    throw refusal("no-manifest", summary, `Name the folder that \`migrate\` wrote.${above}`);
  }
  const json = await readManifestJson(file);
  if (typeof json.format === "number" && json.format > 2)
    throw refusal("newer-format", `${file} has format ${json.format}, which needs a newer release of iac-interop.`);
  if (json.from === "repository")
    throw refusal(
      "out-not-empty",
      `${out} is the workspace of a repository.`,
      "Add the root to its estate file, and migrate the repository.",
    );
  const { data, error } = manifestSchema.safeParse(json.format === 1 ? await fromFormat1(out, json) : json);
  if (error) throw damagedManifest(file, `${error.issues[0]!.path.join(".") || "its content"} is missing or wrong`);
  return data;
}

/** Each run of `migrate` that a manifest records, as a manifest of its own. */
export function migrationsIn({ later = [], ...first }: Manifest): Manifest[] {
  const { format, from, to } = first;
  return [first, ...later.map((each) => ({ format, from, to, ...each }))];
}

/** The name of the stack that one run of `migrate` made, without its organization and project. */
export const stackNameOf = ({ stacks }: Manifest): string => stacks[0]!.target.stack.split("/").at(-1)!;

/** The migrations that `--stack` chooses. Without it, these are all. */
export function migrationsOf(manifest: Manifest, stack: string | undefined): Manifest[] {
  const all = migrationsIn(manifest);
  const chosen = all.filter(
    (each) => stack === undefined || [stackNameOf(each), each.stacks[0]!.target.stack].includes(stack),
  );
  if (chosen.length > 0) return chosen;
  const names = all.flatMap((each) =>
    each.stacks.map(({ folder, target }) => `${folder || target.project}/${stackNameOf(each)}`),
  );
  throw refusal("no-stack", `This migration has no stack ${stack}.`, `It has: ${names.join(", ")}.`);
}

/** A manifest with one more migration, which replaces the record of a stack of its name that was rolled back. */
export function withMigration(manifest: Manifest, added: Manifest): Manifest {
  const [first, ...rest] = [
    ...migrationsIn(manifest).filter((each) => stackNameOf(each) !== stackNameOf(added)),
    added,
  ];
  return {
    ...first,
    later: rest.map(({ source, allowPendingChanges, stacks, diagnostics }) => ({
      source,
      allowPendingChanges,
      stacks,
      diagnostics,
    })),
  };
}

/** What the manifest records of how the source was read. */
export function recordSource(out: string, { dir, selection }: Estate<unknown>): Manifest["source"] {
  const { state, varFiles, mappings, backendConfig, ...named } = selection;
  const near = (file: string): string => portablePath(dir, resolve(file));
  const files = { stateFile: state && near(state), varFiles: varFiles?.map(near), mappings: mappings?.map(near) };
  return {
    dir: portablePath(out, dir),
    absoluteDir: dir,
    ...named,
    ...files,
    backendConfig: backendConfig?.map((each) => (isSetting(each) ? each : near(each))),
  };
}

/** Finds the source again, and gives the options that read it as the migration did. */
export function recallSource(out: string, { source }: Manifest): SourceRequest & { readonly dir: string } {
  const { absoluteDir, stateFile, varFiles = [], mappings = [], ...named } = source;
  const dir = [resolve(out, source.dir), absoluteDir].find((each) => existsSync(each));
  if (!dir) {
    const summary = `The source is no longer at ${absoluteDir}, and the checks compare with it.`;
    throw refusal("source-missing", summary, `If it has moved, correct source.dir in ${MANIFEST_FILE}.`);
  }
  return {
    ...named,
    dir,
    state: stateFile && resolve(dir, stateFile),
    flags: varFiles.map((file) => ({ varFile: resolve(dir, file) })),
    backendConfig: named.backendConfig?.map((each) => (isSetting(each) ? each : resolve(dir, each))),
    mappings: mappings.map((file) => resolve(dir, file)),
  };
}
