// A provider under Terraform's rules, with no engine, for an author's unit tests.
import { fromJs, reveal, type Value } from "@iac-interop/core-values";
import {
  asString,
  equals,
  type Fields,
  type InferFields,
  type InferInputFields,
} from "@iac-interop/core-values/internal";
import { formatDiagnostic, hasErrors, ProviderError, type Diagnosed } from "../diagnostics.ts";
import { ephemeralDataSource, withEphemerals } from "../ephemeral.ts";
import { applyChange, destroyObject, type Applied } from "../lifecycle/apply.ts";
import { configureProvider } from "../lifecycle/configure.ts";
import { planChange, type Change } from "../lifecycle/plan.ts";
import { importObject, readData, refreshObject, upgradeObject } from "../lifecycle/read.ts";
import type { ImportRequest, Provider } from "../provider.ts";
import { member, problem } from "../rules/shape.ts";
import type { ResourceObject } from "../snapshot.ts";
import { isSame } from "./compare.ts";
import type { DefinedProvider } from "./define.ts";
import type { InputsOf, OutputsOf, Planned, State, WithEphemerals } from "./definitions.ts";
import { definitionNamed, type Lowered, type LoweredResource } from "./lower.ts";
import { fieldsFromPlain, fieldsToPlain, fromPlain, toPlain } from "./plain.ts";

type Written<I extends Fields> = InferInputFields<I>;
type Partly<T> = { [K in keyof T]: Planned<T[K]> };

/** One instance of a resource, and the state that an engine would keep for it. A failure rejects with a `ProviderError`. */
export interface TestResource<I extends Fields, O extends Fields> {
  /** With its secrets in clear. Undefined while the resource does not exist. */
  readonly state: State<I, O> | undefined;
  /** Its create failed halfway. */
  readonly tainted: boolean;
  /** Inputs may hold `unknown()`. */
  plan(inputs: Partly<Written<I>>): Promise<{ action: Change["action"]; planned: Partly<State<I, O>> }>;
  /**
   * Creates, updates or replaces, as the plan says. It then reads the resource and plans again, and fails if that plan
   * is not empty, unless `settles` is false. That read does not change `state`.
   */
  apply(inputs: Written<I>, options?: { readonly settles?: boolean }): Promise<State<I, O>>;
  refresh(): Promise<State<I, O> | undefined>;
  import(id: string): Promise<State<I, O>>;
  /**
   * Imports the object that `apply` made, by its id and by its identity, and fails unless that gives the same state.
   * `id` is the text to import by, and `ignore` names the fields that the API does not give back.
   */
  checkImport(options?: { readonly id?: string; readonly ignore?: readonly (keyof I | keyof O)[] }): Promise<void>;
  /** Starts from what a resource of another type stored, as a `moved` block does. */
  moveFrom(type: string, stored: object, version?: number): Promise<State<I, O>>;
  /** Starts from what an earlier `version` stored, under Terraform's names. */
  upgrade(stored: object, version: number): Promise<State<I, O>>;
  destroy(): Promise<void>;
}

export interface TestProvider<R, D, F> {
  resource<Name extends keyof R & string>(name: Name): TestResource<InputsOf<R[Name]>, OutputsOf<R[Name]>>;
  read<Name extends keyof D & string>(
    name: Name,
    inputs: Written<InputsOf<D[Name]>>,
  ): Promise<InferFields<InputsOf<D[Name]>> & InferFields<OutputsOf<D[Name]>>>;
  call(name: keyof F & string, ...args: unknown[]): Promise<unknown>;
  /** As if the user had pressed Ctrl-C. */
  interrupt(): Promise<void>;
  readonly logs: readonly string[];
  readonly warnings: readonly string[];
}

export interface TestEphemerals<E> {
  /** Opens an ephemeral resource. It is renewed when it asks to be, until `close`. */
  open<Name extends keyof E & string>(
    name: Name,
    inputs: Written<InputsOf<E[Name]>>,
  ): Promise<InferFields<InputsOf<E[Name]>> & InferFields<OutputsOf<E[Name]>>>;
  close(): Promise<void>;
}

function failing<T extends Diagnosed>(answer: T): T {
  if (hasErrors(answer.diagnostics)) throw new ProviderError(answer.diagnostics);
  return answer;
}

type Settle = <T extends Diagnosed>(answer: T) => T;

