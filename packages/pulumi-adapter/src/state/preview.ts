import type { WireObject } from "../wire/wire.ts";
import { type CheckpointResource, openSecrets } from "./checkpoint.ts";

export interface PreviewStep {
  /** `same`, `create`, `update`, `replace`, `create-replacement`, `delete-replaced`, `delete`, `refresh` and so on. */
  readonly op: string;
  readonly urn: string;
  /** In both states a secret is the text `[secret]`. */
  readonly oldState?: CheckpointResource;
  readonly newState?: CheckpointResource;
  readonly diffReasons?: readonly string[];
  readonly replaceReasons?: readonly string[];
  readonly detailedDiff?: Readonly<Record<string, { readonly kind: string }>> | null;
}

export interface PreviewDiagnostic {
  readonly urn?: string;
  readonly severity?: string;
  readonly message?: string;
}

/** What `pulumi preview --json` prints. */
export interface Preview {
  readonly steps: readonly PreviewStep[];
  readonly diagnostics: readonly PreviewDiagnostic[];
}

/** What the program asked for. */
export interface PlannedGoal {
  readonly type: string;
  readonly name: string;
  readonly custom: boolean;
  readonly parent?: string;
  readonly provider?: string;
  readonly protect: boolean;
  readonly dependencies?: readonly string[];
  readonly propertyDependencies?: Readonly<Record<string, readonly string[] | null>>;
  readonly deleteBeforeReplace?: boolean;
  readonly ignoreChanges?: readonly string[];
  readonly additionalSecretOutputs?: readonly string[];
}

export interface PlannedResource {
  /** Absent where the program no longer has the resource. */
  readonly goal: PlannedGoal | undefined;
  readonly steps: readonly string[];
  /** For the stack's own URN, these are the stack outputs. */
  readonly outputs: WireObject;
  /** The inputs that differ from those in state, with null for one that is gone. */
  readonly inputChanges?: WireObject;
}

/** What `pulumi preview --save-plan` writes, by URN. */
export type SavedPlan = ReadonlyMap<string, PlannedResource>;

function parse<T>(text: string, what: string): Partial<T> {
  try {
    return JSON.parse(text) as Partial<T>;
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw new Error(`Pulumi's ${what} is not valid JSON. It may have been cut short.`);
  }
}

export function readPreview(text: string): Preview {
  const { steps = [], diagnostics = [] } = parse<Preview>(text, "preview");
  return { steps, diagnostics };
}

/** A preview that fails tells why in its JSON, unless it failed before it began. */
export function previewErrors(stdout: string): string {
  if (!stdout.startsWith("{")) return "";
  return readPreview(stdout)
    .diagnostics.filter(({ severity }) => severity === "error" || severity === "info#err")
    .map(({ urn, message = "" }) => [urn?.split("::").slice(3).join("::"), message.trim()].filter(Boolean).join(": "))
    .join("\n");
}

export function readSavedPlan(text: string): SavedPlan {
  type Diff = { adds?: WireObject; updates?: WireObject; deletes?: string[] };
  const changesOf = ({ adds, updates, deletes = [] }: Diff = {}): WireObject =>
    openSecrets({ ...Object.fromEntries(deletes.map((key) => [key, null])), ...adds, ...updates }) as WireObject;
  type Saved = { goal?: PlannedGoal & { inputDiff?: Diff }; steps?: string[]; state?: WireObject | null };
  const { resourcePlans = {} } = parse<{ resourcePlans: Record<string, Saved> }>(text, "saved plan");
  return new Map(
    Object.entries(resourcePlans).map(([urn, { goal, steps = [], state }]) => [
      urn,
      { goal, steps, outputs: openSecrets(state ?? {}) as WireObject, inputChanges: changesOf(goal?.inputDiff) },
    ]),
  );
}
