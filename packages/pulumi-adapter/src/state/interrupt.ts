import type { ResultPromise } from "execa";

/**
 * Interrupts an engine, and once it has ended, kills what is left of its plugins. Each leads a process group, with its
 * providers in it, and one that waits on a provider outlives the engine.
 */
export async function interrupt(engine: Pick<ResultPromise, "pid" | "kill"> & PromiseLike<unknown>): Promise<void> {
  const { pidtree } = await import("pidtree");
  // It fails if the engine has just ended.
  const family = await pidtree(engine.pid ?? NaN, { advanced: true }).catch(() => []);
  engine.kill();
  await engine;
  for (const { pid } of family.filter(({ ppid }) => ppid === engine.pid)) {
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      // It has ended by itself, or this is Windows, which has no such groups.
    }
  }
}