function testResource(provider: Provider, lowered: LoweredResource, settle: Settle): TestResource<Fields, Fields> {
  const { type, inputs, outputs } = lowered;
  let prior: ResourceObject | undefined;
  const plain = (value: Value): never => fieldsToPlain(reveal(value), [...inputs, ...outputs]) as never;
  function keep(answer: Applied): never {
    prior = answer.object;
    settle(answer);
    return (prior && plain(prior.value)) as never;
  }
  const plan = (given: unknown): Promise<Change> =>
    planChange(provider, { type, prior, config: fieldsFromPlain(given, inputs, true) });
  async function destroy(): Promise<void> {
    if (prior) keep(await destroyObject(provider, { type, prior }));
  }
  async function checkSettled(config: Value): Promise<void> {
    const { object } = failing(await refreshObject(provider, { type, prior: prior! }));
    const { action, planned } = failing(await planChange(provider, { type, prior: object, config }));
    if (action === "no-op") return;
    const differing = inputs.filter(
      ({ terraform }) => object && !equals(member(reveal(planned), terraform), member(reveal(object.value), terraform)),
    );
    const cause = object
      ? `read returns another value for ${differing.map(({ name }) => name).join(", ")}. Mark an input .computed() if the server chooses it, or .equalWhen() if the server spells it differently`
      : "read does not find it";
    throw new ProviderError([
      problem([], `${type} does not settle. The next plan would ${action} it, because ${cause}`),
    ]);
  }
  async function checkImport(request: Omit<ImportRequest, "type">, ignore: readonly string[]): Promise<void> {
    const { object } = settle(await importObject(provider, { type, ...request }));
    const differing = [...inputs, ...outputs].filter((field) => {
      const [stored, found] = [prior!, object].map(({ value }) => member(reveal(value), field.terraform));
      const isSkipped = ignore.includes(field.name) || field.builder.rules.timeouts;
      return !isSkipped && !isSame(stored!, found!, field, "in a result");
    });
    if (differing.length === 0) return;
    const names = differing.map(({ name }) => name).join(", ");
    const advice = "Return each from read, or list it in `ignore` if the API does not give it back";
    const by = request.identity ? "identity" : "id";
    throw new ProviderError([
      problem([], `An import of ${type} by its ${by} differs from the state in ${names}. ${advice}`),
    ]);
  }
  return {
    get state() {
      return prior && plain(prior.value);
    },
    get tainted() {
      return prior?.status === "tainted";
    },
    async plan(given) {
      const { action, planned } = settle(await plan(given));
      return { action, planned: plain(planned) };
    },
    async apply(given, { settles = true } = {}) {
      const change = settle(await plan(given));
      if (change.action === "replace") await destroy();
      const state = keep(await applyChange(provider, change));
      if (settles) await checkSettled(change.config);
      return state;
    },
    refresh: async () => prior && keep(await refreshObject(provider, { type, prior })),
    import: async (id) => keep(await importObject(provider, { type, id })),
    async checkImport({ id, ignore = [] } = {}) {
      if (!prior) throw new TypeError("checkImport compares an import with the state, so call apply first");
      await checkImport({ id: id ?? asString(reveal(member(prior.value, "id"))) }, ignore);
      if (prior.identity) await checkImport({ identity: prior.identity.value }, ignore);
    },
    async moveFrom(sourceType, stored, schemaVersion = 0) {
      const moved = settle(
        await provider.move!({ type, sourceType, value: fromJs(stored), raw: "json", schemaVersion }),
      );
      const object = { value: moved.state, schemaVersion: lowered.schema.version, status: "ready" } as const;
      return keep({ object, diagnostics: [] });
    },
    async upgrade(stored, schemaVersion) {
      const old = { value: fromJs(stored), raw: "json", schemaVersion, status: "ready" } as const;
      return keep(await upgradeObject(provider, { type, prior: old }));
    },
    destroy,
  };
}

/** Configures a fresh instance of a provider, to be driven from a test. */
export function testProvider<C extends Fields, R, D, F, E>(
  defined: DefinedProvider<C, R, D, F> & WithEphemerals<E>,
  settings?: NoInfer<Written<C>>,
): Promise<TestProvider<R, D, F> & TestEphemerals<E>>;
export function testProvider<C extends Fields, R, D, F>(
  defined: DefinedProvider<C, R, D, F>,
  settings?: NoInfer<Written<C>>,
): Promise<TestProvider<R, D, F>>;
export async function testProvider<C extends Fields, R, D, F, E>(
  defined: DefinedProvider<C, R, D, F>,
  settings?: NoInfer<Written<C>>,
): Promise<TestProvider<R, D, F> & TestEphemerals<E>> {
  const { config, resources, dataSources, ephemerals, functions } = defined.lowered;
  const [logs, warnings]: [string[], string[]] = [[], []];
  const provider = await withEphemerals(defined.open((line) => logs.push(line)));
  const settle: Settle = (answer) => {
    warnings.push(...answer.diagnostics.filter(({ severity }) => severity === "warning").map(formatDiagnostic));
    return failing(answer);
  };
  settle(await configureProvider(provider, fieldsFromPlain(settings ?? {}, config.inputs, true)));
  async function read({ inputs, outputs }: Lowered, type: string, given: unknown): Promise<never> {
    const { value } = settle(await readData(provider, { type, config: fieldsFromPlain(given, inputs, true) }));
    return fieldsToPlain(reveal(value), [...inputs, ...outputs]) as never;
  }
  return {
    resource: (name) => testResource(provider, definitionNamed(resources, name), settle) as never,
    async read(name, given) {
      const lowered = definitionNamed(dataSources, name);
      return read(lowered, lowered.type, given);
    },
    async open(name, given) {
      const lowered = definitionNamed(ephemerals, name);
      return read(lowered, ephemeralDataSource(lowered.type), given);
    },
    close: () => provider.close(),
    async call(name, ...args) {
      const { type, parameters, returns } = definitionNamed(functions, name);
      const values = args.map((js, i) => (parameters[i] ? fromPlain(js, parameters[i], true) : fromJs(js)));
      return toPlain(settle(await provider.callFunction(type, values)).value, returns);
    },
    interrupt: () => provider.stop(),
    logs,
    warnings,
  };
}
