/** Each check, in the order of a report, with what its passing shows. */
export const claims = {
  "source-clean": "The source's own dry run has no change that the target lacks",
  complete: "The source's resources and the target's match one to one",
  state: "The target's state has the same values, and is at least as secret",
  outputs: "The outputs have the same names and values, and are at least as secret",
  graph: "Each resource has the same dependencies and lifecycle options",
  "no-changes": "The target's dry run, with refresh, has no change that the source lacks",
  "no-leaks": "No known secret is in a written file",
  "source-unmoved": "The source has not been applied since it was read",
} as const;

export type CheckName = keyof typeof claims;

/** What a check found. Neither list ever holds a value. */
export interface Findings {
  readonly problems: readonly string[];
  readonly notes?: readonly string[];
}

export interface Check {
  readonly name: CheckName;
  readonly ok: boolean;
  readonly problems: readonly string[];
}

/** Names a few, and counts the rest. */
export function some(items: readonly string[], most = 5): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}
