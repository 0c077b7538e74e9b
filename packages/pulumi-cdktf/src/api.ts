// Stacks whose classes are in the Pulumi program itself. One implementation serves cdktf and cdktn.
import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { parseJson } from "@iac-interop/core-values";
import * as pulumi from "@pulumi/pulumi";
import { at, entriesAt } from "./json.ts";
import { isCrossStackOutput, snakeCase } from "./names.ts";
import { asOutput } from "./output.ts";
import { readerOf, type StackOptions } from "./prepare.ts";
import { runStack } from "./run.ts";
import { STACK_FILE } from "./synth.ts";
import { evaluateJson } from "./tokens.ts";

/** What is used of a construct. Nothing here names cdktf, which a user of cdktn has not installed. */
export interface Construct {
  readonly node: { readonly path: string; readonly id: string; readonly root: object; findAll(): Construct[] };
}

/** What is used of cdktf or cdktn, and of the adapter for it. */
export interface Library {
  isStack(construct: unknown): boolean;
  /** A token for a Terraform expression. */
  token(code: string): object;
  asString(token: object): string;
  asNumber(token: object): number;
  asList(token: object): string[];
  /** A value with its tokens as Terraform's JSON has them. */
  resolve(stack: Construct, value: unknown): unknown;
}

/* eslint-disable @typescript-eslint/no-explicit-any -- an output of a stack has no static type */
export interface DeployedStack {
  /** Each `TerraformOutput`, by its name. */
  readonly outputs: Readonly<Record<string, pulumi.Output<any>>>;
  /** A token of the stack, or data that holds some, as an Output. It keeps its secrecy and its dependencies. */
  value<T>(token: T): pulumi.Output<T extends string | number | boolean | readonly unknown[] ? T : any>;
}

export interface Api {
  /** An Output as a token, for a construct's property that is a string. Its members are for properties of other types. */
  toToken: ((input: pulumi.Input<string>) => string) & {
    number(input: pulumi.Input<number>): number;
    list(input: pulumi.Input<readonly pulumi.Input<string>[]>): string[];
    /** For a property that takes an `IResolvable` or any value. */
    any(input: unknown): any;
  };
  /** Registers a stack's resources in this program, under a component of its name. Deploy the stacks that it reads first. */
  deployStack(stack: Construct, options?: StackOptions): Promise<DeployedStack>;
}
/* eslint-enable @typescript-eslint/no-explicit-any */

interface App extends Construct {
  readonly outdir: string;
  synth(): void;
}

export function createApi(library: Library): Api {
  const inputs = new Map<string, unknown>();
  const deployed = new WeakMap<Construct, Promise<DeployedStack & { shared(): object }>>();
  /** How many constructs each app had when it was last synthesized. */
  const synthesized = new WeakMap<App, number>();

  function any(input: unknown): object {
    const name = `pulumi_input_${inputs.size}`;
    inputs.set(name, input instanceof Promise ? pulumi.output(input) : input);
    return library.token(`var.${name}`);
  }

  async function deploy(stack: Construct, options: StackOptions): Promise<DeployedStack & { shared(): object }> {
    const app = stack.node.root as App;
    if (synthesized.get(app) !== app.node.findAll().length) app.synth();
    synthesized.set(app, app.node.findAll().length);
    const dir = resolve(app.outdir, "stacks", stack.node.id);
    const { path } = stack.node;

    async function input(name: string): Promise<unknown> {
      if (inputs.has(name)) return inputs.get(name);
      const producer = app.node.findAll().find((each) => library.isStack(each) && readerOf(each.node.path) === name);
      const running = producer && deployed.get(producer);
      if (!running)
        throw new Error(`It reads the stack ${producer?.node.path ?? name}. Call deployStack for that one first.`);
      return (await running).shared();
    }
    const { outputs, block } = await runStack({
      ...options,
      dir,
      path,
      input,
      under: path.split("/").map(snakeCase),
      app: [relative(dir, "."), "."],
    });
    const blocks = (address: string): unknown => block(address) ?? inputs.get(address.slice("var.".length));
    return {
      outputs: Object.fromEntries(
        Object.entries(outputs).flatMap(([name, value]) => (isCrossStackOutput(name) ? [] : [[name, asOutput(value)]])),
      ),
      value: (token) => evaluateJson(parseJson(JSON.stringify(library.resolve(stack, token) ?? null)), blocks),
      // A stack that was made after this one was deployed has added the outputs that it reads.
      shared() {
        const now = entriesAt(parseJson(readFileSync(join(dir, STACK_FILE), "utf8")), "output");
        return Object.fromEntries(
          now.map(([name, output]) => [
            name,
            name in outputs ? outputs[name] : evaluateJson(at(output, "value")!, blocks),
          ]),
        );
      },
    };
  }

  return {
    toToken: Object.assign((input: unknown) => library.asString(any(input)), {
      number: (input: unknown) => library.asNumber(any(input)),
      list: (input: unknown) => library.asList(any(input)),
      any,
    }),
    deployStack(stack, options = {}) {
      if (!library.isStack(stack))
        throw new TypeError(
          "deployStack takes a TerraformStack. For cdktn, import it from @iac-interop/pulumi-cdktf/cdktn.",
        );
      if (!deployed.has(stack)) deployed.set(stack, deploy(stack, options));
      return deployed.get(stack)!;
    },
  };
}
