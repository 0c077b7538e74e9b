import { existsSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import type { Expression } from "@iac-interop/hcl";
import { noComments } from "@iac-interop/hcl/internal";
import { openProject, readLockFile } from "@iac-interop/tf-bridge";
import { LOCK_FILE, type Engine } from "@iac-interop/tf-bridge/internal";
import { compareVersions } from "../../engines/pulumi/packages.ts";
import { fileText } from "../../engines/terraform/hcl/arrange.ts";
import { attribute, block, range, text } from "../../engines/terraform/hcl/syntax.ts";
import { messageOf, type Run } from "../../run/run.ts";
import { loadProviders } from "../../engines/terraform/providers.ts";
import { providerType, type EvaluatedProject } from "../../model/project.ts";
import { typeOf, type Backing } from "./backing.ts";
import type { PulumiStack } from "./stack.ts";

export const VERSIONS_FILE = "versions.tf";

/** By Terraform's name for each provider. */
type Requirements = ReadonlyMap<string, Pick<Backing, "source" | "version">>;

export function versionsText(requirements: Requirements): string {
  const required = [...requirements]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, { source, version }]) => {
      const fields = Object.entries({ source, version }).filter(([, value]) => value !== undefined);
      const items = fields.map(([key, value]) => ({ key: text(key), value: text(value!), comments: noComments }));
      return attribute(name, { kind: "object", items, closingComments: [], range } satisfies Expression);
    });
  return fileText([block("terraform", [], required.length > 0 ? [block("required_providers", [], required)] : [])]);
}

/** A Terraform project has one version of each provider, and the newest can take over the others' state. */
async function gather(stack: PulumiStack, backings: Iterable<Backing>, notes: string[]): Promise<Requirements> {
  // On the host, the lock file decides what runs, whatever the state says.
  const locked = new Map((await readLockFile(stack.dir)).map(({ source, version }) => [providerType(source), version]));
  const requirements = new Map<string, Pick<Backing, "source" | "version">>();
  for (const backing of backings) {
    const { kind, source } = backing;
    if (source === TERRAFORM_PROVIDER_SOURCE) continue;
    const name = typeOf(backing);
    const other = requirements.get(name);
    if (other && other.source !== source)
      throw new Error(`${other.source} and ${source} have the same name. Choose one with --provider-source.`);
    const own = (kind === "hosted" ? locked.get(name) : undefined) ?? backing.version;
    const versions = [...new Set([other?.version, own].filter((each) => each !== undefined))].sort(compareVersions);
    if (versions.length > 1)
      notes.push(`The stack uses ${source} ${versions.join(" and ")}. Terraform runs only the later.`);
    requirements.set(name, { source, version: versions.at(-1) });
  }
  return requirements;
}

export interface Installed {
  /** A private project that holds the lock file and the binaries, until the command ends. */
  readonly dir: string;
  readonly engine: Engine;
  readonly providers: EvaluatedProject["providers"];
  /** Each with the version that was installed. */
  readonly requirements: Requirements;
  readonly notes: readonly string[];
}

/** Has Terraform or OpenTofu install the providers, from wherever it is set up to, in a folder of our own. */
export async function installProviders(run: Run, stack: PulumiStack, backings: readonly Backing[]): Promise<Installed> {
  const notes: string[] = [];
  const wanted = await gather(stack, backings, notes);
  const { path: dir, remove } = await makePrivateDir("providers");
  run.atEnd(remove);
  await writeFile(join(dir, VERSIONS_FILE), versionsText(wanted));
  // Its hashes hold the new project to the very binaries that the host ran.
  const lock = join(stack.dir, LOCK_FILE);
  if (existsSync(lock) && backings.some(({ kind }) => kind === "hosted")) await cp(lock, join(dir, LOCK_FILE));

  const env = { ...run.env, TF_WORKSPACE: undefined };
  const project = await run
    .engine(openProject(dir, { owned: true, env, signal: run.signal }))
    .catch((error: unknown) => {
      run.signal.throwIfAborted();
      const advice =
        "If a provider's address or version is wrong, give it with --provider-source PACKAGE=NAMESPACE/NAME[@VERSION].";
      throw new Error(`${messageOf(error)}\n${advice}`);
    });
  run.atEnd(() => project.close());
  const providers = await loadProviders(run, project);
  const requirements = new Map(
    Array.from(wanted, ([name, { source, version }]) => {
      const installed = providers.get(name)!.version;
      if (version === undefined) {
        notes.push(
          `Nothing tells which version of ${source} the Pulumi plugin holds, so ${installed} was taken. --provider-source names another.`,
        );
      }
      return [name, { source, version: installed }];
    }),
  );
  return { dir, engine: project.engine, providers, requirements, notes };
}
