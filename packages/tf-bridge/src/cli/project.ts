import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { unlessStalled } from "@iac-interop/core-resources/internal";
import { reveal, type Value } from "@iac-interop/core-values";
import { objectValue } from "@iac-interop/core-values/internal";
import { encodeJson } from "../codec/json-encode.ts";
import { readOptional } from "../install/optional-file.ts";
import { dataDirOf } from "../install/search-path.ts";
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
}

export interface PlanOptions {
  /** They win over every other source, and are passed in a private file, never as arguments. */
  readonly variables?: ReadonlyMap<string, Value> | undefined;
  /** A state file to plan against. Only a local backend heeds it. */
  readonly state?: string | undefined;
  /** A copy of the project to run in, for data sources that write files. `path.cwd` is still the project's folder. */
  readonly copy?: string | undefined;
}

/** A project, read through its own CLI. Nothing is written to its folder or its backend, and no lock is taken. */
export interface TerraformProject {
  readonly dir: string;
  readonly engine: Engine;
  /** A private stand-in for `.terraform`, with the project's providers and its module manifest. */
  readonly dataDir: string;
  readonly workspace: string;
  /** Every workspace of the backend. */
  workspaces(): Promise<string[]>;
  /** The workspace's state, or the default workspace's, decrypted. It is empty if there is none. */
  pullState(of?: "default"): Promise<string>;
  /** A dry run, with refresh. */
  plan(options?: PlanOptions): Promise<Plan>;
  /** Stores a state in the backend of a project that is `owned`. */
  pushState(text: string): Promise<void>;
  /** Deletes the private folder. */
  close(): Promise<void>;
}

interface CommandOptions extends Pick<RunOptions, "input" | "signal" | "onOutput"> {
  /** The statuses that mean success. */
  readonly fine?: readonly number[];
  readonly copy?: string | undefined;
}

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

/** An empty data directory would forget the backend's settings, and so read another environment's state. */
async function seed(source: string, copy: string): Promise<void> {
  await mkdir(copy);
  for (const name of ["terraform.tfstate", join("modules", "modules.json")]) {
    if (existsSync(join(source, name))) await cp(join(source, name), join(copy, name), { dereference: true });
  }
  if (existsSync(join(source, "providers")))
    await symlink(join(source, "providers"), join(copy, "providers"), "junction");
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
    return "The backend lacks a setting. Run `init` in the project with the -backend-config that you use, and try again.";
  }
  return /(terraform|tofu) init/.test(stderr) ? "Run `init` in the project, and try again." : undefined;
}

export async function openProject(folder: string, options: ProjectOptions = {}): Promise<TerraformProject> {
  const dir = resolve(folder);
  const { signal, varFiles = [], env: given = process.env } = options;
  await checkIsProject(dir);
  const engine = await findEngine({ cwd: dir, env: given, signal });
  const ownDataDir = dataDirOf(dir, options.owned ? {} : given);
  const selected = (await readOptional(join(ownDataDir, "environment")))?.trim();
  const workspace = options.workspace ?? (given.TF_WORKSPACE || selected || "default");

  const { path: scratch, remove: close, socketEnv } = await makePrivateDir("source");
  const dataDir = options.owned ? ownDataDir : join(scratch, "data");
  // Arguments from the environment could narrow a plan, or make `init` write. A log would hold secrets.
  const inherited = Object.entries(given).filter(([name]) => !/^TF_(CLI_ARGS|LOG|WORKSPACE)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...socketEnv,
    TF_DATA_DIR: dataDir,
    TF_IN_AUTOMATION: "1",
    TF_INPUT: "0",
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
      env: { ...env, TF_WORKSPACE: inWorkspace },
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

  try {
    if (options.owned) await command("init", ["-no-color", "-lock=false", ...earlyFlags], undefined);
    else await seed(ownDataDir, dataDir);
    if (selected) await writeFile(join(dataDir, "environment"), selected);
    if (!options.owned && !(await readdir(dataDir)).some((name) => name !== "environment")) {
      await command("init", ["-no-color", "-lockfile=readonly", "-lock=false", ...earlyFlags], undefined);
    }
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
      const { status } = await unlessStalled(
        { command: `${engine.name} plan`, env, signal, progress: () => printed },
        (signal) => command("plan", flags, workspace, { fine: [0, 2], copy, signal, onOutput }),
      );
      if (status === 0) return { resources: [], outputs: [] };
      return readPlan((await command("show", ["-json", ...earlyFlags, saved], workspace, { copy })).stdout);
    } finally {
      await rm(secrets, { recursive: true, force: true });
    }
  }

  const pullState = async (of = workspace): Promise<string> => (await command("state pull", earlyFlags, of)).stdout;
  async function pushState(text: string): Promise<void> {
    if (!options.owned) throw new TerraformError(`${dir} was opened to be read, and takes no state.`);
    await command("state push", ["-"], workspace, { input: text });
  }
  return { dir, engine, dataDir, workspace, workspaces, pullState, pushState, plan, close };
}
