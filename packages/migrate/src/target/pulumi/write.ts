import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import { cacheProvider } from "@iac-interop/pulumi-tf-host/state";
import { LOCK_FILE } from "@iac-interop/tf-bridge";
import { execa } from "execa";
import { MANIFEST_FILE } from "../../manifest.ts";
import { REPORT_FILE } from "../../report/markdown.ts";
import type { Run } from "../../run.ts";
import type { Source } from "../../source/source.ts";
import { planCopies } from "../copies.ts";
import { LOCAL_STATE, type Backend } from "./backend.ts";
import type { StackId } from "./names.ts";
import { scaffoldFiles, stackFile } from "./scaffold.ts";
import { ownPackages, pack } from "./vendor.ts";

export async function writeFiles(dir: string, files: ReadonlyMap<string, string>): Promise<void> {
  for (const [path, text] of files) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), text);
  }
}

/** Step 3 of a migration: the program and all that it needs, but for `node_modules`. It gives its notes. */
export async function writeProject(
  out: string,
  source: Source,
  program: Program,
  stack: StackId,
  backend: Backend,
): Promise<string[]> {
  const fixed = [
    "Pulumi.yaml",
    stackFile(stack),
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    ".gitignore",
    ".npmrc",
    MANIFEST_FILE,
    REPORT_FILE,
  ];
  const taken = new Set([...fixed, ...program.files.keys()].map((path) => path.toLowerCase()));
  const { copies, notes } = planCopies(
    source,
    program.copies,
    (path) => taken.has(path.toLowerCase()) || path.startsWith("node_modules/"),
  );
  const packages = ownPackages();
  const secretFiles = copies.filter(({ holdsSecret }) => holdsSecret).map(({ to }) => to);

  await writeFiles(out, program.files);
  await writeFiles(
    out,
    scaffoldFiles({
      stack,
      backend,
      packages,
      config: program.config,
      copied: copies.map(({ to }) => to),
      secretFiles,
    }),
  );
  for (const { from, to } of copies) await cp(from, join(out, to), { dereference: true, preserveTimestamps: true });
  if (existsSync(join(source.dir, LOCK_FILE)))
    await cp(join(source.dir, LOCK_FILE), join(out, LOCK_FILE), { dereference: true });
  if (backend.inProject) await mkdir(join(out, backend.shared ? ".." : ".", LOCAL_STATE), { recursive: true });
  await mkdir(join(out, "vendor"), { recursive: true });
  for (const each of packages) pack(each, out);
  return notes;
}

/** Puts the source's provider binaries where the host finds them once the source is gone. */
export async function keepProviders(run: Run, { providers }: Source): Promise<void> {
  for (const { address, version, found } of providers.values())
    if (found) await cacheProvider({ source: address, version }, found, run.env);
}

export async function install(run: Run, out: string): Promise<void> {
  // Under `npx` or `npm run`, these would point npm at the caller's project.
  const env = Object.fromEntries(
    Object.entries(run.env).filter(
      ([name]) => !/^npm_config_(workspaces?|local_prefix|global|omit|package|call)$/i.test(name),
    ),
  );
  const flags = [
    "--include=dev",
    "--ignore-scripts",
    "--prefer-offline",
    "--no-audit",
    "--no-fund",
    "--workspaces=false",
    "--loglevel=error",
  ];
  const options = {
    cwd: out,
    env,
    extendEnv: false,
    stdin: "ignore",
    reject: false,
    cancelSignal: run.signal,
    killSignal: "SIGKILL",
  } as const;
  const { failed, code, stderr } = await run.engine(
    execa("npm", ["install", ...flags], options).then((result) => result),
  );
  run.signal.throwIfAborted();
  if (code === "ENOENT")
    throw new Error("`npm` is not on PATH, and the new project needs it. Install it, and try again.");
  if (failed)
    throw new Error(
      `\`npm install\` failed in the new project:\n${stderr}\nCheck that npm can reach its registry, and try again.`,
    );
}
