import { existsSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { generateSdk, readSdkManifest, SDK_MANIFEST } from "@iac-interop/hcl-to-pulumi";
import { cacheProvider, providerCache } from "@iac-interop/pulumi-tf-host/state";
import {
  findProvider,
  LOCK_FILE,
  readLockFile,
  withInstalledProvider,
  type FoundProvider,
} from "@iac-interop/tf-bridge";
import { MANIFEST_FILE, readManifest } from "../../manifest.ts";
import { withRun, type Run, type RunOptions } from "../../run.ts";
import { builtInProvider, withProvider } from "../../source/providers.ts";
import { providerType, type SourceProvider } from "../../source/source.ts";
import { writeFiles } from "./write.ts";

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

function projectAround(dir: string, start = dir): string {
  if (existsSync(join(dir, MANIFEST_FILE))) return dir;
  if (dirname(dir) === dir)
    throw new Error(
      `${start} is not in a migrated project: there is no ${MANIFEST_FILE}. Run this in the folder that \`migrate\` wrote.`,
    );
  return projectAround(dirname(dir), start);
}

/** A provider of the project, or else a new one, which comes with its block for the lock file. */
async function obtain(
  run: Run,
  dir: string,
  name: string,
  named: string | undefined,
): Promise<SourceProvider & { lockText?: string }> {
  if (name === "terraform") return builtInProvider();
  const schemasOf = (found: FoundProvider) => withProvider(run, found, (provider) => provider.schemas());
  const locked = (await readLockFile(dir)).find(({ source }) => providerType(source) === name);
  if (locked) {
    const found = await findProvider(locked, { searchDirs: [providerCache(run.env)], env: run.env });
    return { address: locked.source, version: locked.version, schemas: await schemasOf(found) };
  }
  const [source = `hashicorp/${name}`, version] = named?.split("@") ?? [];
  run.progress(`Installing the provider ${source}`);
  const env = { IAC_INTEROP_ENGINE: (await readManifest(dir)).source.tool, ...run.env };
  return withInstalledProvider(
    { source, version },
    { env, signal: run.signal },
    async ({ locked, found, lockText }) => {
      await cacheProvider(locked, found, run.env);
      return { address: locked.source, version: locked.version, schemas: await schemasOf(found), lockText };
    },
  );
}

/** Adds typed classes to a migrated project, and their provider if it is new. It writes nothing unless all can be added. */
export function addSdk(options: SdkOptions): Promise<SdkResult> {
  return withRun(options, async (run) => {
    const dir = projectAround(resolve(options.dir));
    const byProvider = new Map<string, string[]>();
    for (const type of options.types) {
      const prefix = /^(?:data\.)?([a-z][a-z\d-]*)(?:_[\w-]+)?$/.exec(type)?.[1];
      if (!prefix)
        throw new Error(
          `${JSON.stringify(type)} is not a type. Write it as Terraform does: aws_sqs_queue, or data.aws_region.`,
        );
      const name = options.provider ? providerType(options.provider.split("@")[0]!) : prefix;
      byProvider.set(name, [...(byProvider.get(name) ?? []), type]);
    }

    const files = new Map<string, string>();
    const added: SdkResult["added"][number][] = [];
    const fresh = [];
    for (const [name, types] of byProvider) {
      const { address, version, schemas, lockText } = await obtain(run, dir, name, options.provider);
      const manifest = join(dir, "sdks", name, SDK_MANIFEST);
      const { resources, dataSources } = existsSync(manifest)
        ? readSdkManifest(await readFile(manifest, "utf8"))
        : { resources: [] as string[], dataSources: [] as string[] };
      for (const given of types) {
        const type = given.replace(/^data\./, "");
        const isData = type !== given || (!schemas.resources.has(type) && schemas.dataSources.has(type));
        (isData ? dataSources : resources).push(type);
        added.push({ type: given, file: `sdks/${name}/${isData ? "data-sources" : "resources"}/${type}.ts` });
      }
      for (const [path, text] of generateSdk({ source: address, version, resources, dataSources }, schemas))
        files.set(path, text);
      if (lockText) fresh.push({ address, version, lockText });
    }

    run.signal.throwIfAborted();
    for (const { lockText } of fresh) await appendFile(join(dir, LOCK_FILE), `\n${lockText}`);
    await writeFiles(dir, files);
    return { added, newProviders: fresh.map(({ address, version }) => ({ address, version })) };
  });
}
