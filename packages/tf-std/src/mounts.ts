import { readFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { ValueError } from "@iac-interop/core-values";
import { nodeFileSystem } from "@iac-interop/hcl";
import type { FileSystem } from "@iac-interop/hcl/internal";

const mounts: { readonly path: string; readonly folder: string }[] = [];

/** The files that stayed in the source and the folders above them, by absolute path. A folder has its names. */
const absent = new Map<string, Set<string> | "file">();

/** The paths outside the source that the migration looked at. It is undefined where no variable gives a whole path. */
let surveyed: string[] | undefined;

/** Makes the file functions find what is under `path` in `folder` instead. Both start at the working directory. A later mount wins. */
export function mount(path: string, folder: string): void {
  if (!mounts.some((each) => each.path === path && each.folder === folder)) mounts.unshift({ path, folder });
}

const paths = new Map<string, string>();

/** Gives a module that several projects share the text that its `path.module` or `path.cwd` has in this one. */
export function definePath(name: string, text: string): void {
  paths.set(name, text);
}

export function pathOf(name: string): string {
  if (paths.has(name)) return paths.get(name)!;
  throw new ValueError(
    "limit",
    `a shared module needs a path; call tf.definePath(${JSON.stringify(name)}, PATH) first`,
  );
}

/**
 * Takes a text file that lists, one on each line, the source's files that were not copied. The file functions go on
 * seeing those, and fail when they read one. Otherwise `fileexists` or `try` would quietly take a default. They
 * also fail for a missing file outside the project, unless a line such as `!../shared` says that nothing is missing there.
 */
export function leftBehind(list: string): void {
  const lines = new TextDecoder().decode(readFileSync(list)).split(/\r?\n/).filter(Boolean);
  surveyed = lines.flatMap((line) => (line.startsWith("!..") ? resolve(line.slice(1)) : []));
  for (const line of lines.filter((each) => !each.startsWith("!.."))) {
    let path = resolve(line);
    absent.set(path, "file");
    for (let folder = dirname(path); folder !== path; [path, folder] = [folder, dirname(folder)])
      absent.set(folder, ((absent.get(folder) ?? new Set()) as Set<string>).add(relative(folder, path)));
  }
}

function below(root: string, path: string): string | undefined {
  const rest = relative(root, path);
  return isAbsolute(rest) || rest.split(sep)[0] === ".." ? undefined : rest;
}

function locate(path: string): string {
  const isOwn = below(".", path) !== undefined;
  for (const { path: mounted, folder } of mounts) {
    // A mount of `..` also spans the project itself, whose files are where they say.
    const rest = isOwn && below(".", mounted) === undefined ? undefined : below(mounted, path);
    if (rest !== undefined && nodeFileSystem.kind(join(folder, rest))) return resolve(folder, rest);
  }
  return path;
}

export const mountedFileSystem: FileSystem = {
  onRelative(path) {
    if (!surveyed || mountedFileSystem.kind(path)) return;
    if ([".", ...surveyed].some((root) => below(root, path) !== undefined)) return;
    const shown = relative(".", path).replaceAll(sep, "/");
    const remedy = `copy it there, or if the source has no such file, add the line !${shown} to left-behind.txt`;
    throw new ValueError("limit", `${shown} is outside what the migration copied; ${remedy}`);
  },
  kind(path) {
    const left = absent.get(resolve(path));
    return nodeFileSystem.kind(locate(path)) ?? (left instanceof Set ? "directory" : left);
  },
  list(path) {
    const left = absent.get(resolve(path)) ?? [];
    return [...new Set([...(nodeFileSystem.kind(locate(path)) ? nodeFileSystem.list(locate(path)) : []), ...left])];
  },
  read(path) {
    if (nodeFileSystem.kind(locate(path))) return nodeFileSystem.read(locate(path));
    throw new ValueError("limit", `the migration did not copy ${relative(".", path)}; copy it from the source`);
  },
};
