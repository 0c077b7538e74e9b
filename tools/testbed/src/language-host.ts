import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export interface LanguageHost {
  /** The given environment, plus what sends Pulumi to the stand-in. */
  env: Record<string, string>;
  stop(): Promise<void>;
}

// The same path from src and from dist: Node 20 runs only the build.
const server = fileURLToPath(new URL("../dist/language-host-server.js", import.meta.url));
const extension = process.platform === "win32" ? ".exe" : "";

/** Pulumi looks for a language host on PATH and beside its own binary. */
function hasRealHost(path: string): boolean {
  return path.split(delimiter).some((dir) => {
    const cli = join(dir, `pulumi${extension}`);
    const dirs = existsSync(cli) ? [dir, dirname(realpathSync(cli))] : [dir];
    return dirs.some((each) => existsSync(join(each, `pulumi-language-nodejs${extension}`)));
  });
}

/**
 * Lets Pulumi run Node programs where `pulumi-language-nodejs` is not installed. Programs inherit `env`, not the
 * environment of the Pulumi command. A stand-in serves one command at a time, and ends with this process.
 */
export async function startLanguageHost(env: Record<string, string | undefined>): Promise<LanguageHost> {
  const defined = Object.fromEntries(
    Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
  if (hasRealHost(env.PATH ?? process.env.PATH ?? "")) return { env: defined, stop: async () => {} };

  // Like the real host, it runs programs on the Node that is on PATH.
  const child = spawn("node", [server], {
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  for await (const port of createInterface(child.stdout)) {
    return {
      env: { ...defined, PULUMI_DEBUG_LANGUAGES: `nodejs:${port}` },
      async stop() {
        child.stdin.end();
        await exited;
      },
    };
  }
  throw new Error("The stand-in for Pulumi's language host ended before it listened. Run `npm run build` first.");
}
