// Where a project's generated provider packages are. In a workspace they are shared, and each project's tsconfig.json
// maps `#sdks/TYPE` to the folder for the version that it has locked.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { ProviderSchemas } from "@iac-interop/core-resources/internal";
import { generateSdk } from "@iac-interop/hcl-to-pulumi";
import {
  MODULE_MANIFEST,
  MODULE_PACKAGES,
  type ModuleRecord,
  readSdkManifest,
  SDK_MANIFEST,
  type SdkContents,
} from "@iac-interop/hcl-to-pulumi/internal";
import { applyEdits, modify, parse as parseJsonc } from "jsonc-parser";
import { isPulumiProject } from "../../engines/pulumi/project.ts";
import type { Transaction } from "../../model/ports.ts";
import { type Providers, providerType } from "../../model/project.ts";
import { portablePath } from "../../run/files.ts";
import { refusal } from "../../text/diagnostics.ts";

const TSCONFIG = "tsconfig.json";

const textOf = (file: string): string => (existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "{}");

const compilerOptions = (dir: string): Record<string, unknown> =>
  (parseJsonc(textOf(join(dir, TSCONFIG))) as { compilerOptions?: Record<string, unknown> } | undefined)
    ?.compilerOptions ?? {};

const aliasesOf = (dir: string): Record<string, string[]> =>
  (compilerOptions(dir).paths ?? {}) as Record<string, string[]>;

/** The folder that has a project's `sdks/`, `vendor/` and `package.json`. It is the one above for a project of a workspace. */
export const homeOf = (dir: string): string =>
  "#sdks/*" in aliasesOf(dir) && existsSync(join(dirname(dir), "vendor")) ? dirname(dir) : dir;

/** The projects of a workspace, or the one project in a folder. */
export const projectsIn = (home: string): string[] =>
  isPulumiProject(home)
    ? [home]
    : readdirSync(home)
        .map((name) => join(home, name))
        .filter((dir) => isPulumiProject(dir) && homeOf(dir) === home);

/** By provider type, the folder of each package that a project uses. */
function sdkFolders(dir: string): Map<string, string> {
  if (homeOf(dir) === dir)
    return new Map(
      (existsSync(join(dir, "sdks")) ? readdirSync(join(dir, "sdks")) : []).map((type) => [
        type,
        join(dir, "sdks", type),
      ]),
    );
  const aliases = Object.entries(aliasesOf(dir)).filter(([alias]) => /^#sdks\/[^*]+$/.test(alias));
  return new Map(aliases.map(([alias, [path]]) => [basename(alias), dirname(resolve(dir, path!))]));
}

const contentsOf = (folder: string): ReturnType<typeof readSdkManifest> | undefined =>
  existsSync(join(folder, SDK_MANIFEST))
    ? readSdkManifest(readFileSync(join(folder, SDK_MANIFEST), "utf8"))
    : undefined;

/** The contents of each generated package that a project uses, by provider type. */
export function readSdks(dir: string): Map<string, ReturnType<typeof readSdkManifest>> {
  return new Map(
    [...sdkFolders(dir)].flatMap(([type, folder]) =>
      contentsOf(folder) ? [[type, contentsOf(folder)!] as const] : [],
    ),
  );
}

/** Sets one member of a JSON file that is its owner's, and keeps its comments, order and indentation. */
export async function setInJson(
  tx: Transaction,
  file: string,
  path: (string | number)[],
  value: unknown,
): Promise<void> {
  const text = new TextDecoder().decode(await readFile(file));
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: indent[0] === " ",
    tabSize: indent.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  };
  await tx.write(dirname(file), [[basename(file), applyEdits(text, modify(text, path, value, { formattingOptions }))]]);
}

