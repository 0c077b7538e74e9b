// `--keep-constructs`: the app is copied beside the projects, and each project's program runs it.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import { INSTALLED_MODULES, keepModules } from "@iac-interop/pulumi-cdktf/internal";
import { ignoredAmong } from "../../engines/terraform/git.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { ConfigurationCode, KeptApp, Root } from "../../model/estate.ts";
import type { Transaction } from "../../model/ports.ts";
import { ignoreLine } from "../../run/files.ts";
import { copyInto } from "../../run/transaction.ts";
import { link } from "../../run/working-copy.ts";
import { note, refusal } from "../../text/diagnostics.ts";
import { nameStack } from "./names.ts";
import { CDKTF_PACKAGE } from "./vendor.ts";

/** The folder of the app's copy, beside the projects of these stacks. */
export const appFolder = (stacks: readonly string[]): string => (stacks.includes("app") ? "cdktf.app" : "app");

/** A stack's program, in place of the one that was compiled. The settings stay, since the same compiler runs at each update. */
export function constructsProgram(
  compiled: Program,
  root: Root<ConfigurationCode>,
  roots: readonly Root[],
  reference: string,
): Program {
  const others = roots
    .filter((other) => other !== root)
    .map(({ folder, name }) => [folder, nameStack(name, reference).project]);
  const settings = {
    dir: `../${appFolder(roots.map(({ folder }) => folder))}`,
    stack: root.folder,
    ...(others.length > 0 && { projects: Object.fromEntries(others) as object }),
    ...(root.code.app!.movedPaths.length > 0 && {
      formerPaths: Object.fromEntries(root.code.app!.movedPaths.map((path) => [path, path])),
    }),
  };
  const text = `import { deployApp } from "${CDKTF_PACKAGE}/app";

// Each preview and update runs the app's own command, and deploys what that gives for this stack.
export default await deployApp(${JSON.stringify(settings, null, 2).replace(/^( +)"(\w+)":/gm, "$1$2:")});
`;
  return { ...compiled, files: new Map([["index.ts", text]]), copies: [], openFolders: [] };
}

const INSTALLED = /^(node_modules|\.?venv)$/;
const NOT_CODE = /^(\.git|\.terraform|cdktf\.out|__pycache__)$|\.tfstate(\.|$)/;

function filesOfApp(dir: string, folder = ""): string[] {
  return readdirSync(join(dir, folder)).flatMap((name) => {
    const stats =
      INSTALLED.test(name) || NOT_CODE.test(name)
        ? undefined
        : statSync(join(dir, folder, name), { throwIfNoEntry: false });
    return stats?.isDirectory() ? filesOfApp(dir, `${folder}${name}/`) : stats?.isFile() ? folder + name : [];
  });
}

/** The nearest `node_modules` of the app, which may be a workspace's above it, and its own Python environment. */
function installedOf(dir: string): [name: string, path: string][] {
  const nearest = (at: string): string[] =>
    existsSync(join(at, "node_modules")) ? [join(at, "node_modules")] : at === dirname(at) ? [] : nearest(dirname(at));
  const paths = [
    ...nearest(dir),
    ...["venv", ".venv"].map((name) => join(dir, name)).filter((path) => existsSync(path)),
  ];
  return paths.map((path) => [basename(path), realpathSync(path)]);
}

export function constructsNotes({ dir }: KeptApp, folder: string): Diagnostic[] {
  const names = installedOf(dir).map(([name]) => `${folder}/${name}`);
  const summary = `${names.join(" and ")} links to what is installed for the source.`;
  return names.length > 0
    ? [
        note(
          "linked-dependencies",
          summary,
          `Delete the link, and install the app's dependencies in ${folder}, before you delete the source.`,
        ),
      ]
    : [];
}

/** Copies the app unchanged, with the local modules that it has beside itself. What git ignored stays ignored. */
export async function copyApp(tx: Transaction, out: string, { dir, outside }: KeptApp, folder: string): Promise<void> {
  const files = [
    ...filesOfApp(dir),
    ...outside.flatMap((path) => filesOfApp(join(dir, path)).map((file) => `${path}/${file}`)),
  ];
  const copies = files.map((file) => ({ from: join(dir, file), to: posix.join(folder, file) }));
  const stray = copies.find(
    ({ to }) => to.startsWith("../") || (!to.startsWith(`${folder}/`) && existsSync(join(out, to.split("/")[0]!))),
  );
  if (stray)
    throw refusal(
      "path-outside",
      `The app needs ${stray.from}, which has no place beside its copy.`,
      "Move that module into the app, deploy, and try again.",
    );
  await copyInto(tx, out, copies);
  const ignored = ignoredAmong(
    dir,
    copies.map(({ from }) => from),
  );
  const installed = installedOf(dir);
  await tx.claim(join(out, ".gitignore"), ...installed.map(([name]) => join(out, folder, name)));
  for (const [name, path] of installed) await link(path, join(out, folder, name));
  const lines = [
    ...installed.map(([name]) => `${folder}/${name}`),
    ...copies.flatMap(({ from, to }) => (ignored.has(from) ? to : [])),
  ];
  await appendFile(join(out, ".gitignore"), lines.map((path) => `${ignoreLine(path)}\n`).join(""));
}

/** Gives a stack's project its downloaded modules, so that an update needs no Terraform. */
export async function equipProject(tx: Transaction, dir: string, { dataDir, json }: KeptApp): Promise<void> {
  await tx.claim(join(dir, ".terraform"), join(dir, "assets"));
  await keepModules(dataDir, json, dir);
  await appendFile(join(dir, ".gitignore"), CONSTRUCTS_IGNORED);
}

export const CONSTRUCTS_IGNORED = `
# Each update copies cdktf's assets here. A clone needs the downloaded modules.
/assets/*/${"[0-9A-F]".repeat(8)}*
!/.terraform/
!/${INSTALLED_MODULES}/
`;
