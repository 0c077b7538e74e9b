import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { isAbsolute, join, relative, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { unlessStalled } from "@iac-interop/core-resources/internal";
import { reveal, type Value } from "@iac-interop/core-values";
import { objectValue } from "@iac-interop/core-values/internal";
import { encodeJson } from "../codec/json-encode.ts";
import { readOptional } from "../install/optional-file.ts";
import { dataDirOf } from "../install/search-path.ts";
import { type Backend, backendFile, seedDataDir, settleBackend, twinDataDir, withoutBackend } from "./data-dir.ts";
import { findEngine, run, TerraformError, type Engine, type Ran, type RunOptions } from "./engine.ts";
import { readPlan, type Plan } from "./plan.ts";

export interface ProjectOptions {
  /** The default is the selected one. */
  readonly workspace?: string | undefined;
  /** OpenTofu needs them for every command, since its backend and encryption settings can use variables. */
  readonly varFiles?: readonly string[] | undefined;
  /** The whole environment. The default is this process's. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  readonly signal?: AbortSignal | undefined;
  /** The folder is the caller's own, and not a user's: `init` runs in it as usual, and it can take a state. */
  readonly owned?: boolean | undefined;
  /** Settings of the backend that win over those of the project's last `init`. They are arguments, so give no credential. */
  readonly backend?: Backend | undefined;
  /** Each is a file or `KEY=VALUE`, as `init -backend-config` takes it. They replace the project's last `init`. */
  readonly backendConfig?: readonly string[] | undefined;
  /** In an owned folder, `init` installs modules and providers, and leaves the backend alone. */
  readonly withoutBackend?: boolean | undefined;
  /** Only the state will be read, so the providers that it names are not installed. */
  readonly stateOnly?: boolean | undefined;
}

export interface PlanOptions {
  /** They win over every other source, and are passed in a private file, never as arguments. */
  readonly variables?: ReadonlyMap<string, Value> | undefined;
  /** A state file to plan against. Only a local backend heeds it. */
  readonly state?: string | undefined;
  /** A copy of the project to run in, for data sources that write files. `path.cwd` is still the project's folder. */
  readonly copy?: string | undefined;
}

/** A project, read through its own CLI. Only `pushState` writes to its folder or its backend, or takes a lock. */
export interface TerraformProject {
  readonly dir: string;
  readonly engine: Engine;
  /** A private stand-in for `.terraform`, with the project's providers and its module manifest. */
  readonly dataDir: string;
  readonly workspace: string;
  /** It is undefined for the default backend, which is local. */
  readonly backend: Backend | undefined;
  /** If modules had to be downloaded, the folder in the project that they count as being in. A plan's `copy` must link it to `dataDir`. */
  readonly absentDataDir: string | undefined;
  /** Where a path of the project really is. That differs only under `absentDataDir`. */
  locate(path: string): string;
  /** Every workspace of the backend. */
  workspaces(): Promise<string[]>;
  /** The workspace's state, or the default workspace's, decrypted. It is empty if there is none. */
  pullState(of?: "default"): Promise<string>;
  /** A dry run, with refresh. */
  plan(options?: PlanOptions): Promise<Plan>;
  /** Stores a state under the backend's lock. The engine refuses another lineage, or a serial that is not higher. */
  pushState(text: string): Promise<void>;
  /** Deletes the private folder. */
  close(): Promise<void>;
}

interface CommandOptions extends Pick<RunOptions, "input" | "signal" | "onOutput"> {
  /** The statuses that mean success. */
  readonly fine?: readonly number[];
  readonly copy?: string | undefined;
}

/** A `-backend-config` among the words of `TF_CLI_ARGS_init`, with its quotes. */
const BACKEND_CONFIG = /--?backend-config[= ](?:"[^"]*"|'[^']*'|\S)+/g;

/** What a plan prints every ten seconds for as long as it waits. */
const STILL_WAITING = /^.*: Still \w+\.\.\..*$/gm;

async function checkIsProject(dir: string): Promise<void> {
  const files = await readdir(dir).catch(() => undefined);
  if (!files)
    throw new TerraformError(`${dir} is not a folder that can be read. Name the folder of a Terraform project.`);
  if (!files.some((file) => /\.(tf|tofu)(\.json)?$/.test(file))) {
    throw new TerraformError(
      `${dir} is not a Terraform project: it has no .tf file. Name the folder in which you run \`apply\`.`,
    );
  }
}

function adviceFor(words: string, stderr: string): string | undefined {
  if (/state file is encrypted|encrypted (state|payload)|decryption failed|key_provider/i.test(stderr)) {
    return "The state is encrypted, and could not be opened. Give its key as you do for `tofu plan`.";
  }
  if (/Unsupported state file format|state snapshot was created by/i.test(stderr)) {
    return "The state is truncated, damaged or in a newer format. Restore it from a backup, or use the version that wrote it.";
  }
  if (
    /Missing Required Value|(attribute|argument|field) "\w+" is required|"\w+": required field is not set|asking for input to configure backend/i.test(
      stderr,
    ) &&
    words === "init"
  ) {
    return "The backend lacks a setting. Give it with --backend-config, or run `init` in the project with the -backend-config that you use.";
  }
  return /(terraform|tofu) init/.test(stderr) ? "Run `init` in the project, and try again." : undefined;
}

export async function openProject(folder: string, options: ProjectOptions = {}): Promise<TerraformProject> {
  const dir = resolve(folder);
  const { signal, varFiles = [], backendConfig = [], env: given = process.env } = options;
  await checkIsProject(dir);
  const engine = await findEngine({ cwd: dir, env: given, signal });
  const ownDataDir = dataDirOf(dir, options.owned ? {} : given);
  const selected = (await readOptional(join(ownDataDir, "environment")))?.trim();
  let workspace = options.workspace ?? (given.TF_WORKSPACE || selected || "default");

  const { path: scratch, remove: close, socketEnv } = await makePrivateDir("source");
  const dataDir = options.owned ? ownDataDir : join(scratch, "data");
  const twin = join(scratch, "twin");
  let absentDataDir: string | undefined;
  // Arguments from the environment could narrow a plan, or make `init` write. A log would hold secrets.
  const inherited = Object.entries(given).filter(([name]) => !/^TF_(CLI_ARGS|LOG|WORKSPACE)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...socketEnv,
    TF_DATA_DIR: dataDir,
    TF_IN_AUTOMATION: "1",
    TF_INPUT: "0",
    // A plan on HCP Terraform would otherwise upload the configuration, and save a run that someone could apply.
    TF_FORCE_LOCAL_BACKEND: "1",
    TF_CLI_ARGS_init: backendConfig.length > 0 ? undefined : given.TF_CLI_ARGS_init?.match(BACKEND_CONFIG)?.join(" "),
  };
  const fileFlags = varFiles.map((file) => `-var-file=${file}`);
  const [, minor = 0] = engine.version.split(".").map(Number);
  const earlyFlags = engine.name === "tofu" && minor >= 8 ? fileFlags : [];

  async function command(
    words: string,
    flags: readonly string[],
    inWorkspace: string | undefined,
    { fine = [0], copy, ...more }: CommandOptions = {},
  ): Promise<Ran> {
    const ran = await run(engine.name, [...(copy ? [`-chdir=${copy}`] : []), ...words.split(" "), ...flags], {
      cwd: dir,
      env: { ...env, TF_WORKSPACE: inWorkspace, ...(copy && absentDataDir && { TF_DATA_DIR: twin }) },
      signal,
      ...more,
    });
    if (fine.includes(ran.status ?? -1)) return ran;
    throw new TerraformError(
      [`\`${engine.name} ${words}\` failed in ${dir}:`, ran.stderr, adviceFor(words, ran.stderr)]
        .filter(Boolean)
        .join("\n"),
    );
  }

  let listed: Promise<string[]> | undefined;
  const workspaces = (): Promise<string[]> =>
    (listed ??= command("workspace list", earlyFlags, undefined).then(({ stdout }) =>
      [...stdout.matchAll(/^[* ] (\S+)\s*$/gm)].map(([, name]) => name!),
    ));

  /** With `backendOnly`, the providers are not installed. */
  async function initPrivately(backendOnly: boolean, ...more: string[]): Promise<void> {
    const given = await Promise.all(backendConfig.map((each, i) => backendFile(each, join(scratch, `${i}.tfbackend`))));
    const settings = Object.entries(options.backend?.config ?? {}).flatMap(([name, value]) =>
      typeof value === "object" ? [] : `${name}=${String(value)}`,
    );
    const flags = ["-no-color", "-lockfile=readonly", "-lock=false", ...more, ...earlyFlags];
    flags.push(...[...given, ...settings].map((each) => `-backend-config=${each}`));
    if (backendOnly) flags.push(`-plugin-dir=${await mkdtemp(join(scratch, "no-providers-"))}`);
    await command("init", flags, undefined).catch(async (error: unknown) => {
      // The backend is set up before the providers are looked for.
      if (!backendOnly || !(await settleBackend(dataDir, undefined))) throw error;
    });
  }

  let backend: Backend | undefined;
  try {
    const offline = options.withoutBackend ? ["-backend=false"] : [];
    if (options.owned) await command("init", ["-no-color", "-lock=false", ...offline, ...earlyFlags], undefined);
    else await seedDataDir(ownDataDir, dataDir);
    const isFresh = !options.owned && (await readdir(dataDir)).length === 0;
    if (isFresh) await initPrivately(options.stateOnly ?? false);
    else if (backendConfig.length > 0) await withoutBackend(dataDir, () => initPrivately(true, "-get=false"));
    if (selected) await writeFile(join(dataDir, "environment"), selected);
    backend = await settleBackend(dataDir, options.backend);
    const usual = given.TF_DATA_DIR || ".terraform";
    if (isFresh && !isAbsolute(usual) && (await twinDataDir(dataDir, twin, usual))) absentDataDir = usual;
    // A `cloud` block names its workspace itself, and `init` selects it.
    if (backend?.type === "cloud" && workspace === "default")
      workspace = (await readOptional(join(dataDir, "environment")))?.trim() ?? workspace;
    // Most backends create a workspace that is named and does not exist.
    if (workspace !== "default" && !(await workspaces()).includes(workspace)) {
      throw new TerraformError(
        `The project has no workspace "${workspace}". It has: ${(await workspaces()).join(", ")}.`,
      );
    }
  } catch (error) {
    await close();
    throw error;
  }

  async function plan({ variables = new Map(), state, copy }: PlanOptions = {}): Promise<Plan> {
    const secrets = await mkdtemp(join(scratch, "plan-"));
    try {
      const [saved, values] = [join(secrets, "plan"), join(secrets, "given.tfvars.json")];
      const all = reveal(objectValue(variables));
      await writeFile(values, encodeJson(all, all.type), { mode: 0o600 });
      const flags = [
        "-no-color",
        "-lock=false",
        "-detailed-exitcode",
        `-out=${saved}`,
        ...fileFlags,
        `-var-file=${values}`,
      ];
      if (state) flags.push(`-state=${state}`);
      let printed = 0;
      const onOutput = (text: string): void => void (printed += text.replace(STILL_WAITING, "").trim().length);
      const { status, stdout } = await unlessStalled(
        { command: `${engine.name} plan`, env, signal, progress: () => printed },
        (signal) => command("plan", flags, workspace, { fine: [0, 2], copy, signal, onOutput }),
      );
      // A wrapper may have turned any status into 0.
      if (status === 0 && /^No changes\./m.test(stdout)) return { resources: [], outputs: [] };
      return readPlan((await command("show", ["-json", ...earlyFlags, saved], workspace, { copy })).stdout);
    } finally {
      await rm(secrets, { recursive: true, force: true });
    }
  }

  const pullState = async (of = workspace): Promise<string> => (await command("state pull", earlyFlags, of)).stdout;
  async function pushState(text: string): Promise<void> {
    await command("state push", ["-"], workspace, { input: text, signal: undefined });
  }
  function locate(path: string): string {
    const rest = relative(ownDataDir, resolve(dir, path));
    return absentDataDir && !rest.startsWith("..") && !isAbsolute(rest) ? join(twin, rest) : resolve(dir, path);
  }
  return {
    dir,
    engine,
    dataDir: absentDataDir ? twin : dataDir,
    workspace,
    backend,
    absentDataDir,
    locate,
    workspaces,
    pullState,
    pushState,
    plan,
    close,
  };
}
