import { isKnown, reveal, type Value } from "@iac-interop/core-values";
import { child, equals, formatPath, impliedType, nullValue, type Path } from "@iac-interop/core-values/internal";
import type { Diagnosed } from "../diagnostics.ts";
import type { ApplyRequest, Attachments, ConfigRequest, PlanResponse, Provider } from "../provider.ts";
import { consistencyProblems } from "../rules/consistency.ts";
import { configIgnoring, keepIgnored, type IgnoreChanges } from "../rules/ignore-changes.ts";
import { planProblems, writeOnlyPaths, writeOnlyProblems } from "../rules/plan-validity.ts";
import { proposedState } from "../rules/proposed.ts";
import { isMoreSecret, markBySchema, markLike, markUnchanged } from "../rules/secrecy.ts";
import { problem } from "../rules/shape.ts";
import type { ResourceObject } from "../snapshot.ts";
import { begin, blameProvider, type Step } from "./step.ts";

export interface ChangeRequest extends ConfigRequest {
  /** Absent for a new resource. It has been through `upgradeObject`. */
  readonly prior?: ResourceObject | undefined;
  readonly ignoreChanges?: IgnoreChanges | undefined;
  /** Replace the object even if nothing calls for it. */
  readonly forceReplace?: boolean | undefined;
}

export interface Change extends ChangeRequest, Attachments, Diagnosed, Pick<ApplyRequest, "timeout"> {
  /** A value that only became secret makes an update, which needs no call to the provider. */
  readonly action: "create" | "update" | "replace" | "no-op";
  /** For a replacement, the new object. It has its marks, and may hold unknowns. */
  readonly planned: Value;
  /** The changes that call for the replacement. */
  readonly replacePaths: readonly Path[];
}

const INVALID_PLAN = "The provider made an invalid plan";

const at = (value: Value, path: Path): Value | undefined =>
  path.reduce<Value | undefined>((parent, step) => parent && child(parent, step), value);

/** Providers list every path that would force a replacement, changed or not. */
function changedPaths(step: Step, prior: Value, config: Value, answer: PlanResponse): Path[] {
  const writeOnly = writeOnlyPaths(step.block, config).map(formatPath);
  const distinct = new Map(answer.requiresReplace.map((path) => [formatPath(path), path]));
  return [...distinct.keys()].sort().flatMap((text) => {
    const path = distinct.get(text)!;
    const [before, after] = [at(prior, path), at(answer.planned, path)];
    if (!before && !after) {
      step.check({
        diagnostics: blameProvider(INVALID_PLAN, [
          problem(path, "it asks for replacement because of a path that does not exist"),
        ]),
      });
    }
    const same =
      (before?.isNull ?? true) && (after?.isNull ?? true)
        ? true
        : before && after && isKnown(after) && equals(before, after);
    return same && !writeOnly.includes(text) ? [] : [path];
  });
}

/**
 * Decides what must happen to one resource, by Terraform's rules. What depends on the stored object may come `later`:
 * the provider then validates the configuration while that object is still being upgraded.
 */
export async function planChange(
  provider: Provider,
  given: ChangeRequest,
  later?: () => Promise<Pick<ChangeRequest, "prior" | "ignoreChanges">>,
): Promise<Change> {
  const { type } = given;
  const step = await begin(provider, "resources", type);
  const { block } = step;
  const config = step.conform(given.config);
  const plainConfig = reveal(config);
  const [validated, rest] = await Promise.all([provider.validateResource({ type, config: plainConfig }), later?.()]);
  const request = { ...given, ...rest };
  const { prior, ignoreChanges = [], forceReplace } = request;
  if (prior?.raw) step.check({ diagnostics: [problem([], `This ${type} must be upgraded before it is planned`)] });
  if (prior) step.conceal(prior.value);
  step.check(validated);

  async function ask(before: Value, attachments: Attachments): Promise<PlanResponse> {
    const sent = configIgnoring(block, before, plainConfig, ignoreChanges);
    const proposed = proposedState(block, before, sent);
    const answer = step.check(await provider.plan({ type, prior: before, proposed, config: sent, ...attachments }));
    step.checkType(answer.planned);
    const lenient = answer.legacyTypeSystem && !answer.planned.isNull;
    const problems = lenient ? [] : planProblems(block, before, sent, answer.planned);
    step.check({
      diagnostics: blameProvider(INVALID_PLAN, [...problems, ...writeOnlyProblems(block, answer.planned)]),
    });
    // The old SDK can bring an ignored change back, through a default or by normalising it.
    return lenient ? { ...answer, planned: keepIgnored(before, answer.planned, ignoreChanges) } : answer;
  }

  function change(action: Change["action"], answer: PlanResponse, replacePaths: Path[] = []): Change {
    const marked = markBySchema(step.schemas, type, markLike(answer.planned, config));
    const planned = prior ? markUnchanged(marked, prior.value) : marked;
    const remarked = action === "no-op" && isMoreSecret(planned, markBySchema(step.schemas, type, prior!.value));
    return {
      ...request,
      action: remarked ? "update" : action,
      config,
      planned,
      replacePaths,
      private: answer.private,
      identity: answer.identity,
      diagnostics: step.diagnostics,
    };
  }

  const nothing = nullValue(impliedType(block));
  if (!prior || prior.status === "tainted") return change(prior ? "replace" : "create", await ask(nothing, {}));
  const before = reveal(prior.value);
  const answer = await ask(before, { private: prior.private, identity: prior.identity?.value });
  const replacePaths = changedPaths(step, before, plainConfig, answer);
  if (forceReplace || replacePaths.length > 0)
    return change("replace", await ask(nothing, { private: answer.private }), replacePaths);
  return change(isKnown(answer.planned) && equals(answer.planned, before) ? "no-op" : "update", answer);
}

/** Plans again once the configuration is known, and holds the provider to its first plan. */
export async function confirmChange(provider: Provider, first: Change, config: Value): Promise<Change> {
  const final = await planChange(provider, { ...first, config, forceReplace: first.action === "replace" });
  const step = await begin(provider, "resources", first.type);
  // An unknown that turns out to be unchanged leaves nothing to update.
  const holds = final.action === first.action || (first.action === "update" && final.action === "no-op");
  const problems = holds
    ? consistencyProblems(reveal(first.planned), reveal(final.planned))
    : [problem([], `the action was ${first.action}, and is now ${final.action}`)];
  step.check({ diagnostics: blameProvider("The provider changed its plan", problems) });
  return final;
}
