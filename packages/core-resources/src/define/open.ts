// A definition as a Provider.
import { setMaxListeners } from "node:events";
import { isKnown, ValueError, type Value } from "@iac-interop/core-values";
import { nullValue, objectValue, type Fields } from "@iac-interop/core-values/internal";
import type { Diagnosed } from "../diagnostics.ts";
import { leasesOn } from "../leases.ts";
import type {
  Attachments,
  EphemeralCalls,
  Provider,
  ProviderSchemas,
  StateResponse,
  ValueResponse,
} from "../provider.ts";
import { problem } from "../rules/shape.ts";
import { importResource, moveResource, upgradeIdentity, upgradeResource } from "./adopt.ts";
import { identityOf, readPrivate, writePrivate } from "./attachments.ts";
import type { ProviderDefinition } from "./definitions.ts";
import { continueLease, openEphemeral } from "./ephemeral.ts";
import { explain } from "./explain.ts";
import { fieldProblems, validate, valueProblems, withDefaults } from "./inputs.ts";
import type { Lowered, LoweredDataSource, LoweredEphemeral, LoweredFunction, LoweredResource } from "./lower.ts";
import { fieldsToPlain, fromPlain } from "./plain.ts";
import { applyResource, planResource, readResource } from "./resource.ts";
import { amend, requireOutputs, takeResult } from "./results.ts";
import { beginCall, type Call, declaredSecrets, type Log, type Session } from "./session.ts";
import { typeOfFields } from "./shape.ts";

/** Each map is by the name in the definition. */
export interface LoweredProvider {
  readonly config: Lowered;
  readonly resources: ReadonlyMap<string, LoweredResource>;
  readonly dataSources: ReadonlyMap<string, LoweredDataSource>;
  readonly ephemerals: ReadonlyMap<string, LoweredEphemeral>;
  readonly functions: ReadonlyMap<string, LoweredFunction>;
}

type Hooks = Pick<ProviderDefinition<Fields, unknown, unknown, unknown, unknown>, "validate" | "configure">;

async function check(session: Session, lowered: Lowered, config: Value, rules: Hooks["validate"]): Promise<Diagnosed> {
  const call = beginCall(session, lowered, config);
  const ran = await call.run("validate", () => validate(config, lowered.inputs, rules));
  call.add(ran?.result ?? []);
  return { diagnostics: call.diagnostics() };
}

const unavailable = (reason: string) => (): never => {
  throw new Error(reason);
};

