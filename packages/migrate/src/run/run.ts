import { redactText } from "@iac-interop/core-resources/internal";

export interface RunOptions {
  /** The whole environment for the engines. The default is this process's. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** Stops the command, which undoes what it wrote and rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((message: string) => void) | undefined;
}

export interface Seconds {
  readonly total: number;
  /** The time during which some other program was running. */
  readonly engines: number;
}

type EndAction = (failed: boolean, stuck: boolean) => Promise<void>;

/** What the steps of one command share. */
export interface Run {
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  progress(message: string): void;
  /** Work that another program does. It is timed, and it is ended and awaited before anything is cleaned up. */
  engine<T>(work: Promise<T>): Promise<T>;
  /** Runs when the command ends, the last added first. `stuck` says that an action before it has failed. */
  atEnd(action: EndAction): void;
  /** Keeps these texts out of every message from here on. */
  conceal(secrets: Iterable<string>): void;
  redact(text: string): string;
  seconds(): Seconds;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const isDiskFull = (error: unknown): boolean =>
  /\b(ENOSPC|EDQUOT)\b|no space left on device|disk quota exceeded|not enough space on the disk/i.test(
    messageOf(error),
  );

const MAKE_ROOM =
  "A disk is full. Make room for the output, temporary and cache folders, and run the same command again.";

/** Runs a command, and leaves no process behind however it ends. Its error holds no known secret. */
export async function withRun<T>(options: RunOptions, command: (run: Run) => Promise<T>): Promise<T> {
  const ending = new AbortController();
  const start = performance.now();
  const running = new Set<Promise<unknown>>();
  const actions: EndAction[] = [];
  const secrets = new Set<string>();
  let [busySince, busy] = [0, 0];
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
      const done = (): void => {
        running.delete(work);
        if (running.size === 0) busy += performance.now() - busySince;
      };
      work.then(done, (error: unknown) => {
        done();
        // A dry run that fails for this says nothing of the migration, so it must not count as a failed check.
        if (isDiskFull(error)) ending.abort(error);
      });
      return work;
    },
    atEnd: (action) => void actions.unshift(action),
    conceal(texts) {
      for (const text of texts) secrets.add(text);
    },
    redact: (text) => redactText(text, secrets),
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
  for (const action of actions)
    await action(failed, errors.length > Number(failed)).catch((error: unknown) => errors.push(error));
  // Ctrl-C reaches the other programs too, and one's failure can be seen a moment before the signal is.
  if (failed && options.signal?.aborted) errors[0] = options.signal.reason;
  if (errors.some(isDiskFull)) errors.push(MAKE_ROOM);
  // A new error, since the old one's stack and cause hold the message as it was.
  if (errors.length > 0) throw new Error(run.redact(errors.map(messageOf).join("\n")));
  return result as T;
}

/** For work whose failure fails a check, and not the command. */
export async function attempt<T>(run: Run, work: Promise<T>): Promise<T | Error> {
  try {
    return await work;
  } catch (error) {
    return new Error(run.redact(messageOf(error)));
  }
}
