import { hasSecret, isKnown, reveal, unknown, type Value } from "@iac-interop/core-values";
import { children, impliedType, markPaths, markSensitive } from "@iac-interop/core-values/internal";
import type { Diagnosed } from "../diagnostics.ts";
import type { ConfigRequest, ImportRequest, Provider, ReadRequest, Stored } from "../provider.ts";
import { withEmptyBlocks } from "../rules/consistency.ts";
import { writeOnlyProblems } from "../rules/plan-validity.ts";
import { proposedState } from "../rules/proposed.ts";
import { markBySchema, markLike } from "../rules/secrecy.ts";
import { problem } from "../rules/shape.ts";
import type { ResourceObject } from "../snapshot.ts";
import type { Applied, ObjectRequest } from "./apply.ts";
import { begin, blameProvider, type Step } from "./step.ts";

export interface Found extends Diagnosed {
  readonly object: ResourceObject;
}

function fail(step: Step, summary: string): never {
  return step.check({ diagnostics: [problem([], summary)] }) as never;
}

function checkState(step: Step, state: Value): Value {
  step.checkType(state);
  const problems = isKnown(state) ? writeOnlyProblems(step.block, state) : [problem([], "it holds an unknown")];
  step.check({ diagnostics: blameProvider("The provider returned an invalid value", problems) });
  return withEmptyBlocks(step.block, state);
}

async function read(
  provider: Provider,
  step: Step,
  request: ReadRequest,
  status: ResourceObject["status"],
): Promise<ResourceObject | undefined> {
  const { type, state } = request;
  step.conceal(state);
  const answer = step.check(await provider.read({ ...request, state: reveal(state) }));
  if (answer.state.isNull) return undefined;
  const value = markBySchema(step.schemas, type, markLike(checkState(step, answer.state), state));
  return step.object(type, value, answer, status);
}

/** Reads an object as it is now. The result has no `object` if it no longer exists. */
export async function refreshObject(provider: Provider, { type, prior }: ObjectRequest): Promise<Applied> {
  const step = await begin(provider, "resources", type);
  const request = { type, state: prior.value, private: prior.private, identity: prior.identity?.value };
  return { object: await read(provider, step, request, prior.status), diagnostics: step.diagnostics };
}

/** Finds an existing object by its id or its identity, and reads it. */
export async function importObject(provider: Provider, request: ImportRequest): Promise<Found> {
  const { type } = request;
  const step = await begin(provider, "resources", type);
  const found = step
    .check(await provider.import(request))
    .imported.filter((each) => each.type === type && !each.state.isNull);
  if (found.length > 1)
    fail(step, `That id names ${found.length} objects of type ${type}. Import each by an id of its own`);
  const object = found[0] && (await read(provider, step, found[0], "ready"));
  return {
    object: object ?? fail(step, `There is no ${type} with that id, so nothing can be imported`),
    diagnostics: step.diagnostics,
  };
}

/** Brings a stored object, and its identity, to the provider's present schema. Terraform does so before any other call. */
export async function upgradeObject(provider: Provider, { type, prior }: ObjectRequest): Promise<Found> {
  const step = await begin(provider, "resources", type);
  const refuseNewer = ({ schemaVersion }: Stored, present: number): void => {
    if (schemaVersion <= present) return;
    fail(
      step,
      `This ${type} was stored by a newer provider (schema version ${schemaVersion}, not ${present}). Use that provider version or a later one`,
    );
  };
  refuseNewer(prior, step.schema.version);
  step.conceal(prior.value);
  const { raw, schemaVersion } = prior;
  const answer = step.check(await provider.upgrade({ type, value: reveal(prior.value), raw, schemaVersion }));
  if (answer.value.isNull) fail(step, `The provider lost this ${type} while upgrading it`);
  const state = checkState(step, answer.value);
  // Paths inside an attribute need not mean the same under another schema.
  const secretAttributes = raw
    ? children(prior.value).flatMap(([name, item]) => (hasSecret(item) ? [[name]] : []))
    : [];
  const value = markBySchema(step.schemas, type, markLike(markPaths(state, secretAttributes), prior.value));

  const identitySchema = step.schemas.identities.get(type);
  let identity = identitySchema && prior.identity?.value;
  if (
    identitySchema &&
    prior.identity &&
    (prior.identity.raw || prior.identity.schemaVersion !== identitySchema.version)
  ) {
    refuseNewer(prior.identity, identitySchema.version);
    identity = step.check(await provider.upgradeIdentity({ type, ...prior.identity })).value;
  }
  return {
    object: step.object(type, value, { private: prior.private, identity }, prior.status),
    diagnostics: step.diagnostics,
  };
}

/** Reads a data source. If its configuration holds an unknown it is not read, and its computed attributes are unknown. */
export async function readData(
  provider: Provider,
  request: ConfigRequest,
): Promise<Diagnosed & { readonly value: Value }> {
  const { type } = request;
  const step = await begin(provider, "dataSources", type);
  const config = step.conform(request.config);
  const plain = reveal(config);
  step.check(await provider.validateDataSource({ type, config: plain }));
  let value = proposedState(step.block, unknown(impliedType(step.block)), plain);
  if (isKnown(plain)) {
    value = step.check(await provider.readDataSource({ type, config: plain })).value;
    if (value.isNull) fail(step, `The provider returned nothing for the data source ${type}`);
    value = checkState(step, value);
  }
  return { value: markSensitive(markLike(value, config), step.block), diagnostics: step.diagnostics };
}
