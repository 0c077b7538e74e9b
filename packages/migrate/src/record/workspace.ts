// The manifest of a folder that a repository moves into, over one run or many.
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import {
  type Manifest,
  MANIFEST_FILE,
  type TargetRecord,
  type WorkspaceManifest,
  workspaceSchema,
  type WorkspaceStack,
} from "../model/manifest.ts";
import { isNamedBy } from "../model/repository.ts";
import { portablePath } from "../run/files.ts";
import { refusal } from "../text/diagnostics.ts";
import { damagedManifest, readManifestJson } from "./format-1.ts";

/** The manifest in `out`, if a repository has moved there. */
export async function readWorkspaceManifest(out: string): Promise<WorkspaceManifest | undefined> {
  const file = join(out, MANIFEST_FILE);
  const json = existsSync(file) ? await readManifestJson(file) : undefined;
  if (json?.from !== "repository" || json.format !== 2) return undefined;
  const { data, error } = workspaceSchema.safeParse(json);
  if (error) throw damagedManifest(file, `${error.issues[0]!.path.join(".")} is missing or wrong`);
  return data;
}

/** Replaces the manifest in one step, so that a kill leaves the old one or the new. */
export function saveWorkspaceManifest(out: string, manifest: WorkspaceManifest): void {
  const file = join(out, MANIFEST_FILE);
  writeFileSync(`${file}.draft`, `${JSON.stringify(manifest, null, 2)}\n`);
  renameSync(`${file}.draft`, file);
}

/** A place as the manifest has it. That of a local state starts at the repository, which may be cloned elsewhere. */
export const storedPlace = (repository: string, place: string): string =>
  isAbsolute(place) ? portablePath(repository, place) : place;

export const fullPlace = (repository: string, place: string): string =>
  place.includes("://") ? place : resolve(repository, place);

/** Where the repository of a workspace is now. */
export const repositoryOf = (out: string, { source }: WorkspaceManifest): string =>
  existsSync(resolve(out, source.dir)) ? resolve(out, source.dir) : source.absoluteDir;

export type MovedStack = WorkspaceStack & { readonly migration: Manifest };

export const movedStacks = ({ stacks }: WorkspaceManifest): MovedStack[] =>
  stacks.filter((each): each is MovedStack => each.migration !== undefined);

/** By the name of each remote state that a stack reads from the estate, the stack that has taken it over, if one has. */
export function linksOf(
  manifest: WorkspaceManifest,
  { reads = {} }: Pick<WorkspaceStack, "reads">,
): Map<string, TargetRecord | undefined> {
  return new Map(
    Object.entries(reads).flatMap(([name, place]) => {
      const producer = manifest.stacks.find((each) => each.place === place);
      return producer ? [[name, producer.migration?.stacks[0]!.target] as const] : [];
    }),
  );
}

/** The stacks that `--only` and `--stack` choose. Without either, these are all. */
export function chooseStacks<T extends { readonly name: string }>(
  all: readonly T[],
  only: readonly string[] = [],
  stack?: string,
): T[] {
  const hasStack = ({ name }: T): boolean => stack === undefined || name.endsWith(`/${stack}`);
  const chosen = all.filter(
    (each) => hasStack(each) && (only.length === 0 || only.some((one) => isNamedBy(each.name, one))),
  );
  const stranger =
    only.find((one) => !chosen.some(({ name }) => isNamedBy(name, one))) ?? (chosen.length === 0 ? stack : undefined);
  if (stranger === undefined) return chosen;
  throw refusal(
    "no-stack",
    `There is no stack ${stranger} here.`,
    `There are: ${all.map(({ name }) => name).join(", ") || "none"}.`,
  );
}
