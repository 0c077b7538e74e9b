import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const KILL = 'kill -s KILL -- "$1"';
// A program that is being killed too can still add a file, hence the second try.
const DELETE = 'rm -rf "$1"; sleep 1; rm -rf "$1"';

/** Runs a script when this process ends, which ends the shell's input. It gives the function that calls it off. */
function watch(script: string, argument: string): () => void {
  if (process.platform === "win32") return () => {};
  // It has its own group, so that a signal to ours does not end it first.
  const watcher = spawn("/bin/sh", ["-c", `read _; ${script}`, "guard", argument], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    cwd: "/",
  });
  // An image with no shell runs without a guard.
  watcher.on("error", () => {});
  return () => void watcher.kill("SIGKILL");
}

/**
 * Kills a child if this process ends first, however it ends. A negative `pid` is a process group.
 * It gives the function that calls it off. Windows needs no guard: Node's children there end with their parent.
 */
export function guardProcess(pid: number | undefined): () => void {
  return pid === undefined ? () => {} : watch(KILL, String(pid));
}

export interface PrivateDir {
  /** With no link in it. */
  readonly path: string;
  /** Puts providers' sockets in the folder, if their paths have room there. One that is killed leaves its own behind. */
  readonly socketEnv: Readonly<Record<string, string>>;
  remove(): Promise<void>;
}

const pathIn = async (parent: string, purpose: string): Promise<string> =>
  join(await realpath(parent), `iac-interop-${purpose}-${randomBytes(6).toString("base64url")}`);

/** A socket's path has room for about 104 bytes. Given a longer one, a provider exits with status 0 and says nothing. */
const fitsSockets = (path: string): boolean => Buffer.byteLength(path) <= 80;

async function makeGuarded(path: string): Promise<PrivateDir> {
  // The guard comes first, so that there is no moment at which a kill leaves the folder.
  const release = watch(DELETE, path);
  await mkdir(path, { mode: 0o700 }).catch((error: unknown) => {
    release();
    throw error;
  });
  const socketEnv: PrivateDir["socketEnv"] = fitsSockets(path) ? { PLUGIN_UNIX_SOCKET_DIR: path } : {};
  return { path, socketEnv, remove: () => rm(path, { recursive: true, force: true, maxRetries: 3 }).finally(release) };
}

/** A temporary folder for files that may hold secrets. Except on Windows, it is deleted even after `kill -9`. */
export async function makePrivateDir(purpose: string): Promise<PrivateDir> {
  return makeGuarded(await pathIn(tmpdir(), purpose));
}

/** A private folder for a provider's socket. It is in `/tmp` if the usual place's path is too long. */
export async function makeSocketDir(): Promise<PrivateDir> {
  const path = await pathIn(tmpdir(), "plugin");
  return makeGuarded(process.platform === "win32" || fitsSockets(path) ? path : await pathIn("/tmp", "plugin"));
}
