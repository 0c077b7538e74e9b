import { convert, hasSecret, unknown, type Value } from "@iac-interop/core-values";
import {
  boolType,
  boolValue,
  dynamicType,
  impliedType,
  markPaths,
  markSecret,
  markSensitive,
  objectValue,
  secretSteps,
  stringType,
  stringValue,
  asString,
  type Block,
} from "@iac-interop/core-values/internal";
import { at } from "../config/block-reader.ts";
import type { Local, Module, ModuleCall, Output, Resource, Variable } from "../config/model.ts";
import { variableValue } from "../config/variables.ts";
import { evaluate, type Scope } from "../eval/evaluate.ts";
import { required } from "../eval/operators.ts";
import type { Reference } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { decodeBody } from "./decode-body.ts";
import { withoutEphemerals } from "./ephemerals.ts";
import { expand, gather, type Repetition } from "./expand.ts";
import { memoized } from "./memoized.ts";
import type { EvaluatedInstance, EvaluationOptions, InstanceKey, ModulePath, ProviderConfigAddress } from "./model.ts";
import { findProvider, providerSource } from "./provider-lookup.ts";
import { referent } from "./referent.ts";

interface Caller extends Repetition {
  readonly parent: ModuleInstance;
  readonly call: ModuleCall;
}

const texts = (fields: Record<string, string>): [string, Value][] =>
  Object.entries(fields).map(([name, text]) => [name, stringValue(text)]);

/** Each of its values is computed when it is first asked for, so two modules can feed each other. */
export class ModuleInstance {
  readonly module: Module;
  readonly caller: Caller | undefined;
  readonly path: ModulePath;
  readonly scope: Scope;
  readonly #options: EvaluationOptions;

  constructor(options: EvaluationOptions, caller?: Caller) {
    this.#options = options;
    this.caller = caller;
    this.module = caller?.call.module ?? options.configuration.root;
    this.path = caller ? [...caller.parent.path, { name: caller.call.name, ...keyField(caller.key) }] : [];
    const { fs, dir, workspace, registry } = options;
    const terraform = objectValue([...texts({ workspace }), ["applying", boolValue(false)]]);
    const path = objectValue(texts({ module: this.module.dir, root: ".", cwd: dir.replaceAll("\\", "/") }));
    this.scope = {
      fs,
      dir,
      planning: true,
      variables: { path, terraform, tofu: terraform },
      withoutEphemerals: (expression) => withoutEphemerals(this.module, expression),
      resolve: (reference) => this.#resolve(reference),
      callProvider: (provider, name, args) => {
        const source = providerSource(this.module, provider.split("::")[0]!, registry);
        return markSecret(options.callProvider?.(source, name, args) ?? unknown(), args.some(hasSecret));
      },
    };
  }

  readonly variable = memoized((variable: Variable): Value => {
    if (!this.caller) return variableValue(variable, this.#options.variables.get(variable.name), variable.range);
    const argument = this.caller.call.arguments.find(({ name }) => name === variable.name);
    return variableValue(
      variable,
      argument && evaluate(argument.value, this.caller.scope),
      (argument ?? variable).range,
    );
  });

  readonly local = memoized((local: Local): Value => evaluate(local.value, this.scope));

  readonly output = memoized((output: Output): Value =>
    markSecret(evaluate(output.value, this.scope), output.sensitive || output.ephemeral),
  );

  readonly children = memoized((call: ModuleCall): ModuleInstance[] =>
    expand(call, this.scope).map((repetition) => {
      const secretKey = repetition.secretKey || this.caller?.secretKey === true;
      return new ModuleInstance(this.#options, { ...repetition, secretKey, parent: this, call });
    }),
  );

  readonly instances = memoized((resource: Resource): { instance: EvaluatedInstance; scope: Scope }[] =>
    expand(resource, this.scope).map((repetition) => ({
      instance: this.#instance(resource, repetition),
      scope: repetition.scope,
    })),
  );

  readonly #resource = memoized((resource: Resource): Value => {
    if (resource.mode === "ephemeral") return markSecret(unknown(dynamicType));
    const values = this.instances(resource).map(({ instance: { address, value, config } }) => {
      const schema = this.#schema(resource);
      return [address.key, value ?? markSecret(unknown(impliedType(schema)), hasSecret(config))] as const;
    });
    return gather(resource, values);
  });

