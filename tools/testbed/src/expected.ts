import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

export type Files = Record<string, string>;

/** The text of each file below a folder, by its path with forward slashes. */
export function readFiles(dir: string): Files {
  const entries = existsSync(dir) ? readdirSync(dir, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((path) => [relative(dir, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]),
  );
}

/** The files in a folder of expected files. Under `--update`, the folder first becomes what the test made. */
export function expectedFiles(dir: string, made: Files): Files {
  if (process.env.UPDATE_EXPECTED) {
    rmSync(dir, { recursive: true, force: true });
    for (const [path, text] of Object.entries(made)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
  }
  return readFiles(dir);
}
