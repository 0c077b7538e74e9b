// An engine takes a plugin's first line of output for its handshake, so a stray `console.log` must not come first.
type Write = typeof process.stdout.write;

let held: { readonly write: Write; readonly calls: Parameters<Write>[] } | undefined;

function release(): Parameters<Write>[] {
  const calls = held?.calls ?? [];
  if (held) process.stdout.write = held.write;
  held = undefined;
  return calls;
}

/** Holds back what modules print while they load. It is printed after all, unless `claimStdout` is called by then. */
export function holdStdout(): void {
  if (held) return;
  const { calls } = (held = { write: process.stdout.write, calls: [] as Parameters<Write>[] });
  process.stdout.write = ((...call: Parameters<Write>) => calls.push(call) > 0) as Write;
  const print = (): void => release().forEach((call) => process.stdout.write(...call));
  setImmediate(print);
  process.once("exit", print);
}

/** Sends all output to stderr from now on, and gives the one function that still reaches stdout. */
export function claimStdout(): (line: string) => void {
  for (const call of release()) process.stderr.write(...call);
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return (line) => void write(`${line}\n`);
}
