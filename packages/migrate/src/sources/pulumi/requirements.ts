import { existsSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { attribute, block, object, text } from "@iac-interop/hcl/internal/build";
import { openProject, readLockFile } from "@iac-interop/tf-bridge";
import { type Engine, LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { compareVersions } from "../../engines/pulumi/packages.ts";
import { fileText } from "../../engines/terraform/hcl/arrange.ts";
import { loadProviders } from "../../engines/terraform/providers.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { PlacedBlock } from "../../model/estate.ts";
import type { Run } from "../../model/ports.ts";
import { type Providers, providerType } from "../../model/project.ts";
import { messageOf, note, refusal } from "../../text/diagnostics.ts";
import { type Backing, typeOf } from "./backing.ts";
import type { PulumiStack } from "./stack.ts";

export const VERSIONS_FILE = "versions.tf";

/** By Terraform's name for each provider. */
type Requirements = ReadonlyMap<string, Pick<Backing, "source" | "version">>;

/** The `terraform` block that requires these providers. */
export function versionsBlock(requirements: Requirements): PlacedBlock {
  const required = [...requirements]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, fields]) =>
      attribute(name, object(Object.entries(fields).flatMap(([key, value]) => (value ? [[key, text(value)]] : [])))),
    );
  const items = required.length > 0 ? [block("required_providers", [], required)] : [];
  return { file: VERSIONS_FILE, block: block("terraform", [], items) };
}

/** A Terraform project has one version of each provider, and the newest can take over the others' state. */
async function gather(stack: PulumiStack, backings: Iterable<Backing>, notes: Diagnostic[]): Promise<Requirements> {
  // On the host, the lock file decides what runs, whatever the state says.
  const locked = new Map((await readLockFile(stack.dir)).map(({ source, version }) => [providerType(source), version]));
  const requirements = new Map<string, Pick<Backing, "source" | "version">>();
  for (const backing of backings) {
    const { kind, source } = backing;
    if (source === TERRAFORM_PROVIDER_SOURCE) continue;
    const name = typeOf(backing);
    const other = requirements.get(name);
    if (other && other.source !== source)
      throw refusal(
        "provider-name-clash",
        `${other.source} and ${source} have the same name.`,
        "Choose one with --provider-source.",
      );
    const own = (kind === "hosted" ? locked.get(name) : undefined) ?? backing.version;
    const versions = [...new Set([other?.version, own].filter((each) => each !== undefined))].sort(compareVersions);
    if (versions.length > 1)
      notes.push(
        note("provider-version", `The stack uses ${source} ${versions.join(" and ")}. Terraform runs only the later.`),
      );
    requirements.set(name, { source, version: versions.at(-1) });
  }
  return requirements;
}

export interface Installed {
  /** A private project that holds the lock file and the binaries, until the command ends. */
  readonly dir: string;
  readonly engine: Engine;
  readonly providers: Providers;
  /** Each with the version that was installed. */
  readonly requirements: Requirements;
  readonly notes: readonly Diagnostic[];
}

/** Has Terraform or OpenTofu install the providers, from wherever it is set up to, in a folder of our own. */
export async function installProviders(run: Run, stack: PulumiStack, backings: readonly Backing[]): Promise<Installed> {
  const notes: Diagnostic[] = [];
  const wanted = await gather(stack, backings, notes);
  const { path: dir, remove } = await makePrivateDir("providers");
  run.atEnd(remove);
  await writeFile(join(dir, VERSIONS_FILE), fileText([versionsBlock(wanted).block]));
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
      throw refusal("provider-not-installed", `${messageOf(error)}`, advice);
    });
  run.atEnd(() => project.close());
  const providers = await loadProviders(run, project);
  const requirements = new Map(
    Array.from(wanted, ([name, { source, version }]) => {
      const installed = providers.get(name)!.version;
      const guess = `Nothing tells which version of ${source} the Pulumi plugin holds, so ${installed} was taken.`;
      if (version === undefined) notes.push(note("provider-version", guess, "--provider-source names another."));
      return [name, { source, version: installed }];
    }),
  );
  return { dir, engine: project.engine, providers, requirements, notes };
}

/** The providers of a project that an earlier migration wrote. `verify` compares under the versions that it has locked. */
export async function providersOf(run: Run, dir: string): Promise<Installed> {
  const env = { ...run.env, TF_DATA_DIR: undefined };
  const project = await run.engine(openProject(dir, { workspace: "default", env, signal: run.signal }));
  run.atEnd(() => project.close());
  return {
    dir,
    engine: project.engine,
    providers: await loadProviders(run, project),
    requirements: new Map(),
    notes: [],
  };
}
