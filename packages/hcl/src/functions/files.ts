import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, normalize, resolve, sep } from "node:path";
import type { Value } from "@iac-interop/core-values";
import {
  asString,
  boolType,
  boolValue,
  markSecret,
  setType,
  setValue,
  stringType,
} from "@iac-interop/core-values/internal";
import { textValue } from "../eval/access.ts";
import type { FileSystem } from "../file-system.ts";
import { fromUtf8 } from "./bytes.ts";
import { digests } from "./crypto.ts";
import {
  fail,
  param,
  refuse,
  textFunction,
  type Definition,
  type Definitions,
  type FunctionContext,
} from "./define.ts";
import { glob } from "./glob.ts";

/** It keeps its mark, so that a message can name the path unless it is secret. */
export const pathParameter = param("path", stringType, { keepsMarks: true });

export const describePath = (path: Value): string => (path.secret ? "a secret path" : JSON.stringify(asString(path)));

function expandHome(path: string): string {
  if (!path.startsWith("~")) return path;
  return /^~($|[/\\])/.test(path)
    ? withoutLastSeparator(join(homedir(), path.slice(1)))
    : fail("only your own home folder can be expanded");
}

function withoutLastSeparator(path: string): string {
  return path.endsWith(sep) && dirname(path) !== path ? path.slice(0, -1) : path;
}

/** Runs `action` on the full path, and turns an error of the operating system into a failure. */
function access<T>(path: Value, context: FunctionContext, action: (fs: FileSystem, fullPath: string) => T): T {
  const fs = context.fs ?? refuse("files cannot be read here");
  try {
    const written = expandHome(asString(path));
    const fullPath = resolve(context.dir ?? ".", written);
    if (!isAbsolute(written)) fs.onRelative?.(fullPath);
    return action(fs, fullPath);
  } catch (error) {
    if (!(error instanceof Error && "code" in error && /^E[A-Z_]+$/.test(String(error.code)))) throw error;
    return fail(`${describePath(path)} cannot be read (${String(error.code)})`);
  }
}

export function readFile(path: Value, context: FunctionContext): Uint8Array {
  return access(path, context, (fs, fullPath) =>
    fs.kind(fullPath) === "file" ? fs.read(fullPath) : fail(`there is no file at ${describePath(path)}`),
  );
}

function reader(toText: (bytes: Uint8Array, path: Value) => string): Definition {
  return {
    parameters: [pathParameter],
    returns: stringType,
    readsFiles: true,
    run: ([path], context) => markSecret(textValue(toText(readFile(path!, context), path!)), path!.secret),
  };
}

export const fileFunctions: Definitions = {
  ...Object.fromEntries(digests.map(([name, digest]) => [`file${name}`, reader(digest)])),
  abspath: {
    parameters: [param("path", stringType)],
    returns: stringType,
    run: ([path], { dir = "." }) => textValue(resolve(dir, asString(path!)).replaceAll(sep, "/")),
  },
  basename: textFunction(["path"], (path) => (path === "" ? "." : basename(path) || sep)),
  // Node's dirname ignores a last separator, and Terraform's does not.
  dirname: textFunction(["path"], (path) => withoutLastSeparator(normalize(dirname(`${path}x`)))),
  file: reader((bytes, path) => fromUtf8(bytes, describePath(path))),
  filebase64: reader((bytes) => Buffer.from(bytes).toString("base64")),
  fileexists: {
    parameters: [pathParameter],
    returns: boolType,
    readsFiles: true,
    run([path], context) {
      const kind = access(path!, context, (fs, fullPath) => fs.kind(fullPath));
      if (kind && kind !== "file") fail(`${describePath(path!)} is not a regular file`);
      return markSecret(boolValue(kind === "file"), path!.secret);
    },
  },
  fileset: {
    parameters: [pathParameter, param("pattern", stringType)],
    returns: setType(stringType),
    readsFiles: true,
    run([path, pattern], context) {
      const names = access(path!, context, (fs, dir) => glob(fs, dir, asString(pattern!)));
      return markSecret(setValue(names.map(textValue), stringType), path!.secret);
    },
  },
  pathexpand: textFunction(["path"], expandHome),
};
