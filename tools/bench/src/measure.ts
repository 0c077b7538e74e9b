import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tempDir } from "@iac-interop/testbed";
import { execa } from "execa";

export interface Place {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

export interface Cost {
  readonly seconds: number;
  /** The highest sum of the resident memory of the processes that were watched. */
  readonly megabytes: number;
}

export interface MeasureOptions extends Place {
  /** Which of the benchmark's descendants to watch, by command line. By default, none is. */
  readonly watch?: RegExp | undefined;
  /** A file for the command's output. */
  readonly output?: string;
}

const SAMPLE_MS = 250;

/** Descendants of the benchmark and not of the command, since the language host that runs a program may be ours. */
async function residentMegabytes(watch: RegExp): Promise<number> {
  const ps = execa("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="], { lines: true });
  const processes = (await ps).stdout.map((line) => {
    const [pid, parent, kilobytes] = line.trim().split(/\s+/, 3).map(Number);
    return { pid: pid!, parent, kilobytes: kilobytes!, line };
  });
  const family = new Set([process.pid]);
  let total = 0;
  for (const ancestor of family) {
    for (const { pid, parent, kilobytes, line } of processes) {
      if (parent !== ancestor || pid === ps.pid) continue;
      family.add(pid);
      if (watch.test(line)) total += kilobytes / 1024;
    }
  }
  return total;
}

/** Runs a command to its end. It rejects unless the exit status is 0. */
export async function measure(file: string, args: readonly string[], options: MeasureOptions): Promise<Cost> {
  const { cwd, env, watch, output = join(tempDir(), "stdout") } = options;
  const start = performance.now();
  let seconds: number | undefined;
  const running = execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    stdin: "ignore",
    stdout: { file: output },
    buffer: { stdout: false },
    reject: false,
  }).finally(() => (seconds = (performance.now() - start) / 1000));
  let megabytes = 0;
  while (watch && seconds === undefined) {
    megabytes = Math.max(megabytes, await residentMegabytes(watch));
    await sleep(SAMPLE_MS);
  }
  const { failed, shortMessage, stderr } = await running;
  if (failed) throw new Error(`${shortMessage}\n${stderr}\n${readFileSync(output, "utf8").slice(-4000)}`);
  return { seconds: seconds!, megabytes };
}

/** The works take turns, so that a change in the machine's load falls on them all. */
export async function medianCosts(rounds: number, works: readonly (() => Promise<Cost>)[]): Promise<Cost[]> {
  const costs = works.map((): Cost[] => []);
  for (let round = 0; round < rounds; round++) for (const [i, work] of works.entries()) costs[i]!.push(await work());
  const median = (all: readonly Cost[], name: keyof Cost): number =>
    all.map((cost) => cost[name]).sort((a, b) => a - b)[rounds >> 1]!;
  return costs.map((all) => ({ seconds: median(all, "seconds"), megabytes: median(all, "megabytes") }));
}
