// What surrounds each handler: its context, its time limit, and messages that hold no secret.
import { ValueError, type Value } from "@iac-interop/core-values";
import { markPaths, markSensitive } from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import { writeOnlyPaths } from "../rules/plan-validity.ts";
import { redact, redactText, secretTexts } from "../rules/secrecy.ts";
import { problem } from "../rules/shape.ts";
import type { Context } from "./definitions.ts";
import type { Lowered } from "./lower.ts";
import { terraformPath } from "./shape.ts";

/** One configured use of a provider. */
export interface Session {
  /** It throws while the settings are missing or unknown. */
  config: () => unknown;
  credentials: readonly string[];
  readonly stopping: AbortController;
  readonly log: (line: string) => void;
}

/** How long a handler has to clean up and return, once its time is up. */
const GRACE_MS = 5000;

/** One call from an engine. */
export interface Call {
  /** Keeps the secrets in a value of this schema out of messages. */
  conceal(value: Value): void;
  add(diagnostics: readonly Diagnostic[]): void;
  /** Runs an author's code. If that throws, it reports the error and gives undefined. */
  run<T>(handler: string, work: (context: Context) => T, timeout?: number): Promise<{ result: Awaited<T> } | undefined>;
  diagnostics(): Diagnostic[];
}

export function declaredSecrets(value: Value, { schema: { block } }: Lowered): string[] {
  return secretTexts(markSensitive(markPaths(value, writeOnlyPaths(block, value)), block));
}

/** The errors that JavaScript itself throws. Their text means little without the place. */
const BUGS = [TypeError, ReferenceError, RangeError, SyntaxError];

/** An error's message and its cause, and for a bug in a handler, the file and line. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const text = error.message || error.name;
  const cause = error.cause instanceof Error && !text.includes(error.cause.message) ? `: ${error.cause.message}` : "";
  const frames = BUGS.some((kind) => error instanceof kind) ? (error.stack?.match(/^ +at .*:\d+:\d+\)?$/gm) ?? []) : [];
  const frame = frames.find((each) => !/[ (]node:|node_modules/.test(each)) ?? frames[0];
  return text + cause + (frame ? `\n${frame.trim()}` : "");
}

/** After an interrupt it waits for the work however long that takes, since what it makes would otherwise be lost. */
async function limited<T>(work: (signal: AbortSignal) => T, stop: AbortSignal, ms?: number): Promise<Awaited<T>> {
  if (ms === undefined || ms + GRACE_MS >= 2 ** 31) return await work(stop);
  const own = new AbortController();
  const late = new Error(`It did not finish within ${ms} ms`);
  const timers: NodeJS.Timeout[] = [setTimeout(() => own.abort(late), ms)];
  const abandoned = new Promise<never>((_, reject) => timers.push(setTimeout(reject, ms + GRACE_MS, late)));
  try {
    return await Promise.race([work(AbortSignal.any([stop, own.signal])), abandoned]);
  } finally {
    timers.forEach(clearTimeout);
  }
}

export function beginCall(session: Session, lowered: Lowered, ...values: Value[]): Call {
  const found: Diagnostic[] = [];
  const secrets = (): string[] => [...session.credentials, ...values.flatMap((each) => declaredSecrets(each, lowered))];
  const contextWith = (signal: AbortSignal): Context => ({
    get config() {
      return session.config();
    },
    signal,
    log: (message) => session.log(redactText(`${lowered.type}: ${message}`, secrets())),
    warn: (summary) => void found.push({ severity: "warning", summary }),
  });
  return {
    conceal: (value) => void values.push(value),
    add: (diagnostics) => void found.push(...diagnostics),
    async run(handler, work, timeout) {
      try {
        return { result: await limited((signal) => work(contextWith(signal)), session.stopping.signal, timeout) };
      } catch (error) {
        const fields = [...lowered.inputs, ...lowered.outputs];
        const [path, detail] =
          error instanceof ValueError ? [terraformPath(error.steps, { fields }), error.message] : [[], explain(error)];
        found.push({ ...problem(path, `${lowered.type}: ${handler} failed`), detail });
        return undefined;
      }
    },
    diagnostics: () => (found.length > 0 ? redact(found, secrets()) : []),
  };
}
