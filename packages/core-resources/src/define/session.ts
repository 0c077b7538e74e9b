// What surrounds each handler: its context, its time limit, and messages that hold no secret.
import { ValueError, type Value } from "@iac-interop/core-values";
import { markPaths, markSensitive } from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import { writeOnlyPaths } from "../rules/plan-validity.ts";
import { redact, redactText, secretTexts } from "../rules/secrecy.ts";
import { problem } from "../rules/shape.ts";
import type { Context, LogLevel, PrivateState } from "./definitions.ts";
import { explain } from "./explain.ts";
import type { Lowered } from "./lower.ts";
import { terraformPath } from "./shape.ts";

export type Log = (line: string, level: LogLevel) => void;

/** Terraform takes a line's level from this prefix, and Pulumi shows the line as it is. */
export const logToStderr: Log = (line, level) => void process.stderr.write(`[${level.toUpperCase()}] ${line}\n`);

/** One configured use of a provider. */
export interface Session {
  /** It throws while the settings are missing or unknown. */
  config: () => unknown;
  credentials: readonly string[];
  stopping: AbortController;
  readonly log: Log;
}

/** How long a handler has to clean up and return, once its time is up. */
const GRACE_MS = 5000;

/** One call from an engine. */
export interface Call {
  /** What the handlers see as `context.private`. */
  readonly private: PrivateState;
  /** Keeps the secrets in a value of this schema out of messages. */
  conceal(value: Value): void;
  /** The texts that its messages must not hold. */
  secrets(): string[];
  add(diagnostics: readonly Diagnostic[]): void;
  /** Runs an author's code. If that throws, it reports the error and gives undefined. */
  run<T>(handler: string, work: (context: Context) => T, timeout?: number): Promise<{ result: Awaited<T> } | undefined>;
  diagnostics(): Diagnostic[];
}

export function declaredSecrets(value: Value, { schema: { block } }: Lowered): string[] {
  return secretTexts(markSensitive(markPaths(value, writeOnlyPaths(block, value)), block));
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

/** A context with more members. Spreading one would read its `config`, which may not be known. */
export const extend = (context: Context, more: object): never =>
  Object.defineProperties({ ...more }, Object.getOwnPropertyDescriptors(context)) as never;

export function beginCall(session: Session, lowered: Lowered, ...values: Value[]): Call {
  const found: Diagnostic[] = [];
  const own: PrivateState = {};
  const secrets = (): string[] => [...session.credentials, ...values.flatMap((each) => declaredSecrets(each, lowered))];
  const contextWith = (signal: AbortSignal): Context => ({
    get config() {
      return session.config();
    },
    signal,
    private: own,
    log: (message, level = "info") => session.log(redactText(`${lowered.type}: ${message}`, secrets()), level),
    warn: (summary) => void found.push({ severity: "warning", summary }),
  });
  return {
    private: own,
    conceal: (value) => void values.push(value),
    secrets,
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
