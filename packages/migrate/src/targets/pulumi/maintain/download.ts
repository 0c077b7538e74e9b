// A module on its own. Terraform installs one only for a root that calls it, so this writes such a root.
import { existsSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { type Configuration, type Expression, parseExpression, printBody, printExpression } from "@iac-interop/hcl";
import type { Attribute, Block } from "@iac-interop/hcl/internal";
import { attribute, block, body, nothing, object, text } from "@iac-interop/hcl/internal/build";
import { readModuleManifest } from "@iac-interop/tf-bridge";
import { getModules, LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { argumentOf, blocksIn, ofType } from "../../../engines/terraform/outline.ts";
import { loadProviders } from "../../../engines/terraform/providers.ts";
import { loadModules, moduleVersionsOf, openWith } from "../../../engines/terraform/read.ts";
import type { Run } from "../../../model/ports.ts";
import type { Providers } from "../../../model/project.ts";
import { portablePath } from "../../../run/files.ts";
import { engineOfLock } from "./project.ts";

export const isFolder = (source: string): boolean => /^\.\.?(\/|$)/.test(source);

export interface Downloaded {
  /** The root's folder, which lasts until the command ends. */
  readonly dir: string;
  readonly providers: Providers;
  readonly configuration: Configuration;
  /** By a module's folder. */
  readonly versions: ReadonlyMap<string, string>;
}

const itemOf = (of: Expression, name: string): Expression | undefined =>
  of.kind === "object"
    ? of.items.find(({ key }) => printExpression(key).replaceAll('"', "") === name)?.value
    : undefined;

/** What a root must have to call a module with these blocks: its required variables, and each provider alias that it takes. */
function needsOf(blocks: readonly Block[]): { args: Attribute[]; beside: Block[] } {
  const variables = ofType(blocks, "variable").filter((each) => !argumentOf(each, "default"));
  const args = [...new Set(variables.map(({ labels }) => labels[0]!))].map((name) => attribute(name, nothing));
  const required = ofType(blocks, "terraform")
    .flatMap((each) => ofType(each.body.items, "required_providers"))
    .flatMap((each) => each.body.items.filter((item) => item.kind === "attribute"));
  const aliases = required.flatMap(({ value }) => {
    const listed = itemOf(value, "configuration_aliases");
    return listed?.kind === "tuple" ? listed.items.map((each) => printExpression(each.value).replaceAll('"', "")) : [];
  });
  if (aliases.length === 0) return { args, beside: [] };
  const passed = [...required.map(({ name }) => name), ...aliases].map((key) => parseExpression(key));
  const sources = required.map(({ name, value }) =>
    attribute(name, object([["source", itemOf(value, "source") ?? text(name)]])),
  );
  return {
    args: [...args, attribute("providers", object(passed.map((each) => [each, each])))],
    beside: [
      block("terraform", [], [block("required_providers", [], sources)]),
      ...aliases
        .map((key) => key.split("."))
        .map(([name, alias]) => block("provider", [name!], [attribute("alias", text(alias!))])),
    ],
  };
}

/** Has a project's CLI download a module and its providers, at the versions that the project has locked. `key` names the call. */
export async function download(
  run: Run,
  project: string,
  key: string,
  { source, version }: { readonly source: string; readonly version?: string | undefined },
): Promise<Downloaded> {
  const { path: dir, remove } = await makePrivateDir("module");
  run.atEnd(remove);
  run.alias(dir, "a folder for the download");
  const address = isFolder(source) ? portablePath(dir, resolve(project, source)) : source;
  const head = [attribute("source", text(address)), ...(version ? [attribute("version", text(version))] : [])];
  const writeRoot = ({ args, beside }: ReturnType<typeof needsOf>): Promise<void> =>
    writeFile(join(dir, "main.tf"), printBody(body([block("module", [key], [...head, ...args]), ...beside])));
  const env = { IAC_INTEROP_ENGINE: await engineOfLock(project), ...run.env };

  await writeRoot(needsOf([]));
  await run.engine(getModules({ cwd: dir, env, signal: run.signal }));
  const installed = (await readModuleManifest(join(dir, ".terraform"))).find((each) => each.key === key);
  if (installed) await writeRoot(needsOf(blocksIn(resolve(dir, installed.dir))));
  if (existsSync(join(project, LOCK_FILE))) await cp(join(project, LOCK_FILE), join(dir, LOCK_FILE));
  const opened = await openWith({ ...run, env }, dir, { owned: true, withoutBackend: true, workspace: "default" });
  const providers = await loadProviders(run, opened);
  const configuration = await loadModules(opened, providers);
  return { dir, providers, configuration, versions: await moduleVersionsOf(opened) };
}