function stopper(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

async function configure(session: Session, lowered: Lowered, config: Value, hooks: Hooks): Promise<Diagnosed> {
  // Under a debugger one process serves many commands, and the last may have been interrupted.
  if (session.stopping.signal.aborted) session.stopping = stopper();
  session.credentials = declaredSecrets(config, lowered);
  if (!isKnown(config)) {
    session.config = unavailable("The provider's settings are not known yet. Apply what they depend on first");
    return { diagnostics: [] };
  }
  const call = beginCall(session, lowered);
  const settings = fieldsToPlain(config, lowered.inputs);
  function secret<Text extends string | null | undefined>(text: Text): Text {
    if (text) session.credentials = [...session.credentials, text];
    return text;
  }
  const ran = await call.run("configure", () => (hooks.configure ? hooks.configure(settings, { secret }) : settings));
  if (ran) session.config = () => ran.result;
  return { diagnostics: call.diagnostics() };
}

async function readDataSource(session: Session, source: LoweredDataSource, config: Value): Promise<ValueResponse> {
  const { definition, inputs, outputs } = source;
  const call = beginCall(session, source, config);
  const ran = await call.run(
    "read",
    (context) => definition.read(fieldsToPlain(config, inputs), context),
    definition.timeouts?.read,
  );
  const value = amend(withDefaults(config, inputs), takeResult(call, source, "read", ran?.result, outputs));
  if (ran) requireOutputs(call, source, "read", value, outputs);
  return { value, diagnostics: call.diagnostics() };
}

async function callFunction(
  { type, definition, parameters, returns }: LoweredFunction,
  args: readonly Value[],
): Promise<ValueResponse> {
  try {
    if (args.length !== parameters.length)
      throw new Error(`it takes ${parameters.length} arguments, not ${args.length}`);
    const named = objectValue(parameters.map(({ terraform }, i) => [terraform, args[i]!]));
    const [wrong] = fieldProblems(named, parameters);
    if (wrong) throw new ValueError("missing", wrong.summary, wrong.path);
    const value = fromPlain(await definition.call(fieldsToPlain(named, parameters)), returns);
    return { value, diagnostics: valueProblems(value, returns, ["result"]) };
  } catch (error) {
    const summary = `${type}: ${explain(error)}`;
    return { value: nullValue(returns.type), diagnostics: [problem([], summary)] };
  }
}

function byType<T extends { readonly type: string }>(all: ReadonlyMap<string, T>, what: string): (type: string) => T {
  const types = new Map(Array.from(all.values(), (each) => [each.type, each]));
  return (type) => types.get(type) ?? unavailable(`The provider has no ${what} ${type}`)();
}

function schemasOf({ config, resources, dataSources, ephemerals, functions }: LoweredProvider): ProviderSchemas {
  const catalog = (all: ReadonlyMap<string, Lowered>) =>
    new Map(Array.from(all.values(), (each) => [each.type, each.schema]));
  return {
    provider: config.schema,
    resources: catalog(resources),
    dataSources: catalog(dataSources),
    ephemerals: catalog(ephemerals),
    identities: new Map(
      [...resources.values()]
        .filter(({ identity }) => identity.length > 0)
        .map(({ type, schema, identity }) => [type, { version: schema.version, type: typeOfFields(identity) }]),
    ),
    functions: new Map(Array.from(functions.values(), ({ type, signature }) => [type, signature])),
  };
}

/** Each call gives a provider with settings of its own. */
export function openProvider(lowered: LoweredProvider, hooks: Hooks, log: Log): Provider {
  const session: Session = {
    config: unavailable("The provider has not been configured"),
    credentials: [],
    stopping: stopper(),
    log,
  };
  const schemas = schemasOf(lowered);
  const resource = byType(lowered.resources, "resource type");
  const dataSource = byType(lowered.dataSources, "data source");
  const ephemeral = byType(lowered.ephemerals, "ephemeral resource");
  const declared = byType(lowered.functions, "function");
  const steps: EphemeralCalls = {
    validate: async ({ type, config }) => check(session, ephemeral(type), config, ephemeral(type).definition.validate),
    open: async ({ type, config }) => openEphemeral(session, ephemeral(type), config),
    renew: async (lease) => continueLease(session, ephemeral(lease.type), "renew", lease),
    close: async (lease) => continueLease(session, ephemeral(lease.type), "close", lease),
  };
  const leases = leasesOn(steps);

  /** Runs a call on an object, which takes and gives its private state. */
  async function onObject(
    request: Attachments & { readonly type: string },
    values: Value[],
    work: (call: Call, lowered: LoweredResource) => Promise<StateResponse>,
  ): Promise<StateResponse> {
    const lowered = resource(request.type);
    const call = beginCall(session, lowered, ...values);
    Object.assign(call.private, readPrivate(request.private));
    const answer = await work(call, lowered);
    return { ...answer, private: writePrivate(call.private), identity: identityOf(lowered, answer.state) };
  }

  return {
    schemas: async () => schemas,
    validateConfig: (config) => check(session, lowered.config, config, hooks.validate),
    configure: (config) => configure(session, lowered.config, config, hooks),
    validateResource: async ({ type, config }) =>
      check(session, resource(type), config, resource(type).definition.validate),
    plan: async (request) => ({
      ...(await planResource(session, resource(request.type), request)),
      // A replacement starts with no private state.
      private: request.prior.isNull ? undefined : request.private,
      identity: identityOf(resource(request.type), request.prior),
    }),
    apply: (request) =>
      onObject(request, [request.prior, request.config], (call, lowered) => applyResource(call, lowered, request)),
    read: (request) =>
      onObject(request, [request.state], (call, lowered) => readResource(call, lowered, request.state)),
    import: async (request) => importResource(session, resource(request.type), request),
    upgrade: async (request) => upgradeResource(session, resource(request.type), request),
    upgradeIdentity: async (request) => upgradeIdentity(resource(request.type), request),
    async move(request) {
      const { value: state, diagnostics } = await moveResource(session, resource(request.type), request);
      return { state, diagnostics, identity: identityOf(resource(request.type), state) };
    },
    validateDataSource: async ({ type, config }) =>
      check(session, dataSource(type), config, dataSource(type).definition.validate),
    readDataSource: async ({ type, config }) => readDataSource(session, dataSource(type), config),
    ephemeral: steps,
    openEphemeral: leases.open,
    callFunction: async (name, args) => callFunction(declared(name), args),
    stop: async () => session.stopping.abort(new Error("It was interrupted")),
    close: leases.close,
  };
}
