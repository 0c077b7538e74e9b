import { formatPath, type Path } from "@iac-interop/core-values/internal";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly summary: string;
  readonly detail?: string;
  readonly path?: Path;
}

/** Every answer of a provider has diagnostics, and may have state even when one of them is an error. */
export interface Diagnosed {
  readonly diagnostics: readonly Diagnostic[];
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function formatDiagnostic({ summary, detail, path }: Diagnostic): string {
  return [path?.length ? formatPath(path) : "", summary, detail].filter(Boolean).join(": ");
}

/** A step that failed with nothing to keep. `diagnostics` holds its warnings too. */
export class ProviderError extends Error {
  override readonly name = "ProviderError";
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(errors.map(formatDiagnostic).join("\n"));
    this.diagnostics = diagnostics;
  }
}
