export const TIMEOUT_VARIABLE = "IAC_INTEROP_PROVIDER_TIMEOUT";
const DEFAULT_SECONDS = 300;
/** A day. A timer cannot be much longer. */
const MOST_SECONDS = 86_400;

/** For how many seconds a provider may give no sign of life. */
export function patienceOf(env: NodeJS.ProcessEnv = process.env): number {
  const seconds = Number(env[TIMEOUT_VARIABLE] || DEFAULT_SECONDS);
  if (seconds > 0 && seconds <= MOST_SECONDS) return seconds;
  throw new Error(`${TIMEOUT_VARIABLE} must be a number of seconds, above 0 and up to ${MOST_SECONDS}.`);
}

/** The silence is counted in this many ticks, so that a pause of this process, such as Ctrl-Z, counts as one. */
const TICKS = 10;

/**
 * Tells a provider that has hung from one that is slow, since a create can rightly take hours. While calls are in
 * flight, `probe` asks for something that any live provider answers at once. It gives the wrapper for a call.
 */
export function watchdog(
  seconds: number,
  probe: () => Promise<unknown>,
  onHang: () => void,
): <T>(call: Promise<T>, mayBeSlow: boolean) => Promise<T> {
  let [inFlight, mustBeQuick, silence] = [0, 0, 0];
  let timer: NodeJS.Timeout | undefined;
  const answered = (): void => void (silence = 0);

  function tick(): void {
    if (++silence > TICKS) onHang();
    else if (mustBeQuick === 0) probe().then(answered, answered);
  }
  return (call, mayBeSlow) => {
    if (inFlight++ === 0) timer = setInterval(tick, (seconds * 1000) / TICKS);
    if (!mayBeSlow) mustBeQuick++;
    return call.finally(() => {
      answered();
      if (!mayBeSlow) mustBeQuick--;
      if (--inFlight === 0) clearInterval(timer);
    });
  };
}
