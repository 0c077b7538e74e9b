import { cp } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { awsEnv, engineEnv, isRead, startLanguageHost, startLocalStack, startRecorder } from "@iac-interop/testbed";
import { execa, type Options } from "execa";

/** The real engines, ready to run in any folder. */
export interface Workbench {
  readonly env: Record<string, string>;
  /** Runs a program, and gives its stdout. `iac-interop` is the checkout's. It rejects if the program fails. */
  run(cwd: string, program: string, args: readonly string[], options?: Options): Promise<string>;
  /** What AWS calls `work` makes, apart from reads, and how many reads. */
  watch(work: () => Promise<unknown>): Promise<{ writes: string[]; reads: number }>;
  stop(): Promise<void>;
}

const command = fileURLToPath(new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")));

export async function openWorkbench({ cloud }: { cloud: boolean }): Promise<Workbench> {
  const localStack = cloud ? await startLocalStack() : undefined;
  const recorder = localStack && (await startRecorder(localStack.endpoint));
  const host = await startLanguageHost({
    ...engineEnv(),
    ...(recorder && { ...awsEnv(recorder.endpoint), TF_VAR_proxy: recorder.endpoint }),
  });
  return {
    env: host.env,
    async run(cwd, program, args, options = {}) {
      const [file, ...words] = program === "iac-interop" ? [process.execPath, command, ...args] : [program, ...args];
      const { stdout } = await execa(file!, words, {
        cwd,
        extendEnv: false,
        ...options,
        env: { ...host.env, ...options.env },
      });
      return String(stdout ?? "");
    },
    async watch(work) {
      const before = recorder!.calls.length;
      await work();
      const calls = recorder!.calls.slice(before);
      return { writes: calls.filter((call) => !isRead(call)), reads: calls.filter(isRead).length };
    },
    async stop() {
      await Promise.all([host.stop(), recorder?.stop(), localStack?.stop()]);
    },
  };
}

/** Copies one of the example projects into a folder, and gives its path. */
export async function copyExample(name: string, into: string): Promise<string> {
  const dir = join(into, name);
  await cp(new URL(`../fixtures/${name}`, import.meta.url), dir, { recursive: true });
  return dir;
}
