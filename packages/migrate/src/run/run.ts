import { redactText } from "@iac-interop/core-resources/internal";
import type { RunOptions } from "../model/options.ts";
import type { Run } from "../model/ports.ts";
import { diagnosticsOf, messageOf, redacted, refusal, Refusal } from "../text/diagnostics.ts";

const isDiskFull = (error: unknown): boolean =>
  /\b(ENOSPC|EDQUOT)\b|no space left on device|disk quota exceeded|not enough space on the disk/i.test(
    messageOf(error),
  );

const MAKE_ROOM = "Make room for the output, temporary and cache folders, and run the same command again.";

/** Runs a command, and leaves no process behind however it ends. It rejects with a `Refusal` that holds no known secret. */
export async function withRun<T>(options: RunOptions, command: (run: Run) => Promise<T>, outer?: Run): Promise<T> {
  const ending = new AbortController();
  const start = performance.now();
  const running = new Set<Promise<unknown>>();
  const cleanUps: Parameters<Run["atEnd"]>[0][] = [];
  const secrets = new Set<string>();
  const aliases: [copy: string, original: string][] = [];
  let [busySince, busy] = [0, 0];
  const made = new Map<string, Promise<unknown>>();
  let isUndone = false;
  const inSeconds = (ms: number): number => Math.round(ms) / 1000;

  const run: Run = {
    env: options.env ?? process.env,
    signal: options.signal ? AbortSignal.any([options.signal, ending.signal]) : ending.signal,
    progress(message) {
      run.signal.throwIfAborted();
      options.onProgress?.(message);
    },
    engine(work) {
      if (running.size === 0) busySince = performance.now();
      running.add(work);
      void outer?.engine(work);
      const done = (): void => {
        running.delete(work);
        if (running.size === 0) busy += performance.now() - busySince;
      };
      work.then(done, (error: unknown) => {
        done();
        // A dry run that fails on a full disk says nothing of the migration, so it must not count as a failed check.
        if (isDiskFull(error)) ending.abort(error);
      });
      return work;
    },
    atEnd: (action) => void cleanUps.unshift(action),
    undo: () => void (isUndone = true),
    conceal(texts) {
      for (const text of texts) secrets.add(text);
    },
    alias: (copy, original) => void aliases.push([copy, original]),
    redact(text) {
      const own = aliases.reduce(
        (all, [copy, original]) => all.replaceAll(copy, () => original),
        redactText(text, secrets),
      );
      return outer ? outer.redact(own) : own;
    },
    nested(label, work) {
      const onProgress = (message: string): void => run.progress(label ? `${label}: ${message}` : message);
      return withRun({ env: run.env, signal: run.signal, onProgress }, work, run);
    },
    once<R>(key: string, make: (run: Run) => Promise<R>): Promise<R> {
      if (outer) return outer.once(key, make);
      if (!made.has(key)) made.set(key, make(run));
      return made.get(key) as Promise<R>;
    },
    seconds: () => ({ total: inSeconds(performance.now() - start), engines: inSeconds(busy) }),
  };

  const errors: unknown[] = [];
  let result: T | undefined;
  try {
    result = await command(run);
  } catch (error) {
    errors.push(run.signal.aborted ? run.signal.reason : error);
  }
  const failed = errors.length > 0;
  ending.abort();
  while (running.size > 0) await Promise.allSettled(running);
  for (const cleanUp of cleanUps)
    await cleanUp(failed || isUndone, errors.length > Number(failed)).catch((error: unknown) => errors.push(error));
  // Ctrl-C reaches the other programs too, and one's failure can be seen a moment before the signal is.
  if (failed && options.signal?.aborted) errors[0] = options.signal.reason;
  if (errors.some(isDiskFull)) errors.push(refusal("disk-full", "A disk is full.", MAKE_ROOM));
  if (errors.length === 0) return result as T;
  // The original errors are not passed on, because their stacks and causes have not been redacted.
  throw new Refusal(redacted(run, errors.flatMap(diagnosticsOf)), run.redact(errors.map(messageOf).join("\n")));
}

/** Gives an error in place of throwing it. This is for work whose failure fails a check, and not the command. */
export const attempt = <T>(run: Run, work: Promise<T>): Promise<T | Error> =>
  work.catch((error: unknown) => new Error(run.redact(messageOf(error))));