/** Generated files whose imports are written as this project needs them: with `.ts`, with `.js`, or with no extension. */
export function inProjectStyle(dir: string, files: Iterable<readonly [string, string]>): [string, string][] {
  const home = homeOf(dir);
  const isModule = (JSON.parse(textOf(join(home, "package.json"))) as { type?: string }).type === "module";
  const extension = compilerOptions(home).allowImportingTsExtensions ? ".ts" : isModule ? ".js" : "";
  return Array.from(files, ([path, text]) => {
    // Only the head of a file has imports. Further down, such a line would be the user's text.
    const end = text.search(/^(export )?(async |declare )?(interface|function|const|class) |(?![^])/m);
    return [path, text.slice(0, end).replace(/( from "\.[^"]*)\.ts";$/gm, `$1${extension}";`) + text.slice(end)];
  });
}

/** The shared folder for a version: one that has it, the project's own if no other uses that, or a new one. */
function sharedFolder(dir: string, type: string, wanted: SdkContents): string {
  const [home, own] = [homeOf(dir), sdkFolders(dir).get(type)];
  const host = wanted.source.split("/")[0]!;
  const folders = ["", `-${wanted.version}`, `-${wanted.version}-${host}`].map((end) => join(home, "sdks", type + end));
  const fits = (folder: string): boolean =>
    (["source", "version", "bridge"] as const).every((key) => contentsOf(folder)?.[key] === wanted[key]);
  return (
    folders.find(fits) ??
    folders.find((folder) => !contentsOf(folder) || (folder === own && !isUsedByOthers(dir, folder)))!
  );
}

const isUsedByOthers = (dir: string, folder: string): boolean =>
  projectsIn(homeOf(dir)).some((other) => other !== dir && [...sdkFolders(other).values()].includes(folder));

/** Writes a provider's package for a project, with these types beside those that it has. It gives the package's folder. */
export async function writeSdk(
  tx: Transaction,
  dir: string,
  wanted: SdkContents,
  schemas: ProviderSchemas,
): Promise<string> {
  const type = providerType(wanted.source);
  const [isShared, old] = [homeOf(dir) !== dir, sdkFolders(dir).get(type)];
  const folder = isShared ? sharedFolder(dir, type, wanted) : join(dir, "sdks", type);
  const { resources = [], dataSources = [] } = contentsOf(folder) ?? {};
  const contents = {
    ...wanted,
    resources: [...resources, ...wanted.resources],
    dataSources: [...dataSources, ...wanted.dataSources],
  };
  const files = Array.from(
    generateSdk(contents, schemas),
    ([path, text]) => [path.split("/").slice(2).join("/"), text] as const,
  );
  await tx.write(folder, inProjectStyle(dir, files));
  if (!isShared || folder === old) return folder;
  await setInJson(
    tx,
    join(dir, TSCONFIG),
    ["compilerOptions", "paths", `#sdks/${type}`],
    [`${portablePath(dir, folder)}/index.ts`],
  );
  if (old && !isUsedByOthers(dir, old)) await tx.claim(old).then(() => rm(old, { recursive: true, force: true }));
  return folder;
}

/** Writes compiled files, each by its path from the project. A provider's package is joined with what the project has of it. */
export async function writeCompiled(
  tx: Transaction,
  dir: string,
  files: ReadonlyMap<string, string>,
  providers: Providers,
): Promise<void> {
  const isSdk = (path: string): boolean => /^sdks\/(?!modules\/)/.test(path);
  for (const [path, text] of files) {
    if (!isSdk(path) || !path.endsWith(`/${SDK_MANIFEST}`)) continue;
    const contents = readSdkManifest(text);
    await writeSdk(tx, dir, contents, providers.get(providerType(contents.source))!.schemas);
  }
  // The file for `terraform.workspace` is the same for every module, and its owner may have edited it.
  const isNew = (path: string): boolean =>
    !isSdk(path) && !(/modules\/terraform-workspace\.ts$/.test(path) && existsSync(join(dir, path)));
  await tx.write(
    dir,
    inProjectStyle(
      dir,
      [...files].filter(([path]) => isNew(path)),
    ),
  );
}

/** The modules in a project's `sdks/modules/`, by the name of their folder. The first of each is the one that is called. */
export function readModulePackages(dir: string): Map<string, ModuleRecord[]> {
  const folder = join(homeOf(dir), MODULE_PACKAGES);
  const names = (existsSync(folder) ? readdirSync(folder) : []).filter((name) =>
    existsSync(join(folder, name, MODULE_MANIFEST)),
  );
  return new Map(
    names.map((name) => {
      const file = join(folder, name, MODULE_MANIFEST);
      const { format, modules } = (parseJsonc(textOf(file)) ?? {}) as { format?: unknown; modules?: ModuleRecord[] };
      if (format === 1 && modules?.[0]?.origin) return [name, modules];
      throw refusal(
        "damaged-file",
        `${file} is damaged, or needs a newer release of iac-interop.`,
        "Restore it from version control.",
      );
    }),
  );
}
