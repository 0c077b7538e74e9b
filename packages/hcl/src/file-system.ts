import { readdirSync, readFileSync, statSync } from "node:fs";

/** All that the loader and the file functions need. Each method follows symbolic links. */
export interface FileSystem {
  /** Undefined when nothing is at the path. */
  kind(path: string): "file" | "directory" | "other" | undefined;
  /** The names in a directory, in any order. */
  list(path: string): readonly string[];
  read(path: string): Uint8Array;
  /** Hears of each relative path that a file function is given, in full, before it is used. It may throw. */
  onRelative?(path: string): void;
}

export const nodeFileSystem: FileSystem = {
  kind(path) {
    try {
      const stats = statSync(path);
      return stats.isFile() ? "file" : stats.isDirectory() ? "directory" : "other";
    } catch (error) {
      if (["ENOENT", "ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
      throw error;
    }
  },
  list: (path) => readdirSync(path),
  read: (path) => readFileSync(path),
};