  readonly #wholeCall = memoized((call: ModuleCall): Value => {
    const outputs = (child: ModuleInstance): Value =>
      objectValue(Array.from(call.module.outputs, ([name, output]) => [name, child.output(output)]));
    return gather(
      call,
      this.children(call).map((child) => [child.caller!.key, outputs(child)]),
    );
  });

  #resolve(reference: Reference): { value: Value; steps: number } | undefined {
    const { declaration, steps = 0 } = referent(this.module, reference) ?? {};
    switch (declaration?.kind) {
      case "variable":
        return { value: this.variable(declaration), steps };
      case "local":
        return { value: this.local(declaration), steps };
      case "resource":
        return { value: this.#resource(declaration), steps };
      case "call":
        return this.#callOutput(declaration, reference);
    }
    return undefined;
  }

  /** A reference that names one output must not wait for the others: they may depend on what asks. */
  #callOutput(call: ModuleCall, reference: Reference): { value: Value; steps: number } {
    const keyed = call.count !== undefined || call.forEach !== undefined;
    const name = reference.steps[keyed ? 2 : 1];
    const output = typeof name === "string" ? call.module.outputs.get(name) : undefined;
    if (!output) return { value: this.#wholeCall(call), steps: 1 };
    const child = this.children(call).find(
      ({ caller }) => !keyed || String(caller!.key) === String(reference.steps[1]),
    );
    return child ? { value: child.output(output), steps: keyed ? 3 : 2 } : { value: gather(call, []), steps: 1 };
  }

  #schema({ provider, mode, type, range }: Resource): Block {
    const source = providerSource(this.module, provider.name, this.#options.registry);
    const schema = this.#options.resourceSchema(source, mode === "data" ? mode : "managed", type);
    if (!schema)
      throw new HclError(
        `the provider ${source} has no ${mode === "data" ? "data source" : "resource type"} ${type}`,
        range,
      );
    return schema;
  }

  #instance(resource: Resource, { key, scope, secretKey }: Repetition): EvaluatedInstance {
    const { type, name } = resource;
    const { preventDestroy, preventDestroyIf } = resource.lifecycle;
    const schema = this.#schema(resource);
    const instance = {
      address: {
        module: this.path,
        mode: resource.mode === "data" ? "data" : "managed",
        type,
        name,
        ...keyField(key),
      } as const,
      resource,
      provider: this.#providerAddress(resource, scope),
      config: decodeBody(resource.body.items, schema, scope),
      secretKey: secretKey || this.caller?.secretKey === true,
      preventDestroy: preventDestroyIf
        ? convert(evaluate(preventDestroyIf, scope), boolType).data === true
        : preventDestroy,
    };
    const stored = this.#options.state(instance);
    if (!stored) return { ...instance, value: undefined };
    const marked = markPaths(markSensitive(stored, schema), secretSteps(instance.config));
    // Terraform leaves this copy of the input unmarked, which is how secrets get out.
    const inputs = type === "terraform_data" ? secretSteps(marked).filter(([first]) => first === "input") : [];
    const outputs = inputs.map(([, ...rest]) => ["output", ...rest]);
    return { ...instance, value: markPaths(marked, outputs) };
  }

  #providerAddress({ provider }: Resource, scope: Scope): ProviderConfigAddress {
    const { site, block, source, keyed } = findProvider<ModuleInstance>(this, provider, this.#options.registry);
    const expression = keyed?.ref.key ?? provider.key;
    const value = expression && evaluate(expression, keyed?.callee.caller?.scope ?? scope);
    const key = value && at(expression.range, "the provider's key", () => asString(required(value, stringType, "it")));
    return site.providerAddress(source, block?.alias, key);
  }

  providerAddress(source: string, alias: string | undefined, key: InstanceKey | undefined): ProviderConfigAddress {
    return {
      module: this.path.map(({ name }) => name),
      source,
      ...(alias !== undefined && { alias }),
      ...keyField(key),
    };
  }
}

function keyField(key: InstanceKey | undefined): { key?: InstanceKey } {
  return key === undefined ? {} : { key };
}
