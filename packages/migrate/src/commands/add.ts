// `iac-interop add`: a provider, a module or cdktf in any Pulumi TypeScript project.
import { existsSync, readFileSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { isAbsolute, join, resolve } from "node:path";
import {
  MODULE_PACKAGES,
  moduleFileStem,
  moduleWords,
  needsSettings,
  packageOfModule,
} from "@iac-interop/hcl-to-pulumi/internal";
import { readLockFile } from "@iac-interop/tf-bridge";
import { allowsVersion, LOCK_FILE, relocked } from "@iac-interop/tf-bridge/internal";
import { hasConfiguration } from "../engines/terraform/outline.ts";
import type { RunOptions } from "../model/options.ts";
import type { Run, Transaction } from "../model/ports.ts";
import { type InstalledProvider, providerType } from "../model/project.ts";
import { portablePath } from "../run/files.ts";
import { withRun } from "../run/run.ts";
import { openTransaction } from "../run/transaction.ts";
import { CONSTRUCTS_IGNORED } from "../targets/pulumi/constructs.ts";
import { generateModule, type WantedModule } from "../targets/pulumi/maintain/modules.ts";
import { installProvider, lockedProvider } from "../targets/pulumi/maintain/project.ts";
import { installWithOwn, nodeProjectAround, setUpProject } from "../targets/pulumi/maintain/setup.ts";
import { openJson } from "../targets/pulumi/maintain/vendor.ts";
import { homeOf, inProjectStyle, readSdks, setInJson, writeSdk } from "../targets/pulumi/sdks.ts";
import { CDKTF_PACKAGE, HOST_PACKAGE } from "../targets/pulumi/vendor.ts";
import { formatDiagnostic, refusal } from "../text/diagnostics.ts";

export interface AddOptions extends RunOptions {
  /** The Pulumi project, or a folder inside it. */
  readonly dir: string;
}

export interface AddResult {
  /** The lines of code with which the program starts to use it. */
  readonly usage: readonly string[];
  /** What else the user should know or do, a sentence each. */
  readonly remarks: readonly string[];
}

/** Runs one addition. If any step fails, the project's files are as they were. */
function adding(
  options: AddOptions,
  runtime: string,
  add: (run: Run, tx: Transaction, dir: string) => Promise<AddResult>,
): Promise<AddResult> {
  return withRun(options, async (run) => {
    const dir = await nodeProjectAround(resolve(options.dir));
    const tx = openTransaction(run);
    const result = await add(run, tx, dir);
    if (await setUpProject(tx, dir, runtime)) {
      run.progress("Installing the project's dependencies");
      await installWithOwn(run, tx, dir);
    }
    run.signal.throwIfAborted();
    return result;
  });
}

/** The import of a generated folder, as the project's entry point writes it. */
function importOf(dir: string, names: string, folder: string): string {
  const line = `import ${names} from "${homeOf(dir) === dir ? "." : ".."}/${folder}/index.ts";`;
  return inProjectStyle(dir, [["", line]])[0]![1].replace('/index"', '"');
}

/** Locks a provider, unless the project has it at a version that `wanted` allows, and generates its package with no types yet. */
async function lockProvider(run: Run, tx: Transaction, dir: string, wanted: string): Promise<InstalledProvider> {
  const [given, version] = wanted.split(/@(.*)/s) as [string, string?];
  const [source, type] = [given.includes("/") ? given : `hashicorp/${given}`, providerType(given)];
  const locked = (await readLockFile(dir)).find((each) => providerType(each.source) === type);
  if (
    locked &&
    !(
      allowsVersion(version, locked.version) &&
      locked.source.endsWith(`/${source.split("/").slice(-2).join("/").toLowerCase()}`)
    )
  )
    throw refusal(
      "provider-version",
      `This project has locked ${locked.source} ${locked.version}.`,
      `\`iac-interop upgrade ${type}@VERSION\` changes its version.`,
    );
  if (locked) return lockedProvider(run, dir, locked);
  run.progress(`Installing the provider ${source}`);
  const provider = await installProvider(run, dir, { source, version });
  await tx.write(dir, [[LOCK_FILE, await relocked(dir, [provider.locked])]]);
  return provider;
}

/** A provider with more types than this gets those that `iac-interop sdk` is asked for, since each costs time at every start. */
const MOST_TYPES = 60;

/** `provider` is `NAMESPACE/NAME[@VERSION]`. */
export function addProvider(options: AddOptions & { readonly provider: string }): Promise<AddResult> {
  return adding(options, HOST_PACKAGE, async (run, tx, dir) => {
    const { address: source, version, schemas } = await lockProvider(run, tx, dir, options.provider);
    const type = providerType(source);
    const types = [schemas.resources, schemas.dataSources].map((all) => [...all.keys()]);
    const isSmall = types.flat().length <= MOST_TYPES;
    const [resources, dataSources] = (isSmall ? types : [[], []]) as [string[], string[]];
    const bridge = readSdks(dir).get(type)?.bridge;
    const folder = await writeSdk(tx, dir, { source, version, bridge, resources, dataSources }, schemas);
    const name = type.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    return {
      usage: [
        importOf(dir, `* as ${name}`, portablePath(homeOf(dir), folder)),
        ...(needsSettings(schemas.provider.block) ? [`new ${name}.Provider("${type}", { /* its settings */ });`] : []),
      ],
      remarks: [
        `Locked ${source} ${version}.`,
        ...(isSmall
          ? []
          : [
              `It has ${types[0]!.length} resource types. \`iac-interop sdk TYPE...\` adds the class for each that you use.`,
            ]),
      ],
    };
  });
}

/** A module's source and version from what the user typed: a registry address with `@VERSION`, a git URL, or a folder. */
function moduleSource(given: string, cwd: string, project: string): Pick<WantedModule, "source" | "version"> {
  if (isAbsolute(given) || /^\.\.?([/\\]|$)/.test(given) || hasConfiguration(resolve(cwd, given))) {
    if (!hasConfiguration(resolve(cwd, given)))
      throw refusal("no-source", `${resolve(cwd, given)} has no .tf file.`, "Name the module's folder.");
    return { source: portablePath(project, resolve(cwd, given)).replace(/^(?!\.\.)/, "./") };
  }
  const [, source, version] = /^((?:[\w.:-]+\/)?[\w-]+\/[\w-]+\/\w+(?:\/\/[^@]*)?)@(.+)$/.exec(given) ?? [];
  return source ? { source, version } : { source: given.replace(/^(?=(https?|ssh|file):\/\/.*\.git\b)/, "git::") };
}

/** `name` is what its folder and its function are named after. The default is the last word of its source. */
export function addModule(
  options: AddOptions & { readonly module: string; readonly name?: string | undefined },
): Promise<AddResult> {
  return adding(options, HOST_PACKAGE, async (run, tx, dir) => {
    const { source, version } = moduleSource(options.module, options.dir, dir);
    run.conceal(/:\/\/([^/@]{8,})@/.exec(source)?.slice(1) ?? []);
    const { name = moduleWords(source) } = options;
    if (!/^[A-Za-z][\w-]*$/.test(name))
      throw refusal(
        "invalid-flag",
        `${JSON.stringify(name)} cannot name a module.`,
        "Give --name a word that starts with a letter.",
      );
    if (existsSync(join(homeOf(dir), MODULE_PACKAGES, moduleFileStem(name))))
      throw refusal(
        "name-taken",
        `This project has a module named ${name}.`,
        `Choose another with --name, or renew it with \`iac-interop upgrade ${moduleFileStem(name)}\`.`,
      );
    run.progress(`Downloading and compiling the module ${name}`);
    const { record, providers, secrets, notes } = await generateModule(run, tx, dir, { name, source, version });
    const configured = [...new Set(providers.map((key) => key.split(".")[0]!))].filter((type) => !isBare(dir, type));
    const opts =
      configured.length > 0 ? `, { providers: [${configured.map((type) => `${type}Provider`).join(", ")}] }` : "";
    return {
      usage: [
        ...configured.map((type) => importOf(dir, `* as ${type}`, `sdks/${type}`)),
        importOf(dir, `{ ${record.symbol} }`, packageOfModule(record)!),
        ...configured.map((type) => `const ${type}Provider = new ${type}.Provider("${type}", { /* its settings */ });`),
        `const outputs = ${record.symbol}("main", { /* its variables */ }${opts});`,
      ],
      remarks: [
        `Added ${[record.origin!.source, record.origin!.version].filter(Boolean).join(" ")} in ${packageOfModule(record)}.`,
        ...notes.map(formatDiagnostic),
        ...secrets.map(
          (key) =>
            `The module's code holds a secret, which it now reads from config: pulumi config set --secret ${key}`,
        ),
      ],
    };
  });
}

const isBare = (dir: string, type: string): boolean =>
  existsSync(join(homeOf(dir), "sdks", type, "provider.ts")) &&
  readFileSync(join(homeOf(dir), "sdks", type, "provider.ts"), "utf8").includes("needsSettings: false");

/** The provider of each package of prebuilt bindings that a project depends on, as `SOURCE@VERSION`. */
function prebuiltProviders(dir: string, dependencies: readonly string[]): string[] {
  type Described = Partial<Record<"cdktf" | "cdktn", { provider?: { name: string; version: string } }>>;
  return dependencies
    .filter((name) => /^@cdkt[fn]\/provider-/.test(name))
    .flatMap((name) => {
      const file = createRequire(join(dir, "package.json"))
        .resolve.paths(name)!
        .map((folder) => join(folder, name, "package.json"))
        .find((each) => existsSync(each));
      if (!file)
        throw refusal(
          "no-package",
          `${name} is not installed, and it says which provider to lock.`,
          "Install the project's dependencies first.",
        );
      const { cdktf, cdktn } = JSON.parse(readFileSync(file, "utf8")) as Described;
      const provider = (cdktn ?? cdktf)?.provider;
      return provider ? `${provider.name.split("/").slice(-2).join("/")}@${provider.version}` : [];
    });
}

/** Sets a project up for `deployStack`, and locks the provider of each of its prebuilt bindings. */
export function addCdktf(options: AddOptions): Promise<AddResult> {
  return adding(options, CDKTF_PACKAGE, async (run, tx, dir) => {
    const file = join(homeOf(dir), "package.json");
    const { dependencies = {}, devDependencies = {} } = (await openJson(file)).json;
    const names = Object.keys({ ...dependencies, ...devDependencies });
    const library = names.includes("cdktn") ? "cdktn" : "cdktf";
    if (!names.includes(library)) await setInJson(tx, file, ["dependencies", "cdktf"], "^0.21.0");
    if (!names.includes("constructs")) await setInJson(tx, file, ["dependencies", "constructs"], "^10.4.2");
    const remarks: string[] = [];
    for (const wanted of prebuiltProviders(dir, names)) {
      const { address, version } = await lockProvider(run, tx, dir, wanted);
      remarks.push(`Locked ${address} ${version}.`);
    }
    const ignore = join(dir, ".gitignore");
    await tx.claim(ignore);
    if (!existsSync(ignore) || !readFileSync(ignore, "utf8").includes(CONSTRUCTS_IGNORED))
      await appendFile(ignore, `\n/cdktf.out/\n${CONSTRUCTS_IGNORED}`);
    return {
      usage: [
        `import { deployStack, toToken } from "${CDKTF_PACKAGE}${library === "cdktn" ? "/cdktn" : ""}";`,
        'const deployed = await deployStack(new MyStack(new App(), "name"));',
      ],
      remarks: [...remarks, "`iac-interop add provider` locks any other provider that your stacks use."],
    };
  });
}
