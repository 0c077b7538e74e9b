import { statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { makePrivateDir } from "@iac-interop/core-resources";
import { unlessStalled } from "@iac-interop/core-resources/internal";
import { type Checkpoint, readCheckpoint, writeCheckpoint } from "./checkpoint.ts";
import { interrupt } from "./interrupt.ts";
import { type Preview, previewErrors, readPreview, readSavedPlan, type SavedPlan } from "./preview.ts";

/** The first release with `config set --raw`, without which a secret loses its last newline. */
const OLDEST = { major: 3, minor: 247 };

export type PulumiErrorCode = "missing" | "too-old" | "passphrase" | "no-stack" | "stack-exists" | "failed";

export class PulumiError extends Error {
  override readonly name = "PulumiError";
  readonly code: PulumiErrorCode;

  constructor(code: PulumiErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export interface PulumiOptions {
  /** The project's folder. */
  readonly cwd: string;
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** Interrupts the running command, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Keeps a terminal's Ctrl-C from the commands, for those that must not be left half done. Not on Windows. */
  readonly shielded?: boolean | undefined;
  /** `pulumi` on PATH by default. */
  readonly binary?: string | undefined;
}

interface PreviewOptions {
  readonly refresh?: boolean;
  /** In place of the stack's own file of config. */
  readonly configFile?: string;
}

/** Secrets go in on stdin and come out on stdout: none is ever an argument. */
export interface PulumiCli {
  readonly version: string;
  /** Runs any command, and gives its stdout. */
  run(args: readonly string[], stdin?: string): Promise<string>;
  initStack(
    stack: string,
    options?: { readonly select?: boolean; secretsProvider?: string | undefined },
  ): Promise<void>;
  /**
   * Forgets a stack and its state. No resource is deleted, and any other stack that is selected stays so. `flags` are
   * those of `stack rm`, by default `--force`.
   */
  removeStack(stack: string, flags?: readonly string[]): Promise<void>;
  setConfig(stack: string, key: string, value: string, options?: { secret?: boolean }): Promise<void>;
  /** With secrets in clear. */
  exportStack(stack: string): Promise<Checkpoint>;
  /** Replaces the stack's whole state. The checkpoint needs the `secrets_providers` of the stack's own export. */
  importStack(stack: string, checkpoint: Checkpoint): Promise<void>;
  /** A dry run that lists unchanged resources too. Secrets are in clear in the plan, and hidden in the preview. */
  preview(stack: string, options?: PreviewOptions): Promise<{ preview: Preview; plan: SavedPlan }>;
}

const causes: readonly (readonly [RegExp, PulumiErrorCode, string])[] = [
  [
    /incorrect passphrase/,
    "passphrase",
    "The passphrase does not open this stack's secrets. Set PULUMI_CONFIG_PASSPHRASE to the one it was made with.",
  ],
  [
    /passphrase must be set/,
    "passphrase",
    "Pulumi needs a passphrase to encrypt the stack's secrets. Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE.",
  ],
  [/no stack named/, "no-stack", "The stack does not exist in this backend. `pulumi stack ls` lists those that do."],
  [/stack '.*' already exists/, "stack-exists", "The stack already exists. Choose another name, or remove it."],
];

function failure(args: readonly string[], said: string): PulumiError {
  const command = ["pulumi", ...args.filter((arg) => !arg.startsWith("-")).slice(0, 2)].join(" ");
  const text = stripVTControlCharacters(said).trim();
  const [, code, advice] = causes.find(([pattern]) => pattern.test(text)) ?? [];
  return new PulumiError(code ?? "failed", [advice, `\`${command}\` failed: ${text}`].filter(Boolean).join("\n"));
}

async function execute(
  { cwd, env, signal, shielded = false, binary = "pulumi" }: PulumiOptions,
  args: readonly string[],
  stdin = "",
): Promise<{ failed: boolean; stdout: string; stderr: string }> {
  // Loaded here, since each start of a plugin or a program would pay for it.
  const { execa } = await import("execa");
  signal?.throwIfAborted();
  const engine = execa(binary, ["--non-interactive", "--color=never", ...args], {
    cwd,
    env: { PULUMI_SKIP_UPDATE_CHECK: "true", ...env },
    input: stdin,
    reject: false,
    detached: shielded && process.platform !== "win32",
    maxBuffer: 2 ** 29 - 24,
    // On SIGINT the engine ends its plugins; on SIGTERM it only dies.
    killSignal: "SIGINT",
    forceKillAfterDelay: 10_000,
  });
  let interrupted: Promise<void> | undefined;
  const onAbort = (): void => void (interrupted = interrupt(engine));
  signal?.addEventListener("abort", onAbort);
  const result = await engine;
  signal?.removeEventListener("abort", onAbort);
  await interrupted;
  signal?.throwIfAborted();
  if (result.code === "ENOENT") {
    const install = "Install it from https://www.pulumi.com/docs/install/ and put it on PATH.";
    throw new PulumiError("missing", `The Pulumi CLI (${binary}) could not be started in ${cwd}. ${install}`);
  }
  // Not `result.message`, which quotes stdout.
  const stderr = result.stderr || (result.failed ? (result.shortMessage ?? "") : "");
  return { failed: result.failed, stdout: result.stdout, stderr };
}

async function preview(
  options: PulumiOptions,
  stack: string,
  { refresh = true, configFile }: PreviewOptions,
): ReturnType<PulumiCli["preview"]> {
  const { path: dir, remove, socketEnv } = await makePrivateDir("plan");
  try {
    const [file, events] = [join(dir, "plan.json"), join(dir, "events.json")];
    // Pulumi keeps the mode of a file that exists.
    await Promise.all([file, events].map((each) => writeFile(each, "", { mode: 0o600 })));
    const flags = ["--json", "--show-sames", "--show-secrets", `--save-plan=${file}`, `--refresh=${refresh}`];
    if (configFile) flags.push(`--config-file=${configFile}`);
    // With `--json` nothing is printed until the end, so only the log of events shows progress. The variable enables it.
    const args = ["preview", `--stack=${stack}`, ...flags, `--event-log=${events}`];
    const env = { ...process.env, ...options.env, ...socketEnv, PULUMI_DEBUG_COMMANDS: "true" };
    const { failed, stdout, stderr } = await unlessStalled(
      { command: "pulumi preview", env, signal: options.signal, progress: () => statSync(events).size },
      (signal) => execute({ ...options, env, signal }, args),
    );
    if (failed) throw failure(args, previewErrors(stdout) || stderr);
    return { preview: readPreview(stdout), plan: readSavedPlan(await readFile(file, "utf8")) };
  } finally {
    await remove();
  }
}

/** Finds the Pulumi CLI and checks that it is recent enough. */
export async function openPulumi(options: PulumiOptions): Promise<PulumiCli> {
  async function run(args: readonly string[], stdin?: string): Promise<string> {
    const { failed, stdout, stderr } = await execute(options, args, stdin);
    // An update reports its errors on stdout, where an export has its secrets.
    if (failed) throw failure(args, args.includes("--show-secrets") ? stderr : `${stdout}\n${stderr}`);
    return stdout;
  }

  const version = (await run(["version"])).trim().replace(/^v/, "");
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (!(major > OLDEST.major || (major === OLDEST.major && minor >= OLDEST.minor))) {
    const needed = `${OLDEST.major}.${OLDEST.minor} or later is needed`;
    throw new PulumiError("too-old", `The Pulumi CLI is version ${version}, and ${needed}. Upgrade it.`);
  }

  return {
    version,
    run,
    async initStack(stack, { secretsProvider, select = true } = {}) {
      const flags = secretsProvider ? [`--secrets-provider=${secretsProvider}`] : [];
      await run(["stack", "init", `--stack=${stack}`, ...flags, ...(select ? [] : ["--no-select"])]);
    },
    async removeStack(stack, flags = ["--force"]) {
      // `stack rm` clears the selection, whichever stack it removes. Selecting the removed one fails, as it should.
      const selected = (await run(["stack", "--show-name"]).catch(() => "")).trim();
      await run(["stack", "rm", `--stack=${stack}`, "--yes", ...flags]);
      if (selected) await run(["stack", "select", `--stack=${selected}`]).catch(() => "");
    },
    async setConfig(stack, key, value, { secret = false } = {}) {
      await run(["config", "set", `--stack=${stack}`, "--raw", secret ? "--secret" : "--plaintext", "--", key], value);
    },
    exportStack: async (stack) => readCheckpoint(await run(["stack", "export", `--stack=${stack}`, "--show-secrets"])),
    async importStack(stack, checkpoint) {
      await run(["stack", "import", `--stack=${stack}`], writeCheckpoint(checkpoint));
    },
    preview: (stack, more = {}) => preview(options, stack, more),
  };
}
