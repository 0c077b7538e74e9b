import { isKnown, reveal, type Value } from "@iac-interop/core-values";
import { child, equals, impliedType, nullValue, objectValue } from "@iac-interop/core-values/internal";
import { hasErrors, ProviderError, type Diagnosed, type Diagnostic } from "../diagnostics.ts";
import type { ApplyRequest, ApplyResponse, Provider } from "../provider.ts";
import { consistencyProblems, unknownsToNull } from "../rules/consistency.ts";
import { writeOnlyProblems } from "../rules/plan-validity.ts";
import { markBySchema, markLike, markUnchanged } from "../rules/secrecy.ts";
import { conforms, mapAttributes, problem } from "../rules/shape.ts";
import type { ResourceObject } from "../snapshot.ts";
import type { Change } from "./plan.ts";
import { begin, blameProvider, typeProblems, type Step } from "./step.ts";

export interface ObjectRequest extends Pick<ApplyRequest, "timeout"> {
  readonly type: string;
  readonly prior: ResourceObject;
}

export interface Applied extends Diagnosed {
  /** What exists now. Store it even if there are errors, or a half-made resource is lost. */
  readonly object: ResourceObject | undefined;
}

const INCONSISTENT = "The provider's result is not what it planned";

function failure(error: unknown): readonly Diagnostic[] {
  return error instanceof ProviderError
    ? error.diagnostics
    : [problem([], error instanceof Error ? error.message : String(error))];
}

/** The part of an answer that state can hold. Whatever is dropped is reported. */
function storable(step: Step, state: Value): Value {
  const { block } = step;
  const wrongTypes = typeProblems(block, state);
  step.add(wrongTypes);
  const typed =
    wrongTypes.length === 0
      ? state
      : objectValue(
          [...impliedType(block).attributes].map(([name, type]) => {
            const item = child(state, name);
            return [name, item && conforms(item.type, type) ? item : nullValue(type)];
          }),
        );
  if (!isKnown(typed) && !hasErrors(step.diagnostics))
    step.add(blameProvider(INCONSISTENT, [problem([], "it still holds an unknown")]));
  step.add(blameProvider(INCONSISTENT, writeOnlyProblems(block, typed)));
  return mapAttributes(unknownsToNull(typed), block, (item, { writeOnly, type }) =>
    writeOnly && !item.isNull ? nullValue(type) : item,
  );
}

const MAY_EXIST = problem([], "The object may have been created all the same. If it exists, import it or delete it");

/** What a provider that gave no answer has done is not known, so the state stays as it was. */
async function send(provider: Provider, step: Step, request: ApplyRequest): Promise<ApplyResponse> {
  const answer = await provider.apply(request).catch((error: unknown) => ({
    state: nullValue(),
    diagnostics: [...failure(error), ...(request.prior.isNull && !(error instanceof ProviderError) ? [MAY_EXIST] : [])],
  }));
  step.conceal(answer.state);
  step.add(answer.diagnostics);
  return answer.state.isNull ? answer : { ...answer, state: storable(step, answer.state) };
}

/**
 * Carries out a change whose configuration is known. Of a replacement it does the create: the caller runs
 * `destroyObject` before or after. A provider's failure comes back in the diagnostics, beside what exists.
 */
export async function applyChange(provider: Provider, change: Change): Promise<Applied> {
  const { type, config } = change;
  const step = await begin(provider, "resources", type);
  const { diagnostics } = step;
  const prior = change.action === "replace" ? undefined : change.prior;
  if (!isKnown(config))
    return { object: prior, diagnostics: [problem([], "The configuration is not known yet, so it cannot be applied")] };
  if (prior && equals(prior.value, change.planned)) return { object: { ...prior, value: change.planned }, diagnostics };

  step.conceal(config);
  if (prior) step.conceal(prior.value);
  const planned = reveal(change.planned);
  const answer = await send(provider, step, {
    type,
    prior: prior ? reveal(prior.value) : nullValue(impliedType(step.block)),
    planned,
    config: reveal(config),
    private: change.private,
    identity: change.identity,
    timeout: change.timeout,
  });
  if (answer.state.isNull) {
    if (!hasErrors(diagnostics)) step.add(blameProvider(INCONSISTENT, [problem([], "it returned no object")]));
    return { object: prior, diagnostics };
  }
  if (!hasErrors(diagnostics) && !answer.legacyTypeSystem)
    step.add(blameProvider(INCONSISTENT, consistencyProblems(planned, answer.state)));
  const marked = markBySchema(step.schemas, type, markLike(answer.state, config));
  const value = change.prior ? markUnchanged(marked, change.prior.value) : marked;
  return {
    object: step.object(type, value, answer, !prior && hasErrors(diagnostics) ? "tainted" : "ready"),
    diagnostics,
  };
}

/** Deletes an object. A provider's failure comes back in the diagnostics, beside what is left. */
export async function destroyObject(provider: Provider, { type, prior, timeout }: ObjectRequest): Promise<Applied> {
  const step = await begin(provider, "resources", type);
  const { diagnostics } = step;
  step.conceal(prior.value);
  const nothing = nullValue(impliedType(step.block));
  const request = {
    type,
    prior: reveal(prior.value),
    config: nothing,
    private: prior.private,
    identity: prior.identity?.value,
  };

  const plan = await provider
    .plan({ ...request, proposed: nothing })
    .catch((error: unknown) => ({ planned: nothing, private: undefined, diagnostics: failure(error) }));
  step.add(plan.diagnostics);
  if (!hasErrors(diagnostics) && !plan.planned.isNull)
    step.add(blameProvider(INCONSISTENT, [problem([], "it planned an object for a delete")]));
  if (hasErrors(diagnostics)) return { object: prior, diagnostics };

  const answer = await send(provider, step, { ...request, planned: nothing, private: plan.private, timeout });
  if (answer.state.isNull) return { object: hasErrors(diagnostics) ? prior : undefined, diagnostics };
  if (!hasErrors(diagnostics))
    step.add(blameProvider(INCONSISTENT, [problem([], "the object is still there after its delete")]));
  const left = {
    private: answer.private?.length ? answer.private : prior.private,
    identity: answer.identity ?? request.identity,
  };
  return { object: step.object(type, markLike(answer.state, prior.value), left, prior.status), diagnostics };
}
