// One stack of an app in any language, which its own command synthesizes at each update.
import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { hasSecret, parseJson } from "@iac-interop/core-values";
import { markSecret } from "@iac-interop/core-values/internal";
import { stackOutput } from "@iac-interop/pulumi-adapter";
import { projectDir } from "@iac-interop/pulumi-tf-host/internal";
import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as pulumi from "@pulumi/pulumi";
import { execa } from "execa";
import { at, entriesAt, textAt } from "./json.ts";
import { asOutput } from "./output.ts";
import { readerOf, type StackOptions } from "./prepare.ts";
import { runStack } from "./run.ts";
import { APP_FILE, synthVariables } from "./synth.ts";

export interface AppOptions extends StackOptions {
  /** The app's folder, from the project's. */
  readonly dir: string;
  /** The name of the stack to deploy. */
  readonly stack: string;
  /** By the name of each other stack that it may read, that stack's Pulumi project. */
  readonly projects?: Readonly<Record<string, string>>;
}

const readJson = (file: string): ReturnType<typeof parseJson> =>
  parseJson(new TextDecoder().decode(readFileSync(file)));

/** The app needs no config of Pulumi's, and no passphrase. */
async function synthesize(dir: string, outdir: string): Promise<string> {
  const settings = readJson(join(dir, APP_FILE));
  const own = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("PULUMI_")));
  const env = { ...own, ...synthVariables(dir, settings, outdir, own) };
  const options = { cwd: dir, env, extendEnv: false, shell: true, stdin: "ignore", all: true, reject: false } as const;
  const { failed, all } = await execa(textAt(settings, "app") ?? "", options);
  if (failed)
    throw new pulumi.RunError(
      `The app in ${dir} failed to synthesize:\n${all.trim().split("\n").slice(-40).join("\n")}`,
    );
  return textAt(settings, "output") ?? "cdktf.out";
}

/** As in Terraform, an output is secret as a whole if any part of it is. */
const exported = (value: unknown): pulumi.Output<unknown> =>
  stackOutput(asOutput(value, (each) => markSecret(each, hasSecret(each))));

/** Runs an app's command, registers the resources of one of its stacks, and gives that stack's outputs, for the program to export. */
export async function deployApp({
  dir: given,
  stack,
  projects = {},
  ...options
}: AppOptions): Promise<Record<string, pulumi.Output<unknown>>> {
  const app = resolve(projectDir(), given);
  const { path: outdir, remove } = await makePrivateDir("synth");
  try {
    const usual = await synthesize(app, outdir);
    const stacks = at(readJson(join(outdir, "manifest.json")), "stacks");
    const pathOf = (name: string): string => textAt(stacks, name, "constructPath") ?? name;
    const names = entriesAt(stacks).map(([name]) => name);
    if (!names.includes(stack))
      throw new pulumi.RunError(`The app has no stack ${stack}. It has: ${names.join(", ")}.`);
    function input(reader: string): Promise<object> {
      const producer = names.find((name) => readerOf(pathOf(name)) === reader) ?? reader;
      if (!Object.hasOwn(projects, producer))
        throw new Error(`It reads the stack ${producer}. Add the Pulumi project of that to \`projects\`.`);
      return tf.stackOutputs(producer, `${projects[producer]}/${pulumi.getStack()}`);
    }
    const way = relative(resolve(app, usual, "stacks", stack), app);
    const { outputs } = await runStack({
      ...options,
      dir: join(outdir, "stacks", stack),
      path: pathOf(stack),
      under: [],
      app: [way, app],
      input,
    });
    return Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, exported(value)]));
  } finally {
    await remove();
  }
}
