import { existsSync, realpathSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import type { Json } from "@iac-interop/core-values";
import { JsonNumber } from "@iac-interop/core-values/internal";
import { APP_FILE, entriesAt, itemsAt, STACK_FILE, synthVariables, textAt } from "@iac-interop/pulumi-cdktf/internal";
import { execa } from "execa";
import { readJsonFile } from "../../engines/terraform/json-file.ts";
import type { Run } from "../../model/ports.ts";
import { makeWorkingCopy, type Treatment, type WorkingCopy } from "../../run/working-copy.ts";
import { refusal } from "../../text/diagnostics.ts";

/** Installed packages are large, and are only read. */
const LINKED = /[\\/](node_modules|\.?venv)$/;
const LEFT_OUT = /[\\/]\.(git|terraform)$|\.tfstate(\.d|\.backup)?$/;
const treat: Treatment = (path) => (LINKED.test(path) ? "link" : LEFT_OUT.test(path) ? "skip" : "copy");

export interface SynthesizedStack {
  readonly name: string;
  /** Its construct path, which starts that of all in it. */
  readonly path: string;
  /** Its folder in the working copy. */
  readonly dir: string;
  /** The folder in which cdktf runs Terraform. It may not exist. */
  readonly originalDir: string;
  /** Its `cdk.tf.json`. */
  readonly json: Map<string, Json>;
  /** The names of the stacks that it comes after. */
  readonly dependencies: readonly string[];
}

export const isSynthesized = (dir: string): boolean =>
  existsSync(join(dir, "manifest.json")) && existsSync(join(dir, "stacks"));

const AGAIN = "Synthesize the app again, as JSON.";

/** Runs the app's own command as cdktf's CLI would, and gives the folder of its output. */
async function runApp(run: Run, dir: string, copy: WorkingCopy): Promise<string> {
  const settings = await readJsonFile(join(dir, APP_FILE), join(dir, APP_FILE), "Correct it, and try again.");
  const output = relative(dir, resolve(dir, textAt(settings, "output") ?? "cdktf.out"));
  const instead = `To use output that is already there, name its folder: ${join(dir, output)}`;
  const command = textAt(settings, "app");
  if (!command) {
    if (isSynthesized(join(copy.dir, output))) return output;
    throw refusal(
      "synth-failed",
      `${join(dir, APP_FILE)} has no "app" command, and there is no synthesized output.`,
      "Add one.",
    );
  }
  if (output.split(sep)[0] === "..") throw refusal("synth-failed", "The app's output is outside its folder.", instead);
  const outdir = join(copy.dir, output);
  await mkdir(outdir, { recursive: true });
  if (realpathSync(outdir) !== outdir) throw refusal("synth-failed", "The app's output folder is a link.", instead);
  await rm(join(outdir, "manifest.json"), { force: true });

  const env = {
    // Pipenv finds an environment by the path of its project.
    ...(existsSync(join(dir, "Pipfile")) && { PIPENV_PIPFILE: join(dir, "Pipfile") }),
    ...run.env,
    ...synthVariables(copy.dir, settings, output, run.env),
  };
  const options = {
    cwd: copy.dir,
    env,
    extendEnv: false,
    shell: true,
    stdin: "ignore",
    all: true,
    reject: false,
  } as const;
  const result = await run.engine(execa(command, { ...options, cancelSignal: run.signal }).then((ended) => ended));
  run.signal.throwIfAborted();
  if (result.failed) {
    const said = copy.restore(result.all).trim().split("\n").slice(-40).join("\n");
    throw refusal(
      "synth-failed",
      `The app failed to synthesize: its "app" command ended with ${result.exitCode ?? result.signal}.\n${said}`,
      `Make \`cdktf synth\` work, and try again. ${instead}`,
    );
  }
  if (existsSync(join(outdir, "manifest.json"))) return output;
  throw refusal(
    "synth-failed",
    `The app's command wrote no ${join(output, "manifest.json")}.`,
    `Check that it calls app.synth(). ${instead}`,
  );
}

/** The placeholder of a token, or the double that stands for a number token, even after some arithmetic. The largest double is neither. */
const TOKEN = /TfToken\[|<unresolved-(token|lazy|terraform)|(?!1\.7976931348)\d\.\d{8,}e\+?(2[7-9]|30)\d/i;

/** A stack's JSON with its paths restored. It refuses what cdktf left unresolved. */
function settled(json: Json, copy: WorkingCopy, stack: string, path: readonly string[]): Json {
  const text = json instanceof JsonNumber ? json.text : json;
  if (path.at(-1) === "//" && path.length <= 4) return json;
  if (typeof text === "string" && TOKEN.test(text)) {
    throw refusal(
      "unresolved-token",
      `The stack ${stack} has an unresolved token at ${path.join(".")}: the app changed a token as if it were its value.`,
      "Use a Terraform function there, deploy, and try again.",
    );
  }
  const inner = (item: Json, key: string | number): Json => settled(item, copy, stack, [...path, String(key)]);
  if (json instanceof Map)
    return new Map(Array.from(json, ([key, item]) => [settled(key, copy, stack, path) as string, inner(item, key)]));
  return Array.isArray(json) ? json.map(inner) : typeof json === "string" ? copy.restore(json) : json;
}

/** The stacks of an app, or of a `cdktf.out`, in a working copy. Nothing is written to `dir`. */
export async function synthesize(run: Run, dir: string): Promise<SynthesizedStack[]> {
  const isApp = existsSync(join(dir, APP_FILE));
  if (!isApp && !isSynthesized(dir)) {
    throw refusal(
      "no-source",
      `${dir} has no ${APP_FILE} and no manifest.json.`,
      "Name the folder of a cdktf app, or its cdktf.out.",
    );
  }
  const copy = await makeWorkingCopy(run, [dir], treat);
  const output = isApp ? await runApp(run, dir, copy) : "";
  const manifest = await readJsonFile(join(copy.dir, output, "manifest.json"), "The app's manifest.json", AGAIN);
  const listed = entriesAt(manifest, "stacks");
  if (listed.length === 0) throw refusal("no-stack", "The app has no stack, so there is nothing to migrate.");
  const nameOf = new Map(listed.map(([name, entry]) => [textAt(entry, "constructPath") ?? name, name]));

  const stacks = listed.map(async ([name, entry]): Promise<SynthesizedStack> => {
    if (/^\.*$|[/\\]/.test(name))
      throw refusal(
        "damaged-file",
        `The manifest has a stack named ${JSON.stringify(name)}, which no folder can be.`,
        AGAIN,
      );
    const folder = join(output, "stacks", name);
    const isHcl = textAt(entry, "synthesizedStackPath")?.endsWith(".tf");
    if (isHcl)
      throw refusal(
        "unsupported",
        `The stack ${name} was synthesized as HCL, which changes values.`,
        `Remove hclOutput. ${AGAIN}`,
      );
    const json = await readJsonFile(
      join(copy.dir, folder, STACK_FILE),
      `The ${STACK_FILE} of the stack ${name}`,
      AGAIN,
    );
    return {
      name,
      path: textAt(entry, "constructPath") ?? name,
      dir: join(copy.dir, folder),
      originalDir: join(dir, folder),
      json: settled(json, copy, name, []) as Map<string, Json>,
      dependencies: itemsAt(entry, "dependencies").map((path) => nameOf.get(String(path)) ?? String(path)),
    };
  });
  return Promise.all(stacks);
}
