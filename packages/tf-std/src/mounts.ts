import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { nodeFileSystem } from "@iac-interop/hcl";
import type { FileSystem } from "@iac-interop/hcl/internal";

const mounts: { readonly path: string; readonly folder: string }[] = [];

/** Makes the file functions find what is under `path` in `folder` instead. Both start at the working directory. */
export function mount(path: string, folder: string): void {
  mounts.push({ path, folder });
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
  kind: (path) => nodeFileSystem.kind(locate(path)),
  list: (path) => nodeFileSystem.list(locate(path)),
  read: (path) => nodeFileSystem.read(locate(path)),
};
