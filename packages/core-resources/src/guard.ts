import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

// Its input ends when this process does. A program that is being killed too can still add a file, hence the second try.
const SCRIPT = 'read _; [ -z "$1" ] || kill -s KILL -- "$1"; [ -z "$2" ] || { rm -rf "$2"; sleep 1; rm -rf "$2"; }';

function watch(pid: string, folder: string): () => void {
  if (process.platform === "win32") return () => {};
  // It has its own group, so that a signal to ours does not end it first.
  const watcher = spawn("/bin/sh", ["-c", SCRIPT, "guard", pid, folder], {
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
  return pid === undefined ? () => {} : watch(String(pid), "");
}

export interface PrivateDir {
  /** With no link in it. */
  readonly path: string;
  /** Puts providers' sockets in the folder, if their paths have room there. One that is killed leaves its own behind. */
  readonly socketEnv: Readonly<Record<string, string>>;
  remove(): Promise<void>;
}

/** A temporary folder for files that may hold secrets. Except on Windows, it is deleted even after `kill -9`. */
export async function makePrivateDir(purpose: string, parent: string = tmpdir()): Promise<PrivateDir> {
  const path = join(await realpath(parent), `iac-interop-${purpose}-${randomBytes(6).toString("base64url")}`);
  // The guard comes first, so that there is no moment at which a kill leaves the folder.
  const release = watch("", path);
  await mkdir(path, { mode: 0o700 }).catch((error: unknown) => {
    release();
    throw error;
  });
  const socketEnv: PrivateDir["socketEnv"] = Buffer.byteLength(path) <= 80 ? { PLUGIN_UNIX_SOCKET_DIR: path } : {};
  return { path, socketEnv, remove: () => rm(path, { recursive: true, force: true, maxRetries: 3 }).finally(release) };
}
