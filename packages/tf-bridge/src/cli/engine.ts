import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { guardProcess } from "@iac-interop/core-resources";
import { LOCK_FILE } from "../install/lock-file.ts";
import { readOptional } from "../install/optional-file.ts";

export type EngineName = "tofu" | "terraform";

export interface Engine {
  readonly name: EngineName;
  readonly version: string;
  /** The host of a provider whose source names none. */
  readonly registry: string;
  /** What its providers are built for, such as `darwin_amd64`. Under emulation, that is not what Node is built for. */
  readonly platform?: string | undefined;
}

export interface RunOptions {
  readonly cwd: string;
  /** The whole environment. */
  readonly env: NodeJS.ProcessEnv;
  /** Kills the command, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** What the command reads on its standard input. */
  readonly input?: string | undefined;
  /** Hears what the command prints, as it does. */
  readonly onOutput?: ((text: string) => void) | undefined;
}

export class TerraformError extends Error {
  override readonly name = "TerraformError";
}

export const engines = {
  tofu: { title: "OpenTofu", registry: "registry.opentofu.org", oldest: [1, 6] },
  terraform: { title: "Terraform", registry: "registry.terraform.io", oldest: [1, 0] },
} as const;

export interface Ran {
  /** Undefined if it could not be started, or a signal ended it. */
  readonly status: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
}

function killGroup(pid: number): void {
  if (process.platform === "win32") return void spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

/**
 * The setup actions of both engines put a wrapper on PATH, and the real binary beside it as `NAME-bin`. The wrapper
 * changes exit statuses, and copies all that is printed, a state too, to the step's outputs.
 */
function binaryOf(name: EngineName, env: NodeJS.ProcessEnv): string {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const first = (env.PATH ?? "")
    .split(delimiter)
    .find((dir) => ["", suffix].some((end) => existsSync(join(dir, name + end))));
  const real = join(env[`${name.toUpperCase()}_CLI_PATH`] ?? first ?? "", `${name}-bin${suffix}`);
  return first && existsSync(real) ? real : name;
}

/**
 * An engine that is interrupted in a plan saves its state, and here it holds no lock. So it must never see SIGINT or
 * SIGTERM: it runs out of Ctrl-C's reach, in a process group of its own, which is killed with its providers.
 */
export async function run(
  name: EngineName,
  args: readonly string[],
  { cwd, env, signal, input, onOutput }: RunOptions,
): Promise<Ran> {
  // Loaded here, so that a host that only runs providers starts faster.
  const { execa } = await import("execa");
  signal?.throwIfAborted();
  const child = execa(binaryOf(name, env), args, {
    cwd,
    env: { CHECKPOINT_DISABLE: "1", ...env, GITHUB_OUTPUT: undefined },
    extendEnv: false,
    ...(input === undefined ? { stdin: "ignore" } : { input }),
    reject: false,
    maxBuffer: 2 ** 29 - 24,
    detached: true,
    killSignal: "SIGKILL",
  });
  if (onOutput) child.stdout.on("data", (bytes: Buffer) => onOutput(bytes.toString()));
  const { pid } = child;
  const kill = (): void => void (pid && killGroup(pid));
  const release = guardProcess(pid && -pid);
  signal?.addEventListener("abort", kill);
  const result = await child;
  signal?.removeEventListener("abort", kill);
  release();
  signal?.throwIfAborted();
  if (result.isMaxBuffer)
    throw new TerraformError(`\`${name}\` printed over 512 MiB. Split the project into smaller ones first.`);
  // An error quotes lines of the configuration and of variable files, and the values in them. Its file and line stay.
  const stderr = stripVTControlCharacters(result.stderr ?? "")
    .replace(/^[╷│╵] ?/gm, "")
    .replace(/^ *(\d+:|[├│]).*\n/gm, "");
  return { status: result.exitCode, stdout: result.stdout ?? "", stderr: stderr.trim() };
}

async function probe(name: EngineName, options: RunOptions): Promise<Engine | undefined> {
  const { status, stdout } = await run(name, ["version"], options);
  const version = status === 0 ? /\bv(\d+\.\d+\S*)/.exec(stdout)?.[1] : undefined;
  const platform = /^on (\w+)/m.exec(stdout)?.[1];
  return version === undefined ? undefined : { name, version, platform, registry: engines[name].registry };
}

/** The engine that a project's files point to, if they do. */
async function engineOfFiles(dir: string): Promise<EngineName | undefined> {
  if ((await readdir(dir)).some((file) => /\.tofu(\.json)?$/.test(file))) return "tofu";
  const lock = (await readOptional(join(dir, LOCK_FILE))) ?? "";
  const signed = /"(tofu|terraform) init"/.exec(lock)?.[1] as EngineName | undefined;
  return signed ?? (Object.keys(engines) as EngineName[]).find((name) => lock.includes(`"${engines[name].registry}/`));
}

/** Finds the CLI that a project uses, and checks that it is recent enough. `IAC_INTEROP_ENGINE` overrides the choice. */
export async function findEngine(options: RunOptions): Promise<Engine> {
  const chosen = options.env.IAC_INTEROP_ENGINE || (await engineOfFiles(options.cwd));
  if (chosen !== undefined && chosen !== "tofu" && chosen !== "terraform") {
    throw new TerraformError('IAC_INTEROP_ENGINE must be "tofu" or "terraform".');
  }
  const engine = chosen
    ? await probe(chosen, options)
    : ((await probe("tofu", options)) ?? (await probe("terraform", options)));
  if (!engine) {
    const problem = chosen
      ? `This project uses ${engines[chosen].title}, and \`${chosen}\` is not`
      : "Neither `tofu` nor `terraform` is";
    throw new TerraformError(`${problem} on PATH. Install it, and try again.`);
  }
  const { title, oldest } = engines[engine.name];
  const [major = 0, minor = 0] = engine.version.split(".").map((part) => parseInt(part));
  if (major < oldest[0] || (major === oldest[0] && minor < oldest[1])) {
    throw new TerraformError(
      `${title} is version ${engine.version}, and ${oldest.join(".")} or later is needed. Upgrade it.`,
    );
  }
  return engine;
}

/** Downloads the modules of the root in `options.cwd`, even if it does not yet call them rightly. `init` reports any failure. */
export async function getModules(options: RunOptions): Promise<void> {
  const inherited = Object.entries(options.env).filter(([name]) => !/^TF_(CLI_ARGS|LOG|DATA_DIR)/.test(name));
  await run((await findEngine(options)).name, ["get"], { ...options, env: Object.fromEntries(inherited) });
}
