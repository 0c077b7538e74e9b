const DEFAULT_SECONDS = 300;
/** A day. A timer cannot be much longer. */
const MOST_SECONDS = 86_400;
const VARIABLE = "IAC_INTEROP_PROVIDER_TIMEOUT";

export interface ProviderTimeout {
  /** For how long a provider may give no sign of life. */
  readonly seconds: number;
  /** What to tell a user whose provider was ended for that. */
  readonly advice: string;
}

export function providerTimeout(env: NodeJS.ProcessEnv = process.env): ProviderTimeout {
  const seconds = Number(env[VARIABLE] || DEFAULT_SECONDS);
  if (seconds > 0 && seconds <= MOST_SECONDS) return { seconds, advice: `If it needs longer, set ${VARIABLE}.` };
  throw new Error(`${VARIABLE} must be a number of seconds, above 0 and up to ${MOST_SECONDS}.`);
}

/** Longer than a provider's own, so that a host that can tell which provider hangs is the one that says so. */
const DRY_RUN_FACTOR = 3;
/** The silence is counted in ticks, so that a pause of this process, such as Ctrl-Z, counts as one. */
const TICKS = 30;

export interface StallOptions {
  /** The command, as the error names it. */
  readonly command: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal | undefined;
  /** Gives another number whenever the command has got further. */
  progress(): number;
}

/** Runs another tool's dry run, with a signal that ends it if it stands still. The engines wait on a provider for ever. */
export async function unlessStalled<T>(options: StallOptions, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { command, env, signal, progress } = options;
  const timeout = providerTimeout(env);
  const seconds = timeout.seconds * DRY_RUN_FACTOR;
  const stalled = new AbortController();
  let lastProgress = progress();
  let idleTicks = 0;
  function tick(): void {
    const now = progress();
    idleTicks = now === lastProgress ? idleTicks + 1 : 0;
    lastProgress = now;
    if (idleTicks < TICKS) return;
    const problem = `\`${command}\` got no further for ${seconds} seconds, and was ended. A provider probably hangs`;
    stalled.abort(new Error(`${problem}: run the command yourself to see where. ${timeout.advice}`));
  }
  const timer = setInterval(tick, (seconds * 1000) / TICKS);
  try {
    return await work(signal ? AbortSignal.any([signal, stalled.signal]) : stalled.signal);
  } finally {
    clearInterval(timer);
  }
}
