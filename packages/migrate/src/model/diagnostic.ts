/** A refusal or a note. None holds a value from state. */
export interface Diagnostic {
  /** An error stops a migration. A note tells of something that the target does differently. */
  readonly severity: "error" | "note";
  /** Its kind, such as `out-not-empty`. Diagnostics of one kind can be grouped. */
  readonly code: string;
  readonly summary: string;
  /** What the user can do about it. */
  readonly advice?: string | undefined;
  /** The stack that it is about, where the source has several. */
  readonly stack?: string | undefined;
  /** The resource that it is about. */
  readonly address?: string | undefined;
  /** The line of the source's configuration that it is about. */
  readonly range?: { readonly file: string; readonly line: number; readonly column?: number } | undefined;
}
