// A repository with many roots and environments, as an estate file or `discover` describes it.
import type { Diagnostic } from "./diagnostic.ts";

/** One environment of one root, which becomes one stack. Its paths are absolute. */
export interface StackEntry {
  readonly root: string;
  readonly stack: string;
  /** The source that reads it. */
  readonly from: "terraform" | "terragrunt";
  /** The root module's folder, or the Terragrunt unit's. */
  readonly dir: string;
  readonly workspace?: string | undefined;
  readonly varFiles: readonly string[];
  /** Each is a file or `KEY=VALUE`. */
  readonly backendConfig: readonly string[];
  /** Why `discover` is not sure of this entry, if it is not. */
  readonly guess?: string | undefined;
}

/** A stack with what its files tell of its links. */
export interface SurveyedStack extends StackEntry {
  /** `ROOT/STACK`. */
  readonly name: string;
  /** Where its state is, as a text that is the same for all that name that state. It is absent if the files do not tell. */
  readonly place: string | undefined;
  /** The names of the stacks whose state it reads. */
  readonly producers: readonly string[];
  /** The folders and source addresses of the modules that it calls. */
  readonly modules: readonly string[];
}

export interface Repository {
  readonly dir: string;
  /** Each comes after the stacks that it reads. */
  readonly stacks: readonly SurveyedStack[];
  readonly notes: readonly Diagnostic[];
}

/** Whether `--only ROOT` or `--only ROOT/STACK` names this stack. */
export const isNamedBy = (name: string, only: string): boolean => name === only || name.startsWith(`${only}/`);
