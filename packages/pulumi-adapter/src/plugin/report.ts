import { ProviderError } from "@iac-interop/core-resources";
import type { Diagnostic } from "@iac-interop/core-resources/internal";
import type { Mapping } from "../state/mapping.ts";
import type { StoredObject } from "../state/object.ts";
import { propertyPath } from "../state/property-path.ts";

/** Shows a line beside a resource, or for the whole stack if the URN is empty. */
export interface Logger {
  info(message: string, urn: string): Promise<void>;
  warn(message: string, urn: string): Promise<void>;
}

/** A step failed, and left an object that Pulumi must keep. */
export class PartialFailure extends Error {
  readonly stored: StoredObject;
  readonly reasons: readonly string[];

  constructor(stored: StoredObject, reasons: readonly string[]) {
    super(reasons.join("\n"));
    this.stored = stored;
    this.reasons = reasons;
  }
}

/** The diagnostics of one severity as text, with the paths that a Pulumi program has. */
export function messages(
  diagnostics: readonly Diagnostic[],
  wanted: Diagnostic["severity"],
  mapping: Mapping,
): string[] {
  return diagnostics
    .filter(({ severity }) => severity === wanted)
    .map(({ path = [], summary, detail }) => [propertyPath(path, mapping), summary, detail].filter(Boolean).join(": "));
}

/** Runs one life-cycle function, and shows its warnings whether it fails or not. */
export type Run = <T extends { readonly diagnostics: readonly Diagnostic[] }>(step: Promise<T>) => Promise<T>;

export function runner({ warn }: Logger, urn: string, mapping: Mapping): Run {
  async function show(diagnostics: readonly Diagnostic[]): Promise<void> {
    for (const message of messages(diagnostics, "warning", mapping)) await warn(message, urn);
  }
  return async (step) => {
    try {
      const result = await step;
      await show(result.diagnostics);
      return result;
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      await show(error.diagnostics);
      throw new Error(messages(error.diagnostics, "error", mapping).join("\n"), { cause: error });
    }
  };
}
