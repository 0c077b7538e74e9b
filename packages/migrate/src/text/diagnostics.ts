import { HclError, HclErrors } from "@iac-interop/hcl";
import { CompileError } from "@iac-interop/hcl-to-pulumi";
import type { Remark } from "@iac-interop/hcl-to-pulumi/internal";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Run } from "../model/ports.ts";

type Place = Pick<Diagnostic, "address" | "range">;

export function note(code: string, summary: string, advice?: string, place?: Place): Diagnostic {
  return { severity: "note", code, summary, ...(advice && { advice }), ...place };
}

/** One reason why a migration cannot go on. */
export function obstacle(code: string, summary: string, advice?: string, place?: Place): Diagnostic {
  return { ...note(code, summary, advice, place), severity: "error" };
}

/** A diagnostic as a user reads it. Advice that follows another program's output starts on a line of its own. */
export function formatDiagnostic({ stack, range, summary, advice }: Diagnostic): string {
  const text = advice ? `${summary}${/^.*\.$/.test(summary) ? " " : "\n"}${advice}` : summary;
  const place = range && [range.file, range.line, range.column].filter(Boolean).join(":");
  return [stack, place, text].filter(Boolean).join(": ");
}

/** The error with which a command rejects. */
export class Refusal extends Error {
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[], message = diagnostics.map(formatDiagnostic).join("\n")) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

export const refusal = (code: string, summary: string, advice?: string): Refusal =>
  new Refusal([obstacle(code, summary, advice)]);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A refusal or a note of the compiler. Its message ends with its advice. */
export function fromRemark({ code, message, advice, range }: Remark, make = note): Diagnostic {
  const summary = advice ? message.slice(0, -advice.length - 1) : message;
  return make(code, summary, advice, range && { range: { file: range.file, line: range.line } });
}

/** Any error as diagnostics. One that is no refusal, such as an engine's failure, has the code `failed`. */
export function diagnosticsOf(error: unknown): readonly Diagnostic[] {
  if (error instanceof Refusal) return error.diagnostics;
  if (error instanceof CompileError) return error.refusals.map((each) => fromRemark(each, obstacle));
  if (error instanceof HclErrors) return error.errors.flatMap(diagnosticsOf);
  if (!(error instanceof HclError)) return [obstacle("failed", messageOf(error))];
  const { reason, file, line, column } = error;
  return [obstacle("invalid-configuration", reason, undefined, { range: { file, line, column } })];
}

/** Runs `work`, and says in its error which stack it was for. An empty name adds nothing. */
export async function inStack<T>(stack: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!stack) throw error;
    throw new Refusal(withStack(stack, diagnosticsOf(error)), `In the stack ${stack}: ${messageOf(error)}`);
  }
}

export const withStack = (stack: string, diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  diagnostics.map((each) => (stack ? { ...each, stack } : each));

/** The diagnostics with no known secret in them, and none twice. */
export function redacted({ redact }: Run, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const json = diagnostics.map((each) =>
    JSON.stringify(each, (key, item: unknown) =>
      typeof item === "string" && key !== "code" && key !== "severity" ? redact(item) : item,
    ),
  );
  return Array.from(new Set(json), (text) => JSON.parse(text) as Diagnostic);
}
