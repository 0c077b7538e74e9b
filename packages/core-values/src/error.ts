import { formatPath, type Path, type PathStep } from "./path.ts";

export type ValueErrorCode =
  /** The value is not of the type that is needed, and does not convert to it. */
  | "type"
  /** A required attribute, key or element is absent. */
  | "missing"
  /** A plain value was needed, and this one is secret. */
  | "secret"
  /** A known value was needed. */
  | "unknown"
  /** The other side of the boundary cannot hold this value exactly. */
  | "inexact"
  /** The text or bytes are malformed. */
  | "syntax"
  /** The input is past a stated limit. */
  | "limit";

const BRAND = Symbol.for("iac-interop.ValueError");

/** A value could not cross a boundary. The message never holds the value itself, which may be secret. */
export class ValueError extends Error {
  override readonly name = "ValueError";
  readonly code: ValueErrorCode;
  /** Where, as HCL writes it. The root is the empty text. */
  readonly path: string;
  readonly steps: Path;
  /** The message without the path. */
  readonly reason: string;

  constructor(code: ValueErrorCode, reason: string, steps: Path = []) {
    const path = formatPath(steps);
    super(path === "" ? reason : `${path}: ${reason}`);
    this.code = code;
    this.path = path;
    this.steps = [...steps];
    this.reason = reason;
  }

  get [BRAND](): true {
    return true;
  }

  static override [Symbol.hasInstance](other: unknown): boolean {
    return typeof other === "object" && other !== null && BRAND in other;
  }
}

/** For a `catch` on the way out of a nested value: the same error, with these steps before its path. */
export function within(error: unknown, ...steps: PathStep[]): unknown {
  return error instanceof ValueError ? new ValueError(error.code, error.reason, [...steps, ...error.steps]) : error;
}

/** Works on one member of a value. A `ValueError` gets the member's step before its path. */
export function atStep<T>(step: PathStep, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw within(error, step);
  }
}

/** How deep a value may nest. Readers refuse more, long before the call stack ends. */
export const MAX_DEPTH = 500;
