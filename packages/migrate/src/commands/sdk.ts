import { appendFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { generateSdk } from "@iac-interop/hcl-to-pulumi";
import type { SdkContents } from "@iac-interop/hcl-to-pulumi/internal";
import { readLockFile } from "@iac-interop/tf-bridge";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { builtInProvider } from "../engines/terraform/providers.ts";
import type { RunOptions } from "../model/options.ts";
import type { Run } from "../model/ports.ts";
import { type InstalledProvider, providerType } from "../model/project.ts";
import { withRun } from "../run/run.ts";
import { openTransaction } from "../run/transaction.ts";
import {
  bridgeVersionOf,
  installProvider,
  isOfficial,
  lockedProvider,
  projectAround,
} from "../targets/pulumi/maintain/project.ts";
import { readSdks, writeSdk } from "../targets/pulumi/sdks.ts";
import { refusal } from "../text/diagnostics.ts";

export interface SdkOptions extends RunOptions {
  /** The migrated project, or a folder inside it. */
  readonly dir: string;
  /** Such as `aws_sqs_queue`, or `data.aws_region` for a data source. */
  readonly types: readonly string[];
  /** `NAMESPACE/NAME[@VERSION]`, for a new provider that is not `hashicorp/` and the type's first word. */
  readonly provider?: string | undefined;
}

export interface SdkResult {
  /** Each type, with the file that has its class or function. */
  readonly added: readonly { readonly type: string; readonly file: string }[];
  readonly newProviders: readonly { readonly address: string; readonly version: string }[];
}

/** A provider of the project, or else a new one, which comes with its block for the lock file. */
async function obtain(
  run: Run,
  dir: string,
  name: string,
  named: string | undefined,
): Promise<InstalledProvider & { lockText?: string }> {
  if (name === "terraform") return builtInProvider();
  const locked = (await readLockFile(dir)).find(({ source }) => providerType(source) === name);
  if (locked) return lockedProvider(run, dir, locked);
  const [source = `hashicorp/${name}`, version] = named?.split("@") ?? [];
  run.progress(`Installing the provider ${source}`);
  return installProvider(run, dir, { source, version });
}

/** Adds typed classes to a migrated project, and their provider if it is new. It writes nothing unless all can be added. */
export function addSdk(options: SdkOptions): Promise<SdkResult> {
  return withRun(options, async (run) => {
    const dir = projectAround(resolve(options.dir));
    const byProvider = new Map<string, string[]>();
    for (const type of options.types) {
      const prefix = /^(?:data\.)?([a-z][a-z\d-]*)(?:_[\w-]+)?$/.exec(type)?.[1];
      if (!prefix)
        throw refusal(
          "invalid-flag",
          `${JSON.stringify(type)} is not a type.`,
          "Write it as Terraform does: aws_sqs_queue, or data.aws_region.",
        );
      const name = options.provider ? providerType(options.provider.split("@")[0]!) : prefix;
      byProvider.set(name, [...(byProvider.get(name) ?? []), type]);
    }

    const [sdks, tx] = [readSdks(dir), openTransaction(run)];
    const packages: [SdkContents, InstalledProvider][] = [];
    const added: SdkResult["added"][number][] = [];
    const fresh = [];
    for (const [name, types] of byProvider) {
      if (isOfficial(dir, name))
        throw refusal(
          "official-package",
          `This project has ${name} from Pulumi's own package, which has a class for every type.`,
          "Import it from there.",
        );
      const bridge =
        name === "terraform" ? undefined : sdks.has(name) ? sdks.get(name)!.bridge : await bridgeVersionOf(dir);
      const { address, version, schemas, lockText } = await obtain(run, dir, name, options.provider);
      const [resources, dataSources]: [string[], string[]] = [[], []];
      for (const given of types) {
        const type = given.replace(/^data\./, "");
        const isData = type !== given || (!schemas.resources.has(type) && schemas.dataSources.has(type));
        (isData ? dataSources : resources).push(type);
        added.push({ type: given, file: `sdks/${name}/${isData ? "data-sources" : "resources"}/${type}.ts` });
      }
      const contents = { source: address, version, bridge, resources, dataSources };
      // This refuses a type that the provider lacks, before anything is written.
      generateSdk(contents, schemas);
      packages.push([contents, { address, version, schemas }]);
      if (lockText) fresh.push({ address, version, lockText });
    }

    run.signal.throwIfAborted();
    await tx.claim(join(dir, LOCK_FILE));
    for (const { lockText } of fresh) await appendFile(join(dir, LOCK_FILE), `\n${lockText}`);
    for (const [contents, { schemas }] of packages) await writeSdk(tx, dir, contents, schemas);
    return { added, newProviders: fresh.map(({ address, version }) => ({ address, version })) };
  });
}
