import { type ChildProcessByStdio, spawn } from "node:child_process";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { guardProcess, makeSocketDir } from "@iac-interop/core-resources";
import { MAGIC_COOKIE, parseHandshake, type Handshake } from "./handshake.ts";
import { providerLog } from "./log.ts";

export interface ProcessOptions {
  /** The whole environment. The default is this process's. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  readonly cwd?: string | undefined;
  /** How long to wait for the handshake. The default is a minute, as in Terraform. */
  readonly startTimeoutMs?: number | undefined;
  /** Kills the provider, so that each call in flight fails. */
  readonly signal?: AbortSignal | undefined;
  /** Shows the provider's log if `TF_LOG` asks for it, as Terraform does. That log can hold secrets. */
  readonly log?: boolean | undefined;
}

export interface PluginProcess {
  readonly handshake: Handshake;
  /** Resolves when the process has ended, with how it ended, in words that hold no secret. */
  readonly ended: Promise<string>;
  kill(): void;
}

// By default a provider logs its HTTP traffic, secrets included, and spends time on doing so.
const logsOff = Object.fromEntries(
  ["SDK", "SDK_PROTO", "SDK_FRAMEWORK", "SDK_MUX", "SDK_HELPER_SCHEMA", "PROVIDER_AWS", "AWS_BASE"].map((name) => [
    `TF_LOG_${name}`,
    "off",
  ]),
);

const STDERR_KEPT = 64 * 1024;

/** Of a Go panic, only the runtime's own message and the source lines: the rest of stderr may hold secrets. */
function crashSite(stderr: string): string {
  const start = stderr.search(/^(panic|fatal error): /m);
  if (start < 0) return "";
  const trace = stderr.slice(start);
  const reason = /^(?:panic: runtime error|fatal error): .*/.exec(trace)?.[0] ?? "panic";
  const lines = [...trace.matchAll(/^\t(\S+\.go:\d+)/gm)].slice(0, 6).map((match) => `\n  at ${match[1]}`);
  return ` (${reason})${lines.join("")}`;
}

type Child = ChildProcessByStdio<null, Readable, Readable>;

const logOf = (binary: string, { log, env = process.env }: ProcessOptions): ReturnType<typeof providerLog> =>
  log ? providerLog(basename(binary), env) : undefined;

function spawnProvider(binary: string, certificate: string, socketDir: string, options: ProcessOptions): Child {
  options.signal?.throwIfAborted();
  return spawn(binary, [], {
    cwd: options.cwd,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
    env: {
      ...(options.env ?? process.env),
      ...(!logOf(binary, options) && logsOff),
      TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE,
      PLUGIN_PROTOCOL_VERSIONS: "5,6",
      PLUGIN_CLIENT_CERT: certificate,
      PLUGIN_UNIX_SOCKET_DIR: socketDir,
      PLUGIN_MIN_PORT: "10000",
      PLUGIN_MAX_PORT: "25000",
    },
  });
}

export async function startProcess(
  binary: string,
  certificate: string,
  options: ProcessOptions,
): Promise<PluginProcess> {
  // The folder has a guard of its own, since it is there before the provider starts and after it ends.
  const socketDir = await makeSocketDir();
  let child: Child;
  try {
    child = spawnProvider(binary, certificate, socketDir.path, options);
  } catch (error) {
    await socketDir.remove();
    throw error;
  }
  // A provider ignores SIGINT, and would outlive a host that is killed.
  const release = guardProcess(child.pid);
  const kill = (): void => void child.kill("SIGKILL");
  options.signal?.addEventListener("abort", kill);

  // A provider blocks if either stream is left unread.
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-STDERR_KEPT)));
  const log = logOf(binary, options);
  if (log) createInterface(child.stderr).on("line", log);

  const ended = new Promise<string>((resolve) => {
    child.once("error", (error: NodeJS.ErrnoException) => resolve(`it cannot be run (${error.code})`));
    child.once("exit", (status, signal) => {
      release();
      const finish = (): void => {
        clearTimeout(timer);
        child.stdout.destroy();
        child.stderr.destroy();
        resolve(`it ${signal ? `was ended by ${signal}` : `exited with status ${status}`}${crashSite(stderr)}`);
      };
      // A program that the provider started can hold the streams open.
      const timer = setTimeout(finish, 500);
      child.once("close", finish);
    });
  }).finally(() => {
    options.signal?.removeEventListener("abort", kill);
    return socketDir.remove();
  });

  let timer: NodeJS.Timeout | undefined;
  const firstLine = new Promise<string>((resolve, reject) => {
    let text = "";
    child.stdout.setEncoding("utf8").on("data", function collect(more: string) {
      text += more;
      if (!text.includes("\n") && text.length < STDERR_KEPT) return;
      child.stdout.off("data", collect).resume();
      resolve(text.split("\n", 1)[0]!);
    });
    timer = setTimeout(() => reject(new Error("it did not answer in time")), options.startTimeoutMs ?? 60_000);
    void ended.then((how) => reject(new Error(how)));
  });

  try {
    return { handshake: parseHandshake(await firstLine), ended, kill };
  } catch (cause) {
    kill();
    await ended;
    const advice = `Check that ${binary} is a Terraform provider built for this system.`;
    throw new Error(`The provider ${basename(binary)} did not start: ${(cause as Error).message}. ${advice}`, {
      cause,
    });
  } finally {
    clearTimeout(timer);
  }
}
