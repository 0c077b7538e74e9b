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
