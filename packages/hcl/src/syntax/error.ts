import type { Range } from "./ast.ts";

export type Position = Pick<Range, "file" | "line" | "column">;

/** A fault in a configuration. The message starts with `file:line:column`. */
export class HclError extends Error {
  override readonly name: string = "HclError";
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The message without the position. */
  readonly reason: string;

  constructor(reason: string, at: Position, options?: ErrorOptions) {
    super(`${at.file}:${at.line}:${at.column}: ${reason}`, options);
    this.file = at.file;
    this.line = at.line;
    this.column = at.column;
    this.reason = reason;
  }
}

/** Several faults, one to a line of the message. Its position is that of the first. */
export class HclErrors extends HclError {
  readonly errors: readonly HclError[];

  constructor(errors: readonly [HclError, ...HclError[]]) {
    super(errors[0].reason, errors[0]);
    this.message = errors.map((error) => error.message).join("\n");
    this.errors = errors;
  }
}

/** Gathers faults, so that a user sees them all in one run. */
export class Problems {
  readonly #errors = new Map<string, HclError>();

  add(reason: string, at: Position): void {
    this.#keep(new HclError(reason, at));
  }

  /** Gives what `action` gives, or keeps its fault and gives undefined. */
  attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof HclError)) throw error;
      for (const one of error instanceof HclErrors ? error.errors : [error]) this.#keep(one);
      return undefined;
    }
  }

  get count(): number {
    return this.#errors.size;
  }

  throwIfAny(): void {
    const [first, ...rest] = this.#errors.values();
    if (first) throw new HclErrors([first, ...rest]);
  }

  #keep(error: HclError): void {
    this.#errors.set(error.message, error);
  }
}
