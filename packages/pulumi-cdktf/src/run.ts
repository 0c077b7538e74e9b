// Runs a synthesized stack in the current Pulumi program.
import { createHash, randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { projectDir } from "@iac-interop/pulumi-tf-host/internal";
import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as pulumi from "@pulumi/pulumi";
import { prepare, REFERENCE_PREFIX, type StackOptions, type Translation } from "./prepare.ts";
import { STACK_FILE } from "./synth.ts";

/** By the `run` in the URL under which a script is imported, its inputs. */
const inputsByRun = new Map<string, ReadonlyMap<string, unknown>>();
Object.assign(globalThis, { [Symbol.for("iac-interop.cdktf")]: inputsByRun });

const contentsOf = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** A hash of the Terraform files in these folders, which the stack's JSON does not cover. */
function modulesHash(project: string, folders: readonly string[]): string {
  const files = folders
    .map((folder) => resolve(project, folder))
    .flatMap((dir) => (existsSync(dir) ? readdirSync(dir).map((name) => join(dir, name)) : []));
  return createHash("sha256")
    .update(JSON.stringify(files.filter((file) => /\.(tf|tofu)(\.json)?$/.test(file)).map(contentsOf)))
    .digest("hex");
}

/** The file of a stack's script. It is compiled again only if the stack, the lock file or a module has changed. */
async function scriptFor(translation: Translation): Promise<string> {
  const { json, project, ...rest } = translation;
  const host = createRequire(join(project, "package.json")).resolve("@iac-interop/pulumi-tf-host/package.json");
  const release = [contentsOf(join(dirname(host), "dist", "plugin.cjs")).length, contentsOf(host)];
  const key = createHash("sha256")
    .update(
      JSON.stringify([stringifyJson(json), rest, project, release, contentsOf(join(project, ".terraform.lock.hcl"))]),
    )
    .digest("hex");
  // In node_modules, the script finds the packages that the program has, and git does not take its secrets.
  const name = createHash("sha256")
    .update(JSON.stringify([project, pulumi.getStack(), rest.path]))
    .digest("hex")
    .slice(0, 16);
  const file = join(project, "node_modules", ".cache", "iac-interop", `${name}.mjs`);
  const [, oldKey, oldModules, oldHash] = /^\/\/ (\w+) (\[.*\]) (\w+)\n/.exec(contentsOf(file)) ?? [];
  if (oldKey === key && oldHash === modulesHash(project, JSON.parse(oldModules!) as string[])) return file;

  const { script, modules } = await (await import("./translate.ts")).translate(translation);
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, `// ${key} ${JSON.stringify(modules)} ${modulesHash(project, modules)}\n${script}`, {
    mode: 0o600,
  });
  renameSync(draft, file);
  return file;
}

export interface SynthesizedStack extends StackOptions {
  /** The folder with its `cdk.tf.json` and its assets. */
  readonly dir: string;
  readonly path: string;
  readonly under: readonly string[];
  /** The app's folder, and the way to it from where Terraform would have run. */
  readonly app: readonly [way: string, dir: string];
  /** Gives the value of a token that the program made, or the outputs of another stack. */
  input(name: string): unknown;
}

export interface RunningStack {
  /** Each is a plain value or holds Outputs. */
  readonly outputs: Readonly<Record<string, unknown>>;
  /** A block as data, by its address. */
  block(address: string): unknown;
}

export async function runStack(stack: SynthesizedStack): Promise<RunningStack> {
  const { dir, path, under, app } = stack;
  const project = projectDir();
  try {
    const { json, inputs, outputs } = prepare(readFileSync(join(dir, STACK_FILE), "utf8"), path, stack);
    // An asset's path is relative and can be in state, and providers run in the project's folder.
    if (existsSync(join(dir, "assets"))) cpSync(join(dir, "assets"), join(project, "assets"), { recursive: true });
    tf.mount(...app);
    const [file, values] = await Promise.all([
      scriptFor({ json, path, inputs, under, project }),
      Promise.all(inputs.map(async (name) => [await stack.input(name)])),
    ]);
    const run = randomUUID();
    inputsByRun.set(run, new Map(inputs.map((name, i) => [name, values[i]![0]])));
    const loaded = (await import(`${pathToFileURL(file).href}?run=${run}`)) as Record<string, unknown>;
    const exported = (loaded.default ?? loaded) as Record<string, unknown>;
    return {
      outputs: Object.fromEntries(outputs.map((name) => [name, exported[name]])),
      block: (address) => exported[REFERENCE_PREFIX + address.replaceAll(".", "__")],
    };
  } catch (error) {
    throw pulumi.RunError.isInstance(error)
      ? error
      : new pulumi.RunError(`In the cdktf stack ${path}: ${(error as Error).message}`);
  }
}
