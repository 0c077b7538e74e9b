import { spawn } from "node:child_process";

/**
 * Kills a child if this process ends first, however it ends, and then deletes a folder. A negative `pid` is a process
 * group. It gives the function that calls it off. Windows needs no guard: Node's children there end with their parent.
 */
export function guard(pid: number | undefined, folder = ""): () => void {
  if (pid === undefined || process.platform === "win32") return () => {};
  // Its input ends when this process does. It has its own group, so that a signal to ours does not end it first.
  const script = 'read _; kill -s KILL -- "$1"; [ -z "$2" ] || rm -rf "$2"';
  const watcher = spawn("/bin/sh", ["-c", script, "guard", String(pid), folder], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    cwd: "/",
  });
  // An image with no shell runs without a guard.
  watcher.on("error", () => {});
  return () => void watcher.kill("SIGKILL");
}
